//! A puzzle made ready for the report.

use agoge_engine::notation::{fen, san, uci};
use agoge_engine::{Bitboard, Color, Game, Rules};

use super::pictures::Diagram;
use crate::text::percent;
use crate::verdict::Puzzle;

pub struct PuzzleView {
    pub diagram: Diagram,
    pub mover: Color,
    pub fen: String,
    /// The solution and the best play after it, in SAN.
    pub solution: String,
    pub grounds: String,
}

impl PuzzleView {
    /// Gives `None` if the puzzle is not of these rules.
    pub fn new<B: Bitboard>(rules: &Rules<B>, puzzle: &Puzzle) -> Option<Self> {
        let mut game = Game::from_position(rules, fen::parse(rules, &puzzle.fen).ok()?);
        for text in &puzzle.line {
            game.play(uci::parse(rules, game.position(), text).ok()?);
        }
        let worth = match puzzle.is_proved {
            true => "It wins by force".to_owned(),
            false => format!("A deep search expects it to score {}", percent(puzzle.score)),
        };
        Some(Self {
            diagram: Diagram::new(rules, game.start()),
            mover: game.start().side_to_move(),
            fen: puzzle.fen.clone(),
            solution: san::numbered(&game).join(" "),
            grounds: format!(
                "{worth}. The next best move would score {}.",
                percent(puzzle.next_best_score)
            ),
        })
    }
}
