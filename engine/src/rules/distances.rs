//! How many moves a piece needs to get from one square to another, on an empty board.

use crate::{Bitboard, Piece, Rules, Square};

/// The number of moves between two squares, by piece, origin and target. Built only for the fog,
/// where it guides guesses at hidden pieces.
#[derive(Default)]
pub struct MoveDistances(Vec<u8>);

impl MoveDistances {
    pub fn new<B: Bitboard>(rules: &Rules<B>) -> Self {
        let area = rules.board.area();
        let mut table = vec![u8::MAX; 2 * rules.kinds.len() * area * area];
        for (piece, table) in rules.all_pieces().zip(table.chunks_mut(area * area)) {
            // A pawn that has to promote is no longer there to be found.
            let stays = if rules.def.mandatory_pawn_promotion {
                !rules.info(piece).promotion_zone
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
    /// The fewest moves that take a piece from one square to another on an empty board, or 255 if
    /// none do. Panics unless the rules have a fog.
    #[inline]
    pub fn moves_needed(&self, piece: Piece, from: Square, to: Square) -> u8 {
        let area = self.board.area();
        self.move_distances.0[(piece.index() * area + from.index()) * area + to.index()]
    }
}
