//! How many moves a piece needs to get from one square to another, on an empty board.

use crate::{Bitboard, Piece, Rules, Square};

/// Built only for the fog, where it guides guesses at hidden pieces.
#[derive(Default)]
pub struct Journeys(Vec<u8>);

impl Journeys {
    pub fn new<B: Bitboard>(rules: &Rules<B>) -> Self {
        let area = rules.board.area();
        let mut table = vec![u8::MAX; 2 * rules.kinds.len() * area * area];
        for (piece, table) in rules.all_pieces().zip(table.chunks_mut(area * area)) {
            // A pawn that has to promote is no longer there to be found.
            let stays = if rules.def.mandatory_pawn_promotion {
                !rules.info(piece).pawn_zone
            } else {
                B::ALL
            };
            let ranges: Vec<B> =
                rules.board.squares().map(|from| rules.range(piece, from) & stays).collect();
            for (from, row) in rules.board.squares().zip(table.chunks_mut(area)) {
                let (mut frontier, mut reached, mut moves) = (B::of(from), B::of(from), 0);
                while frontier.any() {
                    frontier.squares().for_each(|square| row[square.index()] = moves);
                    frontier =
                        frontier.squares().fold(B::EMPTY, |all, at| all | ranges[at.index()])
                            & !reached;
                    reached |= frontier;
                    moves += 1;
                }
            }
        }
        Self(table)
    }
}

impl<B: Bitboard> Rules<B> {
    /// 255 if the piece can never get there. Only for rules with a fog.
    #[inline]
    pub fn moves_needed(&self, piece: Piece, from: Square, to: Square) -> u8 {
        let area = self.board.area();
        self.journeys.0[(piece.index() * area + from.index()) * area + to.index()]
    }
}
