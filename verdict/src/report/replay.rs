//! A game made ready for the report's board, whose script knows no rules.

use agoge_engine::notation::{diagram, fen, san, uci};
use agoge_engine::{Bitboard, Game, Position, Rules, Square};
use serde::Serialize;

use crate::verdict::Sample;

/// A sample game, ready for the report's template.
pub struct Replay {
    pub title: String,
    pub ending: String,
    /// The moves in SAN, with their move numbers.
    pub moves: Vec<String>,
    /// A [`Frame`] for the start and for each ply, as JSON.
    pub frames: String,
}

/// The board after one ply. Squares are numbered along the ranks from the top left.
#[derive(Serialize)]
struct Frame {
    /// The squares that differ from the frame before, each with its FEN symbol or nothing.
    changes: Vec<(usize, String)>,
    marked: Vec<usize>,
    hands: String,
}

impl Replay {
    pub fn new<B: Bitboard>(rules: &Rules<B>, game: &Sample) -> Self {
        let board = rules.board();
        let place = |square: Square| {
            usize::from(board.ranks - 1 - board.rank(square)) * usize::from(board.files)
                + usize::from(board.file(square))
        };
        let frame = |before: Option<&Position<B>>, now: &Position<B>, marked: Vec<Square>| {
            let changed = board.squares().filter(|&at| {
                before.and_then(|before| before.symbol(rules, at)) != now.symbol(rules, at)
            });
            Frame {
                changes: changed
                    .map(|at| (place(at), now.symbol(rules, at).unwrap_or_default()))
                    .collect(),
                marked: marked.into_iter().map(place).collect(),
                hands: diagram::hands(rules, now).trim_start().replace('\n', "; "),
            }
        };
        let mut played =
            Game::from_position(rules, fen::parse(rules, &game.start).unwrap_or(*rules.start()));
        let mut frames = vec![frame(None, played.position(), Vec::new())];
        for text in &game.moves {
            let position = *played.position();
            let Ok(mv) = uci::parse(rules, &position, text) else { break };
            played.play(mv);
            frames.push(frame(Some(&position), played.position(), rules.touched(mv).collect()));
        }
        let moves = san::numbered(&played);
        let frames = serde_json::to_string(&frames).unwrap_or_default();
        Self { title: game.title.clone(), ending: game.outcome.sentence(), moves, frames }
    }
}
