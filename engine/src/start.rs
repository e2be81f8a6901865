//! Other starts than the usual one, by which the first move, the armies and the pieces are weighed.

use crate::notation::fen;
use crate::{Bitboard, Color, Orientation, Piece, Position, Rules};

impl<B: Bitboard> Rules<B> {
    /// The start with the other side to move, unless that is the same game mirrored, or none at all.
    pub fn swapped_start(&self) -> Option<Position<B>> {
        self.playable(self.start().with_turn_skipped()).filter(|_| !self.start_is_symmetric())
    }

    /// A start with the pieces on some squares given as odds, if that leaves a game.
    pub fn at_odds(&self, mut start: Position<B>, given: B) -> Option<Position<B>> {
        for square in (given & start.occupied()).squares() {
            start.lift(self, square);
        }
        (start.castling, start.en_passant) = (start.castling & !given, B::EMPTY);
        start.drop_lone_castlers();
        self.playable(start)
    }

    fn playable(&self, position: Position<B>) -> Option<Position<B>> {
        let checked = fen::parse(self, &fen::write(self, &position)).ok();
        checked.filter(|position| position.outcome(self).is_none())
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

impl<B: Bitboard> Position<B> {
    /// As if the side to move had let its turn go by. No rule allows that, so the result may be a
    /// position that no game could reach.
    pub fn with_turn_skipped(mut self) -> Self {
        (self.side, self.en_passant) = (!self.side, B::EMPTY);
        self
    }

    /// With the n-move clock at zero.
    pub fn with_clock_reset(mut self) -> Self {
        self.clock = 0;
        self
    }
}

impl<B: Bitboard> Rules<B> {
    /// A piece of the position that its side never has in this game, and so no net can judge.
    pub fn stranger(&self, position: &Position<B>) -> Option<Piece> {
        let on_board = position.pieces().map(|(_, piece)| piece);
        let mut pieces = on_board.chain(position.held().map(|(piece, _)| piece));
        pieces.find(|piece| !self.army(piece.color()).has(piece.kind()))
    }
}
