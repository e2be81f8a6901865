//! Draws at each level of strength, and why they happen.

use agoge_arena::statistics::Estimate;
use serde::{Deserialize, Serialize};

/// Why most games are not decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// The player beats a weak one, and holds an equal.
    GoodPlay,
    /// The player hardly ever beats even random moves.
    NobodyCanWin,
    /// Games could be won, but the player misses the wins.
    TooWeakToFinish,
}

/// How draws change with strength.
#[derive(Debug, Serialize, Deserialize)]
pub struct Draws {
    /// The draws of each player against itself, the weakest player first.
    pub levels: Vec<DrawLevel>,
    /// The share of undecided games of the strongest player minus that of the weakest trained one.
    pub trend: Option<Estimate>,
    /// The share of games that the strongest player wins against random moves, with the side that
    /// does better: the other side may have no way to win.
    pub wins_against_random: Option<f64>,
    /// Why most games are undecided. Absent if most are decided, or there was no time to find out.
    pub cause: Option<Cause>,
}

/// One player against itself. Random play has no training and no search.
#[derive(Debug, Serialize, Deserialize)]
pub struct DrawLevel {
    pub training_games: u64,
    pub simulations: u32,
    pub games: u64,
    #[serde(default)]
    pub white_score: Option<Estimate>,
    pub draw_rate: Estimate,
    pub unfinished_rate: Estimate,
}
