//! Draws at each level of strength, and why they happen.

use agoge_arena::statistics::Estimate;
use serde::{Deserialize, Serialize};

/// Why most games are not decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// The player beats a weak one, and holds an equal.
    GoodPlay,
    /// It hardly ever beats even random moves.
    NobodyCanWin,
    /// Wins are there, and it misses them.
    TooWeakToFinish,
}

/// How draws change with strength.
#[derive(Debug, Serialize, Deserialize)]
pub struct Draws {
    /// The weakest first.
    pub levels: Vec<DrawLevel>,
    /// Undecided games at the strongest level, less those of the weakest trained one.
    pub trend: Option<Estimate>,
    /// The strongest player's, with the side that does better: the other may have no way to win.
    pub wins_against_random: Option<f64>,

    /// Absent if most games are decided, or there was no time to find out.
    pub cause: Option<Cause>,
}

/// One player against itself. Random play has no training and no search.
#[derive(Debug, Serialize, Deserialize)]
pub struct DrawLevel {
    pub training_games: u64,
    pub simulations: u32,
    pub games: u64,
    pub draw_rate: Estimate,
    pub unfinished_rate: Estimate,
}
