//! What a chain of command does to the game.

use agoge_arena::statistics::Estimate;
use serde::{Deserialize, Serialize};

/// The figures of a game with officers. Shares are means over the games, of both sides together.
#[derive(Debug, Serialize, Deserialize)]
pub struct ChainOfCommand {
    pub games: u64,
    /// The team's score against a copy whose general reads no mail, minus a half.
    pub mail_worth: Estimate,
    /// The share of the general's own pieces that do not stand where his map has them.
    pub own_pieces_misplaced: Estimate,
    /// The share of the enemy's pieces that do not stand where the general's map has them.
    pub enemy_pieces_misplaced: Estimate,
    /// The share of the delivered reports that claim a capture.
    pub claims: Estimate,
    /// The share of the delivered reports that make a false claim, misnamed or invented.
    pub false_claims: Estimate,
    /// The share of the delivered reports that claim a capture where none was made.
    pub invented_claims: Estimate,
    /// The largest command's share of its side's material at the start.
    pub largest_command_at_start: f64,
    /// The largest command's share of its side's material, averaged over all turns.
    pub largest_command: Estimate,
    /// Each officer's share of the moves.
    pub officers: Vec<Officer>,
}

/// An officer's share of his side's moves.
#[derive(Debug, Serialize, Deserialize)]
pub struct Officer {
    pub name: String,
    pub moves: Estimate,
}
