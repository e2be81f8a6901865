//! A game: a position, and the history that the repetition rules need.

use crate::random::seeded;
use crate::rules::mix;
use crate::{Bitboard, History, Move, Outcome, Position, Rules};

/// A game in progress or over: its rules, its start, the moves played and the position reached.
#[derive(Clone)]
pub struct Game<'r, B: Bitboard> {
    rules: &'r Rules<B>,
    start: Position<B>,
    position: Position<B>,
    moves: Vec<Move>,
    history: History,
}

impl<'r, B: Bitboard> Game<'r, B> {
    pub fn new(rules: &'r Rules<B>) -> Self {
        Self::from_position(rules, *rules.start())
    }

    /// A game from the start or, if the rules shuffle it, from the array that this seed draws.
    pub fn from_seed(rules: &'r Rules<B>, seed: u64) -> Self {
        Self::from_position(rules, rules.draw_start(&mut seeded(seed, u64::MAX)))
    }

    pub fn from_position(rules: &'r Rules<B>, start: Position<B>) -> Self {
        let history = History::new(rules, &start);
        Self { rules, start, position: start, moves: Vec::new(), history }
    }

    pub fn rules(&self) -> &'r Rules<B> {
        self.rules
    }

    pub fn start(&self) -> &Position<B> {
        &self.start
    }

    pub fn position(&self) -> &Position<B> {
        &self.position
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// A hash of the start and the moves, by which duplicate games are found.
    pub fn fingerprint(&self) -> u64 {
        self.moves.iter().fold(self.start.key(), |so_far, &mv| mix(so_far ^ u64::from(mv)))
    }

    pub fn legal_moves(&self) -> Vec<Move> {
        self.position.legal_moves(self.rules)
    }

    /// Plays a move, which must be legal.
    #[inline(never)]
    pub fn play(&mut self, mv: Move) {
        for decision in mv.decisions() {
            self.position.play(self.rules, decision);
            self.history.push(self.rules, decision, &self.position);
        }
        self.moves.push(mv);
    }

    /// This game as it stood after its first `plies` plies.
    pub fn rewound(&self, plies: usize) -> Self {
        let mut game = Self::from_position(self.rules, self.start);
        self.moves.iter().take(plies).for_each(|&mv| game.play(mv));
        game
    }

    /// Each move, with the position in which it was played.
    pub fn replay(&self) -> impl Iterator<Item = (Position<B>, Move)> {
        self.moves.iter().scan(self.start, |position, &mv| {
            Some((std::mem::replace(position, position.after(self.rules, mv)), mv))
        })
    }

    /// How the game has ended, if it has. Draws that a player could claim are taken at once.
    pub fn outcome(&self) -> Option<Outcome> {
        let times = self.rules.def.n_fold_rule;
        let repeated = || self.history.repetition(self.rules, &self.position, times);
        self.position.outcome(self.rules).or_else(repeated)
    }

    /// Why the game ended or, while it goes on, how the king of the side to move stands.
    pub fn state(&self) -> &'static str {
        if let Some(outcome) = self.outcome() {
            return outcome.reason.key();
        }
        let (rules, position, us) = (self.rules, &self.position, self.position.side);
        let royals = position.royals(us);
        let has_spare = rules.royalty.duple && royals.count() > 1;
        let makes_king = |mv: &Move| mv.new_kind().is_some_and(|kind| rules.is_royal(kind));
        if position.is_in_check(rules, us) {
            match self.legal_moves().iter().all(makes_king) {
                true => "only-king-promotion-saves",
                false if has_spare => "duple-check",
                false => "check",
            }
        } else if has_spare && royals.squares().any(|king| position.is_attacked(rules, king, !us)) {
            "one-of-two-kings-attacked"
        } else {
            "play-on"
        }
    }
}
