//! Boards in plain text.

use std::fmt::Write;

use crate::{Bitboard, Board, Color, Piece, Position, Rules, Square};

/// A grid with its coordinates, seen from one side.
pub fn grid(board: Board, bottom: Color, cell: impl Fn(Square) -> String) -> String {
    let ordered = |count: u8, reversed: bool| -> Vec<u8> {
        (0..count).map(|n| if reversed { count - 1 - n } else { n }).collect()
    };
    let files = ordered(board.files, bottom == Color::Black);
    let mut text = String::new();
    for rank in ordered(board.ranks, bottom == Color::White) {
        let cells = files.iter().map(|&file| format!("{:>3}", cell(board.square(file, rank))));
        let _ = writeln!(text, "{:>3}{}", rank + 1, cells.collect::<String>());
    }
    let letters = files.iter().map(|&file| format!("{:>3}", Board::file_letter(file)));
    text + "   " + &letters.collect::<String>()
}

/// The board, and under it whatever is in hand.
#[inline(never)]
pub fn write<B: Bitboard>(rules: &Rules<B>, position: &Position<B>, bottom: Color) -> String {
    let symbol = |square| position.symbol(rules, square).unwrap_or(".".to_owned());
    grid(rules.board, bottom, symbol) + &hands(rules, position)
}

/// A line for each side that has pieces in hand, each line preceded by a line break.
pub fn hands<B: Bitboard>(rules: &Rules<B>, position: &Position<B>) -> String {
    let mut text = String::new();
    for side in Color::BOTH.into_iter().filter(|&side| !position.hand_is_empty(side)) {
        let held = position.hand(side).map(|(kind, count)| {
            let symbol = rules.symbol(Piece::new(side, kind));
            if count == 1 { symbol } else { format!("{count}{symbol}") }
        });
        let _ = write!(text, "\n{side} holds {}", held.collect::<Vec<_>>().join(" "));
    }
    text
}
