//! What a chain of command does to the game.

use agoge_arena::statistics::Estimate;
use serde::{Deserialize, Serialize};

/// The figures of a game with officers. Shares are means over the games, of both sides together.
#[derive(Debug, Serialize, Deserialize)]
pub struct ChainOfCommand {
    pub games: u64,
    /// The team's score against itself with a general who reads no mail, less a half.
    pub mail_worth: Estimate,
    /// Of the pieces that do not stand where the general's map has them.
    pub own_pieces_misplaced: Estimate,
    pub enemy_pieces_misplaced: Estimate,
    /// Of the reports delivered: those that claim a capture, those that do so falsely, and those
    /// that claim one where none was made.
    pub claims: Estimate,
    pub false_claims: Estimate,
    pub invented_claims: Estimate,
    /// The largest command's share of the material at the start, and over all turns.
    pub largest_command_at_start: f64,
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
