//! Boards in a terminal's 256 colours. Pieces keep their letters, which are what a player types.

use agoge_engine::notation::diagram;
use agoge_engine::picture::Frame;
use agoge_engine::{Board, Color};

/// Each pair is for the dark squares and the light ones, and keeps both inks legible.
const PLAIN: [u8; 2] = [94, 137];
const MOVED: [u8; 2] = [64, 106];
const HIDDEN: [u8; 2] = [236, 238];
const WHITE_INK: u8 = 231;
const BLACK_INK: u8 = 16;

/// A frame as seen from `bottom`. Without colour, `.` is an empty square and `#` a hidden one.
pub fn board(board: Board, frame: &Frame, bottom: Color, in_colour: bool) -> String {
    diagram::grid(board, bottom, |square| {
        let symbol = frame.symbol(square);
        let (grounds, blank) = match square.index() {
            _ if frame.hides(square) => (HIDDEN, "#"),
            index if frame.moved.contains(&index) => (MOVED, "."),
            _ => (PLAIN, "."),
        };
        if !in_colour {
            return if symbol.is_empty() { blank } else { symbol }.to_owned();
        }
        let ground = grounds[usize::from(board.file(square) + board.rank(square)) % 2];
        let ink = if symbol.contains(char::is_uppercase) { WHITE_INK } else { BLACK_INK };
        // The letter sits over its file's, and the first cell keeps clear of the rank's number.
        let margin = if board.file(square) == bottom.pick(0, board.files - 1) { " " } else { "" };
        format!("{margin}\x1b[1;38;5;{ink};48;5;{ground}m{symbol:^3}\x1b[0m")
    })
}
