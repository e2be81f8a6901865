//! How a search is to be run, and what it finds.

use agoge_engine::{Move, Payoff};
use agoge_net::Evaluation;
use serde::{Deserialize, Serialize};

use crate::Effort;

/// All that decides how a net searches.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SearchOptions {
    pub effort: Effort,
    /// The threads that share the tree. A fixed count of simulations always runs on one, so that it
    /// is reproducible.
    pub threads: usize,
    /// The opening plies in which a player picks among its near-best moves, so that its games vary.
    pub varied_plies: usize,
    /// The scale of the Gumbel noise by which sequential halving and the fog search vary their
    /// moves.
    pub temperature: f32,
    /// A budget of fewer simulations than this is spent by sequential halving, and any other by
    /// PUCT.
    pub halving_below: u32,
    /// The most root moves that halving searches.
    pub candidates: usize,
    /// How much a difference in value counts against the policy's logits.
    pub value_scale: f32,
    pub puct: PuctParams,
    /// The options that replace the four above in the fog.
    pub fog: FogOptions,
}

/// The parameters of PUCT, which decide how widely the search looks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PuctParams {
    /// The exploration constant: the weight of a move's prior against its value.
    pub cpuct: f32,
    /// The factor on the policy's logits: the inverse of lc0's policy temperature.
    pub sharpness: f32,
    /// First-play urgency: an unvisited move is taken to be this much worse than its parent's
    /// average.
    pub fpu_reduction: f32,
    /// How far, from 0 to 1, exploration follows the standard deviation of a node's values. With it
    /// a won game, in which all values are close, is still searched deeply.
    pub spread_weight: f32,
}

impl PuctParams {
    /// The parameters for matches and analysis. The net learns which move a short search will
    /// choose, so a long search needs its policy softened.
    pub const FOR_PLAY: Self =
        Self { cpuct: 1.0, sharpness: 0.55, fpu_reduction: 0.05, spread_weight: 0.45 };
    /// The parameters for self-play, where a few simulations say more when they are spent on one
    /// line.
    pub const FOR_TRAINING: Self =
        Self { cpuct: 1.0, sharpness: 1.0, fpu_reduction: 0.1, spread_weight: 0.0 };
}

impl SearchOptions {
    /// The default options for matches and analysis, as opposed to training games.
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
    /// The most plies of the quiescence search that follows the replies.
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
