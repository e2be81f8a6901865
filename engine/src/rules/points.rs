//! The material value of each piece, which only games in the fog use.

use crate::{Bitboard, Piece, Rules};

impl<B: Bitboard> Rules<B> {
    /// The points by which commands are compared and claims rewarded: 1, 3, 3, 5 and 9 for the
    /// orthodox pieces, others by their reach, and none for a king.
    pub fn points(&self, piece: Piece) -> u32 {
        self.points[piece.index()].into()
    }

    pub(super) fn count_points(&self) -> Vec<u8> {
        let points = |piece: Piece| match self.kind(piece.kind()).slot.key().as_str() {
            _ if self.is_royal(piece.kind()) => 0,
            "pawn" => 1,
            "knight" | "bishop" => 3,
            "rook" => 5,
            "queen" => 9,
            _ => (self.typical_reach(piece) * 9.0 / 15.0).round().max(1.0) as u8,
        };
        self.all_pieces().map(points).collect()
    }
}
