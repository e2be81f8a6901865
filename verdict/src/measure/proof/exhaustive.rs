//! Solves a small game by retrograde analysis: it lists all positions, and works back from the
//! ends.

use std::collections::{HashMap, VecDeque};

use agoge_engine::{Bitboard, Game, Payoff, Position, Rules, perft};

use super::Limit;

/// A game with more ways to play its first three plies is not worth the try.
const MOST_OPENINGS: u64 = 3000;
/// The most edges that the graph may have, for each position that the limit allows.
const MOVES_FOR_EACH_POSITION: usize = 8;

/// Every reachable position, numbered from 0 for the start.
#[derive(Default)]
struct Graph {
    numbers: HashMap<u64, u32>,
    /// Each position's predecessors: the positions from which a move leads to it.
    parents: Vec<Vec<u32>>,
    /// Each position's number of moves that are not yet known to lose.
    open_moves: Vec<u16>,
    /// Each position's win or loss for the side to move, with the plies to the end. `None` is a
    /// draw, once the graph is solved.
    results: Vec<Option<(Payoff, u32)>>,
}

/// A game of best play. The n-move clock is left out of the positions, so a win is believed only
/// if it is too short to meet that rule.
pub fn solve<'r, B: Bitboard>(rules: &'r Rules<B>, limit: &Limit) -> Option<Game<'r, B>> {
    let (def, start) = (rules.definition(), rules.start());
    let graph = Graph::list(rules, limit).filter(|_| start.outcome(rules).is_none())?.solved();
    let is_sound = match graph.results[0] {
        Some((_, plies)) => {
            def.n_move_rule == 0
                || plies + u32::from(start.clock()) <= 2 * u32::from(def.n_move_rule)
        }
        None => {
            def.n_fold_value == Payoff::Draw
                && !(def.perpetual_check_illegal || def.chasing_rule || def.move_repetition_illegal)
                && def.material_counting.is_none()
        }
    };
    let mut game = Game::new(rules);
    while is_sound
        && game.outcome().is_none()
        && game.moves().len() < game.rules().game_type().max_plies
    {
        let badness = |&mv: &_| match graph.results
            [graph.numbers[&game.position().after(rules, mv).exact_key()] as usize]
        {
            Some((Payoff::Loss, plies)) => (-1, i64::from(plies)),
            Some((_, plies)) => (1, -i64::from(plies)),
            None => (0, 0),
        };
        game.play(game.legal_moves().into_iter().min_by_key(badness)?);
    }
    is_sound.then_some(game)
}

impl Graph {
    fn list<B: Bitboard>(rules: &Rules<B>, limit: &Limit) -> Option<Self> {
        let (mut graph, mut pending, mut moves, mut edges) =
            (Self::default(), Vec::new(), Vec::new(), 0);
        if perft(rules, rules.start(), 2) > MOST_OPENINGS
            || perft(rules, rules.start(), 3) > MOST_OPENINGS
        {
            return None;
        }
        graph.number(rules.start().with_clock_reset(), &mut pending);
        while let Some((number, position)) = pending.pop() {
            let is_full = graph.results.len() > limit.positions / 2
                || edges > limit.positions * MOVES_FOR_EACH_POSITION;
            if is_full || limit.stop.is_due() {
                return None;
            }
            if let Some(outcome) = position.outcome(rules) {
                let payoff = outcome.payoff(position.side_to_move());
                graph.results[number] = (payoff != Payoff::Draw).then_some((payoff, 0));
                continue;
            }
            position.fill_legal_moves(rules, &mut moves);
            (graph.open_moves[number], edges) = (moves.len() as u16, edges + moves.len());
            for &mv in &moves {
                let child =
                    graph.number(position.after(rules, mv).with_clock_reset(), &mut pending);
                graph.parents[child].push(number as u32);
            }
        }
        Some(graph)
    }

    fn number<B: Bitboard>(
        &mut self,
        position: Position<B>,
        pending: &mut Vec<(usize, Position<B>)>,
    ) -> usize {
        *self.numbers.entry(position.exact_key()).or_insert_with(|| {
            pending.push((self.results.len(), position));
            self.parents.push(Vec::new());
            self.open_moves.push(0);
            self.results.push(None);
            self.results.len() as u32 - 1
        }) as usize
    }

    /// Propagates the results back from the ends, breadth first, so that wins are the quickest and
    /// losses the slowest.
    fn solved(mut self) -> Self {
        let ends = self
            .results
            .iter()
            .enumerate()
            .filter_map(|(number, result)| Some((number, (*result)?)));
        let mut queue: VecDeque<_> = ends.collect();
        while let Some((number, (payoff, plies))) = queue.pop_front() {
            for parent in self.parents[number].iter().map(|&parent| parent as usize) {
                self.open_moves[parent] -= 1;
                if self.results[parent].is_none()
                    && (payoff == Payoff::Loss || self.open_moves[parent] == 0)
                {
                    self.results[parent] = Some((-payoff, plies + 1));
                    queue.push_back((parent, (-payoff, plies + 1)));
                }
            }
        }
        self
    }
}
