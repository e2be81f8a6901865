//! The set-ups and the blasts of a game with hidden ranks.

use std::collections::BTreeMap;

use agoge_arena::statistics::Estimate;
use serde::{Deserialize, Serialize};

/// The figures of a game with hidden ranks.
#[derive(Debug, Serialize, Deserialize)]
pub struct HiddenRanks {
    /// For each piece, by its FEN letter: the share of the set-ups that have one on each square.
    pub set_ups: BTreeMap<String, BTreeMap<String, f64>>,
    /// Absent if no piece explodes.
    pub bomb: Option<Bomb>,
}

/// What the pieces that explode do to the game.
#[derive(Debug, Serialize, Deserialize)]
pub struct Bomb {
    pub name: String,
    /// The share of the games that a blast ends.
    pub decides: Estimate,
    /// White's score when it alone has none.
    pub score_without: Option<Estimate>,
}
