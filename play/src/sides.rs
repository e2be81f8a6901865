//! What each side sees in the fog, for JSON.

use agoge_engine::{Bitboard, Color, Position, Rules};
use serde::Serialize;

#[derive(Serialize)]
pub struct Sides {
    pub white: String,
    pub black: String,
}

impl Sides {
    /// `None` for an open game.
    pub fn in_fog<B: Bitboard>(rules: &Rules<B>, text: impl Fn(Color) -> String) -> Option<Self> {
        rules.has_fog().then(|| Self { white: text(Color::White), black: text(Color::Black) })
    }

    /// Each side's board as FEN writes it, with `*` for a hidden square. `None` also where no
    /// one seat sees all that a side does.
    pub fn views<B: Bitboard>(rules: &Rules<B>, position: &Position<B>) -> Option<Self> {
        let board = |side| position.snapshot(rules, side).board_fen(rules);
        Self::in_fog(rules, board).filter(|_| !rules.definition().has_command())
    }
}
