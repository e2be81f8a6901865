//! FEN, with Fairy-Stockfish's additions: hands, promoted pieces, walls, gates, check counts and counting.

mod check;
mod read;
mod tidy;
mod write;

pub use read::parse;
pub(crate) use read::{parse_start, parse_with_warnings};
pub use write::write;
pub(crate) use write::{placement, ranks};

use crate::definition::{Region, Slot};
use crate::{Bitboard, Color, Position, Rules, Square};

/// A side's pieces of these types that stand on its castling rank.
fn castlers<B: Bitboard>(
    rules: &Rules<B>,
    position: &Position<B>,
    side: Color,
    slots: &[Slot],
) -> B {
    let home = Region::own_ranks(rules.board, side, |rank| rank == rules.def.castling_rank);
    position.holding(home.on::<B>(rules.board) & position.own(side), rules.kinds_in(slots))
}

/// The rook that a castling right names: `k` or `q` for a wing's outermost, or else its file.
fn partner<B: Bitboard>(
    rules: &Rules<B>,
    position: &Position<B>,
    side: Color,
    king: Square,
    letter: char,
) -> Option<Square> {
    let (def, file) = (&rules.def, |square| rules.board.file(square));
    let rooks = castlers(rules, position, side, &def.castling_rook_pieces[side]);
    let mut rooks = rooks.squares().filter(|&rook| rook != king);
    match letter {
        'k' => rooks
            .filter(|&rook| rook > king && file(rook) <= def.castling_rook_kingside_file[side])
            .last(),
        'q' => {
            rooks.find(|&rook| rook < king && file(rook) >= def.castling_rook_queenside_file[side])
        }
        _ => rooks.find(|&rook| file(rook) == letter as u8 - b'a'),
    }
}

/// Whether `K` or `Q` may name a rook on this square. Where the start has no right to castle, it says
/// nothing of where the rooks belong.
fn is_at_home<B: Bitboard>(start: &Position<B>, side: Color, rook: Square) -> bool {
    let rights = start.castling & start.own(side);
    rights.is_empty()
        || rights.has(rook)
        || start
            .at(rook)
            .is_some_and(|piece| rights.squares().any(|other| start.piece(other) == piece))
}
