//! The ladder from random play to the strongest player.

use agoge_arena::statistics::Estimate;
use serde::{Deserialize, Serialize};

/// How much there is to learn, in Elo.
#[derive(Debug, Serialize, Deserialize)]
pub struct Depth {
    /// The strongest player's Elo above random play.
    pub elo_range: Estimate,
    /// The Elo range in classes. A player scores 3 to 1 against one a class below.
    pub classes: Estimate,
    pub elo_per_doubling_of_search: Option<Estimate>,
    /// The gain from twice the training time, measured over the later half of the run or more.
    pub elo_per_doubling_of_training: Option<Estimate>,
    pub still_rising: bool,
    pub games: u64,
    /// Whether every pairing got enough games.
    pub complete: bool,
    /// The run's nets by age, each with the fewest simulations. The first is untrained.
    pub training: Vec<Rung>,
    /// The newest net with more and more simulations.
    pub search: Vec<Rung>,
    pub for_scale: Vec<Yardstick>,
}

/// One player of the ladder.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Rung {
    pub training_games: u64,
    pub core_seconds: f64,
    pub simulations: u32,
    /// The player's Elo above random play.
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
