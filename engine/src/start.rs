//! The start position seen from both sides, to tell the first move's worth from the armies'.

use crate::notation::fen;
use crate::{Bitboard, Color, Orientation, Piece, Position, Rules};

impl<B: Bitboard> Rules<B> {
    /// The start with the other side to move, unless that is the same game mirrored, or none at all.
    pub fn swapped_start(&self) -> Option<Position<B>> {
        let mut swapped = *self.start();
        (swapped.side, swapped.en_passant) = (!swapped.side, B::EMPTY);
        let checked = fen::parse(self, &fen::write(self, &swapped)).ok();
        checked.filter(|position| position.outcome(self).is_none() && !self.start_is_symmetric())
    }

    /// Whether both sides have the same rules and the same array, so that only the move differs.
    pub fn start_is_symmetric(&self) -> bool {
        let start = self.start();
        let mirrored = |way: Orientation| {
            start.pieces().all(|(square, piece)| {
                let twin = way.apply(self.board, square);
                start.at(twin) == Some(Piece::new(!piece.color(), piece.kind()))
                    && start.castling.has(twin) == start.castling.has(square)
            })
        };
        self.symmetries().any(mirrored)
            && start.hand(Color::White).eq(start.hand(Color::Black))
            && start.checks_left(Color::White) == start.checks_left(Color::Black)
            && start.en_passant.is_empty()
    }
}
