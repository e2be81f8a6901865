//! Where the nets put each piece in a secret set-up, as a map of shares.

use agoge_engine::describe::words;
use agoge_engine::{Bitboard, Color, Piece, Rules};

use crate::text::percent;
use crate::verdict::Verdict;

/// One piece's map: the ranks on which it may be placed, with the front at the top.
pub struct SetUpMap {
    pub title: String,
    pub files: u8,
    /// Each square's caption, and its share of the most used square's pieces.
    pub cells: Vec<(String, f64)>,
}

/// A map for each of White's pieces, and for Black's if the sides differ.
pub fn maps<B: Bitboard>(verdict: &Verdict, rules: &Rules<B>) -> Vec<SetUpMap> {
    let (board, sides) =
        (rules.board(), &Color::BOTH[..if rules.start_is_symmetric() { 1 } else { 2 }]);
    let map = |piece: Piece| {
        let shares = verdict.hidden_ranks.as_ref()?.set_ups.get(&rules.symbol(piece))?;
        let (room, most) =
            (rules.set_up_squares(piece), shares.values().copied().fold(1e-9, f64::max));
        let ranks = (0..board.ranks)
            .rev()
            .filter(|&rank| room.squares().any(|square| board.rank(square) == rank));
        let mut names: Vec<String> = ranks
            .flat_map(|rank| (0..board.files).map(move |file| board.name(board.square(file, rank))))
            .collect();
        if piece.color() == Color::Black {
            names.reverse();
        }
        let cell = |name: String| {
            let share = shares.get(&name).copied().unwrap_or(0.0);
            (format!("{name}: {}", percent(share)), (100.0 * share / most).round() / 100.0)
        };
        let title = format!("{}'s {}", piece.color(), words::piece(rules, piece));
        Some(SetUpMap { title, files: board.files, cells: names.into_iter().map(cell).collect() })
    };
    sides.iter().flat_map(|&side| rules.pieces_of(side)).filter_map(map).collect()
}
