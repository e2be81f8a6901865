//! How a search is to be run, and what it finds.

use agoge_engine::{Move, Payoff};
use agoge_net::Evaluation;
use serde::{Deserialize, Serialize};

use crate::Effort;

/// All that decides how a net searches.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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
    pub puct: PuctParams,
    /// In the fog, these take the place of the four above.
    pub fog: FogOptions,
}

/// How widely PUCT looks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PuctParams {
    /// The weight on the policy.
    pub cpuct: f32,
    /// Scales the policy's logits.
    pub sharpness: f32,
    /// An untried move is taken to be this much worse than its parent's average.
    pub fpu_reduction: f32,
    /// Exploration follows, by this share, the spread of the values seen at a node. So a won game,
    /// in which all values are close, is still searched deeply.
    pub spread_weight: f32,
}

impl PuctParams {
    /// The net learns which move a short search will choose. A long one needs a broader hint.
    pub const FOR_PLAY: Self =
        Self { cpuct: 1.0, sharpness: 0.55, fpu_reduction: 0.05, spread_weight: 0.45 };
    /// A few simulations say more when they are spent on one line.
    pub const FOR_TRAINING: Self =
        Self { cpuct: 1.0, sharpness: 1.0, fpu_reduction: 0.1, spread_weight: 0.0 };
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
            puct: PuctParams::FOR_PLAY,
            fog: FogOptions::FOR_PLAY,
        }
    }
}

/// How the search in the fog judges a move, and how far that moves the policy.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct FogOptions {
    /// Eta: logits gained for each unit of value.
    pub step: f32,
    /// Alpha: the pull towards uniform play.
    pub mixing: f32,
    /// Plies played after the candidate move, before the position is judged.
    pub replies: u32,
    /// The most plies of an exchange that are played out after that.
    pub captures: u32,
}

impl FogOptions {
    pub const FOR_PLAY: Self = Self { step: 60.0, mixing: 0.01, replies: 0, captures: 3 };

    /// A move's new logit: magnetic mirror descent with a uniform magnet (Sokota et al. 2023).
    pub fn improve(&self, logit: f32, value: f32) -> f32 {
        (logit + self.step * value) / (1.0 + self.mixing * self.step)
    }
}

/// What one search concluded.
#[derive(Clone, Debug)]
pub struct SearchResult {
    pub best: Move,
    pub evaluation: Evaluation,
    /// A win or a loss that is certain, and in how many plies at most.
    pub proof: Option<(Payoff, u16)>,
    /// The net's policy improved by the search, over all legal moves.
    pub policy: Vec<(Move, f32)>,
    pub simulations: u32,
}
