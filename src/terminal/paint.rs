//! Boards in a terminal's 256 colours. Pieces keep their letters, which are what a player types.

use agoge_engine::notation::diagram;
use agoge_engine::picture::Frame;
use agoge_engine::{Board, Color};

/// The backgrounds of dark and of light squares, as ANSI colours. Both inks are legible on each.
struct Backgrounds {
    dark: u8,
    light: u8,
}

const PLAIN: Backgrounds = Backgrounds { dark: 94, light: 137 };
const MOVED: Backgrounds = Backgrounds { dark: 64, light: 106 };
const HIDDEN: Backgrounds = Backgrounds { dark: 236, light: 238 };
const WHITE_INK: u8 = 231;
const BLACK_INK: u8 = 16;

/// A frame as seen from `bottom`. Without colour, `.` is an empty square and `#` a hidden one.
pub fn board(board: Board, frame: &Frame, bottom: Color, in_colour: bool) -> String {
    diagram::grid(board, bottom, |square| {
        let symbol = frame.symbol(square);
        let (backgrounds, blank) = match square.index() {
            _ if frame.hides(square) => (HIDDEN, "#"),
            index if frame.moved.contains(&index) => (MOVED, "."),
            _ => (PLAIN, "."),
        };
        if !in_colour {
            return if symbol.is_empty() { blank } else { symbol }.to_owned();
        }
        let is_dark = (board.file(square) + board.rank(square)).is_multiple_of(2);
        let background = if is_dark { backgrounds.dark } else { backgrounds.light };
        let ink = if symbol.contains(char::is_uppercase) { WHITE_INK } else { BLACK_INK };
        // A margin aligns the pieces with the file letters, and parts them from the rank's number.
        let margin = if board.file(square) == bottom.pick(0, board.files - 1) { " " } else { "" };
        format!("{margin}\x1b[1;38;5;{ink};48;5;{background}m{symbol:^3}\x1b[0m")
    })
}
