//! Boards in a terminal's 256 colours. Pieces keep their letters, which are what a player types.

use agoge_engine::fog::Snapshot;
use agoge_engine::notation::diagram;
use agoge_engine::{Bitboard, Color, Game, Position, Rules, Square};

/// Each pair is for the dark squares and the light ones, and keeps both inks legible.
const PLAIN: [u8; 2] = [94, 137];
const MOVED: [u8; 2] = [64, 106];
const HIDDEN: [u8; 2] = [236, 238];
const WHITE_INK: u8 = 231;
const BLACK_INK: u8 = 16;

fn painted<B: Bitboard>(
    rules: &Rules<B>,
    position: &Position<B>,
    bottom: Color,
    ground: impl Fn(Square) -> [u8; 2],
) -> String {
    let board = rules.board();
    diagram::grid(board, bottom, |square| {
        let ground = ground(square)[usize::from(board.file(square) + board.rank(square)) % 2];
        let piece = position.at(square);
        let ink = piece.map_or(BLACK_INK, |piece| piece.color().pick(WHITE_INK, BLACK_INK));
        let symbol = piece.map_or(String::new(), |piece| rules.symbol(piece));
        // The letter sits over its file's, and the first cell keeps clear of the rank's number.
        let margin = if board.file(square) == bottom.pick(0, board.files - 1) { " " } else { "" };
        format!("{margin}\x1b[1;38;5;{ink};48;5;{ground}m{symbol:^3}\x1b[0m")
    })
}

/// The whole board, with the last move marked.
pub fn position<B: Bitboard>(game: &Game<B>, bottom: Color, in_colour: bool) -> String {
    let (rules, position) = (game.rules(), game.position());
    if !in_colour {
        return diagram::write(rules, position, bottom);
    }
    let is_marked = |square| {
        game.moves().last().is_some_and(|&mv| rules.touched(mv).any(|touched| touched == square))
    };
    painted(rules, position, bottom, |square| if is_marked(square) { MOVED } else { PLAIN })
        + &diagram::hands(rules, position)
}

pub fn snapshot<B: Bitboard>(rules: &Rules<B>, snapshot: &Snapshot<B>, in_colour: bool) -> String {
    if !in_colour {
        return snapshot.diagram(rules);
    }
    let ground = |square| if snapshot.sight().has(square) { PLAIN } else { HIDDEN };
    painted(rules, snapshot.visible(), snapshot.side(), ground)
}
