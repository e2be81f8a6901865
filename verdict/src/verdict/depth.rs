//! The ladder from random play to the strongest player.

use agoge_arena::statistics::Estimate;
use serde::{Deserialize, Serialize};

/// How much there is to learn, in Elo.
#[derive(Debug, Serialize, Deserialize)]
pub struct Depth {
    pub elo_range: Estimate,
    /// Steps at which the better player scores 3 to 1.
    pub classes: Estimate,
    pub elo_per_doubling_of_search: Option<Estimate>,
    /// Over the last part of the run.
    pub elo_per_doubling_of_training: Option<Estimate>,
    pub still_rising: bool,
    pub games: u64,
    /// Whether every pairing got enough games.
    pub complete: bool,
    /// At the least search. The first is untrained.
    pub training: Vec<Rung>,
    /// The newest net, from the least search up.
    pub search: Vec<Rung>,
    pub for_scale: Vec<Yardstick>,
}

/// One player of the ladder.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Rung {
    pub training_games: u64,
    pub core_seconds: f64,
    pub simulations: u32,
    /// Above random play.
    pub elo: Estimate,
}

/// Another game's depth, for scale.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Yardstick {
    pub variant: String,
    pub core_seconds: f64,
    pub simulations: u32,
    pub elo_range: Estimate,
}
