//! Positions, moves and games as text.

pub mod diagram;
pub mod fen;
pub mod pgn;
pub mod ranks;
pub mod san;
pub mod uci;
pub mod xboard;

use crate::{Bitboard, Move, Position, Rules};

/// Text that does not make a position, a move or a game.
#[derive(Debug, thiserror::Error, PartialEq, Eq)]
#[error("{0}")]
pub struct NotationError(String);

fn refuse<T>(cause: impl Into<String>) -> Result<T, NotationError> {
    Err(NotationError(cause.into()))
}

/// The start of a user's text, safe to show in a message.
fn quoted(text: &str) -> String {
    const MOST: usize = 40;
    let shown: String = text.chars().take(MOST).collect();
    format!("`{}{}`", shown.escape_debug(), if shown.len() < text.len() { "..." } else { "" })
}

/// A variant's name without case or punctuation, in which programs differ.
pub fn plain_name(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Reads a legal move in coordinates or in SAN.
pub fn parse_move<B: Bitboard>(
    rules: &Rules<B>,
    position: &Position<B>,
    text: &str,
) -> Result<Move, NotationError> {
    uci::parse(rules, position, text).or_else(|_| san::parse(rules, position, text))
}
