//! Monte Carlo tree search: Gumbel sequential halving at the root (Danihelka et al. 2022), PUCT
//! below it, and proofs of wins and losses passed up the tree.

mod root;
mod softmax;
mod tree;

use std::time::Duration;

use agoge_engine::{Bitboard, Move, Payoff, Position, Rules};
pub use softmax::softmax;
pub use tree::Searcher;

use crate::fog::FogOptions;

/// How a position stands for the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Prospects {
    /// The chance of a win less the chance of a loss.
    pub value: f32,
    /// The chance of a draw.
    pub draw: f32,
}

/// What guides the search. Most leaves are never visited again, so the policy is asked for apart.
pub trait Evaluator<B: Bitboard> {
    fn prospects(&mut self, position: &Position<B>) -> Prospects;
    /// Replaces `logits` with one for each move.
    fn logits(&mut self, position: &Position<B>, moves: &[Move], logits: &mut Vec<f32>);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    Simulations(u32),
    Time(Duration),
}

#[derive(Clone, Copy, Debug)]
pub struct SearchOptions {
    pub effort: Effort,
    /// The most root moves that are searched.
    pub candidates: usize,
    /// How much a difference in value counts against the policy's logits.
    pub value_scale: f32,
    /// PUCT's weight on the policy.
    pub exploration: f32,
    /// In the fog, these take the place of the three above.
    pub fog: FogOptions,
}

impl SearchOptions {
    /// For games that count, as opposed to games to learn from.
    pub fn for_play(effort: Effort) -> Self {
        let fog = FogOptions::FOR_PLAY;
        Self { effort, candidates: 16, value_scale: 0.7, exploration: 1.0, fog }
    }
}

/// The simulations that serve for these rules where `open` would in an open game. In the fog they
/// are spread over many positions, so it takes more.
pub fn usual_simulations<B: Bitboard>(rules: &Rules<B>, open: u32) -> u32 {
    if rules.has_fog() { 5 * open } else { open }
}

#[derive(Clone, Debug)]
pub struct SearchResult {
    pub best: Move,
    pub prospects: Prospects,
    /// A win or a loss that is certain, and in how many plies at most.
    pub proof: Option<(Payoff, u16)>,
    /// The net's policy improved by the search, over all legal moves.
    pub policy: Vec<(Move, f32)>,
    pub simulations: u32,
}
