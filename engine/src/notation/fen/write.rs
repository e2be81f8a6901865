//! From a position to text.

use std::fmt::Write;

use super::{is_at_home, partner};
use crate::{Bitboard, Board, BySide, Color, Piece, Position, Rules, Square};

#[inline(never)]
pub fn write<B: Bitboard>(rules: &Rules<B>, position: &Position<B>) -> String {
    let board = rules.board;
    let mut fen = placement(rules, position, B::EMPTY);
    let rights = Color::BOTH.map(|side| castling_rights(rules, position, side)).concat();
    let passed = match position.count {
        Some(count) => count.limit.to_string(),
        None => position.en_passant.squares().map(|square| board.name(square)).collect(),
    };
    for field in [position.side.pick("w", "b"), &rights, &passed] {
        let _ = write!(fen, " {}", if field.is_empty() { "-" } else { field });
    }
    if rules.def.check_counting {
        let BySide([white, black]) = position.checks_left;
        let _ = write!(fen, " {white}+{black}");
    }
    let clock = position.count.map_or(position.clock, |count| count.plies);
    let _ = write!(fen, " {clock} {}", position.move_number());
    fen
}

/// A side's castling rights as in X-FEN, the kingside first: `K` or `Q` where that names the rook,
/// and else, or in Chess960, the rook's file. Then come the files of its other gates.
#[inline(never)]
fn castling_rights<B: Bitboard>(rules: &Rules<B>, position: &Position<B>, side: Color) -> String {
    let king = position.castling_king[side];
    let letter = |rook| {
        let wing = if rook > king { 'k' } else { 'q' };
        let is_named = partner(rules, position, side, king, wing) == Some(rook)
            && is_at_home(rules.start(), side, rook)
            && !rules.def.chess960;
        let letter = if is_named { wing } else { Board::file_letter(rules.board.file(rook)) };
        side.pick(letter.to_ascii_uppercase(), letter)
    };
    let rooks = position.castling & position.own(side) & !B::of(king);
    let rights: String = rooks.squares().map(letter).collect();
    // `K` and `Q` stand for the king's gate too, and a rook's file only for its own.
    let implied = if rights.contains(['K', 'Q', 'k', 'q']) { rooks | B::of(king) } else { rooks };
    let gates = (position.gates & position.own(side) & !implied).squares().map(|gate| {
        let letter = Board::file_letter(rules.board.file(gate));
        side.pick(letter.to_ascii_uppercase(), letter)
    });
    rights.chars().rev().chain(gates).collect()
}

/// The board field, with `*` on the hidden squares.
pub(crate) fn placement<B: Bitboard>(
    rules: &Rules<B>,
    position: &Position<B>,
    hidden: B,
) -> String {
    let board = rules.board;
    let symbol = |square| match hidden.has(square) {
        true => Some("*".to_owned()),
        false if position.was_a_second_pawn(square) => {
            let piece = position.at(square)?;
            let pawn = rules.second_pawns[piece.color()]
                .map(|kind| format!("({})", rules.kind(kind).letter));
            Some(rules.symbol(piece) + &pawn.unwrap_or_default())
        }
        false => position.symbol(rules, square),
    };
    let mut text = ranks(board, symbol);
    if rules.def.has_hands() {
        text.push('[');
        for side in Color::BOTH {
            let mut hand: Vec<_> = position.hand(side).collect();
            hand.sort_by_key(|&(kind, _)| std::cmp::Reverse(rules.kind(kind).slot));
            for (kind, count) in hand {
                text.push_str(&rules.symbol(Piece::new(side, kind)).repeat(count.into()));
            }
        }
        text.push(']');
    }
    text
}

/// The ranks of a board from the top, with each run of squares that have no symbol as its length.
pub(crate) fn ranks(board: Board, symbol: impl Fn(Square) -> Option<String>) -> String {
    let row = |rank| {
        let cells: Vec<_> = (0..board.files).map(|file| symbol(board.square(file, rank))).collect();
        let runs = cells.chunk_by(|a, b| a.is_none() && b.is_none());
        runs.map(|run| run[0].clone().unwrap_or_else(|| run.len().to_string())).collect()
    };
    (0..board.ranks).rev().map(row).collect::<Vec<String>>().join("/")
}
