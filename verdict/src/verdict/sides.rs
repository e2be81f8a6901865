//! Whether the sides are equal, how that moves with strength, and the replicates that it rests on.

use agoge_arena::statistics::Estimate;
use agoge_store::Experience;
use serde::{Deserialize, Serialize};

/// One of the players that were trained from different seeds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Replicate {
    pub training: Training,
    /// The main games in which it played itself. Its two figures are absent if there were none.
    pub games: u64,
    pub white_score: Option<Estimate>,
    pub draw_rate: Option<Estimate>,
}

/// How much one net has learned from.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Training {
    pub games: u64,
    pub core_seconds: f64,
}

impl From<Experience> for Training {
    fn from(Experience { games, core_seconds, .. }: Experience) -> Self {
        Self { games, core_seconds }
    }
}

/// The worth of each side's pieces at the start, in pawns. Pieces that have no value are left out.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ArmyTotals {
    pub white: Estimate,
    pub black: Estimate,
}

/// How balance and draws change as the players grow stronger.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Trend {
    /// From younger nets to those of the main games.
    pub training: Option<Change>,
    /// From the main games to a deeper search.
    pub search: Option<Change>,
}

/// The figures of a stronger player, less those of a weaker one.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Change {
    /// How many times the weaker player's training or search the stronger one had.
    pub factor: f64,
    pub white_score: Estimate,
    pub draw_rate: Estimate,
}
