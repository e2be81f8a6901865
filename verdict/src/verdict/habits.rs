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
    /// How often the lead changes hands in the average game.
    pub lead_changes: Estimate,
    /// The use of each piece, by its FEN letter.
    pub piece_activity: BTreeMap<String, Activity>,
    pub openings: Vec<Branch>,
    pub main_line: MainLine,
}

/// How much one kind of piece is used.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Activity {
    /// How often one piece of this kind moves, as a multiple of its side's average piece.
    pub activity: f64,
    /// The share of games in which a piece of this kind moved, among those in which one stood on
    /// the board.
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

/// The commonest opening line: its length, and the share of the games that begin with it.
#[derive(Debug, Serialize, Deserialize)]
pub struct MainLine {
    pub plies: usize,
    pub share: f64,
    /// The perplexity of the opening lines: the number of equally likely ones that would vary as
    /// much.
    pub effective_lines: f64,
}

/// The lengths of the games, in plies.
#[derive(Debug, Serialize, Deserialize)]
pub struct Length {
    pub mean: f64,
    pub shortest: u32,
    pub median: u32,
    pub longest: u32,
    /// The width of a bin of the histogram, in plies.
    pub bin: u32,
    /// Entry `n` counts the games whose length is in `n * bin..(n + 1) * bin`.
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
