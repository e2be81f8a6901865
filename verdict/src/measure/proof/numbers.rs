//! Depth-first proof-number search (Nagai 2002) for a win within a horizon. It goes where the
//! defender has the fewest moves, so it finds forcing wins in games far too large to solve.
//!
//! Repetition is ignored, which is sound: the quickest way to a win repeats no position.

use std::collections::HashMap;

use agoge_engine::{Bitboard, Color, Game, Move, Position, Rules};

use super::Limit;

/// The proof number of a goal that cannot be reached. It is small enough that sums do not overflow.
const INFINITE: u32 = u32::MAX / 4;

/// A position's proof and disproof numbers: the fewest leaves that must be settled for the side to
/// move (`own`) or its opponent (`other`) to reach its goal. The attacker's goal is a win, and the
/// defender's is anything else.
#[derive(Clone, Copy)]
struct Numbers {
    own: u32,
    other: u32,
    /// The plies to the end of the game, once the attacker's win is proved.
    plies: u8,
}

struct Prover<'a, B: Bitboard> {
    rules: &'a Rules<B>,
    attacker: Color,
    limit: &'a Limit,
    /// Whether the n-move rule could apply within the horizon.
    minds_the_clock: bool,
    table: HashMap<u64, Numbers>,
    positions: usize,
    moves: Vec<Move>,
}

/// A game that the attacker wins, from a proof that it always can.
pub fn prove<'r, B: Bitboard>(
    rules: &'r Rules<B>,
    attacker: Color,
    horizon: u8,
    limit: &Limit,
) -> Option<Game<'r, B>> {
    let (start, rule) = (rules.start(), u32::from(rules.definition().n_move_rule));
    let minds_the_clock = rule > 0 && u32::from(start.clock()) + u32::from(horizon) >= 2 * rule;
    let mut prover = Prover {
        rules,
        attacker,
        limit,
        minds_the_clock,
        table: HashMap::new(),
        positions: 0,
        moves: Vec::new(),
    };
    let root = start
        .outcome(rules)
        .is_none()
        .then(|| prover.search(start, horizon, INFINITE, INFINITE))??;
    let mut game = prover.is_won(start, root).then(|| Game::new(rules))?;
    for left in (0..horizon).rev() {
        let (position, sign) =
            (*game.position(), if game.position().side_to_move() == attacker { 1 } else { -1 });
        if game.outcome().is_some() {
            break;
        }
        let won = position.legal_moves(rules).into_iter().filter_map(|mv| {
            let next = position.after(rules, mv);
            let numbers = prover.look_up(&next, left);
            prover.is_won(&next, numbers).then_some((sign * i32::from(numbers.plies), mv))
        });
        game.play(won.min()?.1);
    }
    game.outcome().is_some_and(|outcome| outcome.winner == Some(attacker)).then_some(game)
}

impl<B: Bitboard> Prover<'_, B> {
    fn is_won(&self, position: &Position<B>, numbers: Numbers) -> bool {
        0 == if position.side_to_move() == self.attacker { numbers.own } else { numbers.other }
    }

    fn key(&self, position: &Position<B>, left: u8) -> u64 {
        let clock = if self.minds_the_clock { position.clock() } else { 0 };
        position.exact_key()
            ^ (u64::from(clock) << 8 | u64::from(left)).wrapping_mul(0xd134_2543_de82_ef95)
    }

    /// A position's numbers with `left` plies to the horizon: exact, from the table, or else a
    /// first guess.
    fn look_up(&mut self, position: &Position<B>, left: u8) -> Numbers {
        let outcome = position.outcome(self.rules);
        if outcome.is_some() || left == 0 {
            let attacker_wins =
                outcome.is_some_and(|outcome| outcome.winner == Some(self.attacker));
            let (own, other) = if attacker_wins == (position.side_to_move() == self.attacker) {
                (0, INFINITE)
            } else {
                (INFINITE, 0)
            };
            return Numbers { own, other, plies: 0 };
        }
        self.table.get(&self.key(position, left)).copied().unwrap_or_else(|| {
            position.fill_legal_moves(self.rules, &mut self.moves);
            Numbers { own: 1, other: self.moves.len() as u32, plies: 0 }
        })
    }

    /// Searches until one of the numbers reaches its bound. Gives `None` at the limit.
    fn search(
        &mut self,
        position: &Position<B>,
        left: u8,
        own_bound: u32,
        other_bound: u32,
    ) -> Option<Numbers> {
        self.positions += 1;
        if self.positions > self.limit.positions || self.limit.stop.is_due() {
            return None;
        }
        let (rules, moves) = (self.rules, position.legal_moves(self.rules));
        let mut children: Vec<(Move, Numbers)> = moves
            .into_iter()
            .map(|mv| (mv, self.look_up(&position.after(rules, mv), left - 1)))
            .collect();
        loop {
            let best =
                (0..children.len()).min_by_key(|&n| (children[n].1.other, children[n].1.plies))?;
            let (mv, child) = children[best];
            let sum =
                children.iter().fold(0, |sum: u32, (_, child)| (sum + child.own).min(INFINITE - 1));
            let other = if child.other == 0 { INFINITE } else { sum };
            if child.other >= own_bound || other >= other_bound {
                let longest = children.iter().map(|(_, child)| child.plies).max().unwrap_or(0);
                let plies = 1 + if child.other == 0 { child.plies } else { longest };
                let numbers = Numbers { own: child.other, other, plies };
                self.table.insert(self.key(position, left), numbers);
                return Some(numbers);
            }
            let rivals = children.iter().enumerate().filter(|&(n, _)| n != best);
            let second = rivals.map(|(_, (_, child))| child.other).min().unwrap_or(INFINITE);
            // A quarter past the rival, so that the search does not switch back and forth.
            let bounds = (other_bound - other + child.own, own_bound.min(second + second / 4 + 1));
            children[best].1 =
                self.search(&position.after(rules, mv), left - 1, bounds.0, bounds.1)?;
        }
    }
}
