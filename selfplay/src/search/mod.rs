//! Monte Carlo tree search. `docs/search.md` explains it.
//!
//! A [`Searcher`] keeps a `tree` from move to move. Each simulation is one `descent` through it.
//! At the root they are shared out by `halving` when they are few, and by `puct` otherwise.

mod descent;
mod effort;
mod halving;
mod lines;
mod puct;
mod searcher;
mod softmax;
mod transpositions;
mod tree;

use agoge_engine::{Bitboard, Move, Payoff, Position, Rules};
pub use effort::{Clock, Effort};
pub use lines::Line;
pub use searcher::Searcher;
pub use softmax::softmax;

use crate::fog::FogOptions;

/// How a position stands for the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Prospects {
    /// The chance of a win less the chance of a loss.
    pub value: f32,
    /// The chance of a draw.
    pub draw: f32,
}

impl Prospects {
    /// The chances of a win, a draw and a loss.
    pub fn chances(self) -> [f32; 3] {
        [(1.0 - self.draw + self.value) / 2.0, self.draw, (1.0 - self.draw - self.value) / 2.0]
    }
}

/// A value on the scale that chess programs show, on which 300 is a score of 75%.
pub fn centipawns(value: f32) -> i32 {
    (546.0 * value.clamp(-0.999, 0.999).atanh()).round() as i32
}

/// What guides the search. Most leaves are never visited again, so the policy is asked for apart.
/// Each further thread of a search gets a clone.
pub trait Evaluator<B: Bitboard>: Clone + Send {
    fn prospects(&mut self, position: &Position<B>) -> Prospects;
    /// Replaces `logits` with one for each move.
    fn logits(&mut self, position: &Position<B>, moves: &[Move], logits: &mut Vec<f32>);
}

#[derive(Clone, Copy, Debug)]
pub struct SearchOptions {
    pub effort: Effort,
    /// Threads that share the tree. A count of simulations is always run on one, so that it repeats.
    pub threads: usize,
    /// For so many plies a player picks among its near-best moves, so that no two games need be alike.
    pub varied_plies: usize,
    /// Scales the noise by which halving varies its moves.
    pub temperature: f32,
    /// Fewer simulations than this are shared out by halving, and more by PUCT.
    pub halving_below: u32,
    /// The most root moves that halving searches.
    pub candidates: usize,
    /// How much a difference in value counts against the policy's logits.
    pub value_scale: f32,
    pub breadth: Breadth,
    /// In the fog, these take the place of the four above.
    pub fog: FogOptions,
}

/// How widely PUCT looks.
#[derive(Clone, Copy, Debug)]
pub struct Breadth {
    /// The weight on the policy.
    pub exploration: f32,
    /// Scales the policy's logits.
    pub sharpness: f32,
    /// An untried move is taken to be this much worse than its parent's average.
    pub untried_penalty: f32,
    /// Exploration follows, by this share, the spread of the values seen at a node. So a won game,
    /// in which all values are close, is still searched deeply.
    pub spread_weight: f32,
}

impl Breadth {
    /// The net learns which move a short search will choose. A long one needs a broader hint.
    pub const FOR_PLAY: Self =
        Self { exploration: 1.0, sharpness: 0.55, untried_penalty: 0.05, spread_weight: 0.45 };
    /// A few simulations say more when they are spent on one line.
    pub const FOR_TRAINING: Self =
        Self { exploration: 1.0, sharpness: 1.0, untried_penalty: 0.1, spread_weight: 0.0 };
}

impl SearchOptions {
    /// For games that count, as opposed to games to learn from.
    pub fn for_play(effort: Effort) -> Self {
        Self {
            effort,
            threads: 1,
            varied_plies: 30,
            temperature: 1.0,
            halving_below: 100,
            candidates: 12,
            value_scale: 0.7,
            breadth: Breadth::FOR_PLAY,
            fog: FogOptions::FOR_PLAY,
        }
    }
}

/// The simulations that serve for these rules where `open` would in an open game. In the fog they
/// are spread over many positions, so it takes more; with officers or contacts, nobody searches.
pub fn usual_simulations<B: Bitboard>(rules: &Rules<B>, open: u32) -> u32 {
    match rules.has_fog() {
        true if rules.definition().has_command() => 1,
        true => 5 * open,
        false => open,
    }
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
