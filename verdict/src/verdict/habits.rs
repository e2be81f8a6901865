//! How the measured games were played, and how they ended.

use std::collections::BTreeMap;

use agoge_arena::statistics::Estimate;
use agoge_engine::Outcome;
use serde::{Deserialize, Serialize};

/// The openings, the breadth of play, and which pieces did the work.
#[derive(Debug, Serialize, Deserialize)]
pub struct Habits {
    /// Legal moves in the average position.
    pub branching: f64,
    pub lead_changes: Estimate,
    /// By FEN letter.
    pub piece_activity: BTreeMap<String, Activity>,
    pub openings: Vec<Branch>,
    pub main_line: MainLine,
}

/// How much one kind of piece is used.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Activity {
    /// How often one such piece moves, where the average piece of its side is 1.
    pub activity: f64,
    /// Of the games in which it stood on the board, the share in which one ever moved.
    pub games_moved: f64,
}

/// A move in the tree of openings.
#[derive(Debug, Serialize, Deserialize)]
pub struct Branch {
    #[serde(rename = "move")]
    pub mv: String,
    pub san: String,
    pub games: u64,
    pub white_score: Estimate,
    pub replies: Vec<Branch>,
}

/// The commonest way to begin.
#[derive(Debug, Serialize, Deserialize)]
pub struct MainLine {
    pub plies: usize,
    pub share: f64,
    /// The number of equally likely beginnings that would vary as much.
    pub effective_lines: f64,
}

/// The lengths of the games, in plies.
#[derive(Debug, Serialize, Deserialize)]
pub struct Length {
    pub mean: f64,
    pub shortest: u32,
    pub median: u32,
    pub longest: u32,
    /// `histogram[n]` counts the games of `n * bin` plies up to one less than `(n + 1) * bin`.
    pub bin: u32,
    pub histogram: Vec<u64>,
}

/// One way in which games ended.
#[derive(Debug, Serialize, Deserialize)]
pub struct Ending {
    #[serde(flatten, with = "super::keys::outcome")]
    pub outcome: Outcome,
    pub games: u64,
    pub share: Estimate,
}
