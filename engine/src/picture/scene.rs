//! A seat's picture of the moment and of the game so far, and what a person may send back.

use serde::Serialize;

use super::{Frame, Paperwork};
use crate::notation::{diagram, fen, san};
use crate::{Bitboard, Game};

/// The present moment, as one seat knows it.
pub struct Scene {
    pub board: Frame,
    /// Lines to go under the board, each after a line break: the pieces in hand.
    pub footer: String,
    /// The position as a FEN, or only its board field if a part of it is hidden.
    pub fen: String,
    pub bulletins: Vec<Bulletin>,
}

/// Sentences under a heading, such as what the referee has said.
pub struct Bulletin {
    pub heading: &'static str,
    pub lines: Vec<String>,
}

impl Scene {
    /// The true position, with the last move marked.
    pub fn truth<B: Bitboard>(game: &Game<B>) -> Self {
        let (rules, position) = (game.rules(), game.position());
        Self {
            board: Frame::of(rules, position).after(rules, game.moves().last().copied()),
            footer: diagram::hands(rules, position),
            fen: fen::write(rules, position),
            bulletins: Vec::new(),
        }
    }
}

/// The game so far, as one seat may know it.
#[derive(Serialize)]
pub struct Story {
    /// A title for each of the boards that a moment has.
    pub captions: Vec<String>,
    pub history: Vec<Moment>,
    #[serde(rename = "desk", skip_serializing_if = "Option::is_none")]
    pub paperwork: Option<Paperwork>,
}

impl Story {
    /// A story with one untitled board for each moment.
    pub fn new(history: Vec<Moment>) -> Self {
        Self { captions: vec![String::new()], history, paperwork: None }
    }

    /// Every true position of a game.
    pub fn truth<B: Bitboard>(game: &Game<B>) -> Self {
        let rules = game.rules();
        let later = game.replay().map(|(position, mv)| {
            let frame = Frame::of(rules, &position.after(rules, mv)).after(rules, Some(mv));
            Moment::new(san::write(rules, &position, mv), frame)
        });
        let start = Moment::new(String::new(), Frame::of(rules, game.start()));
        Self::new([start].into_iter().chain(later).collect())
    }
}

/// The game after one ply, or at its start.
#[derive(Clone, Serialize)]
pub struct Moment {
    /// The move's name, or `?` if it was not seen.
    pub san: String,
    /// One board for each of the story's captions.
    pub boards: Vec<Frame>,
    /// What the referee said.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub words: Vec<String>,
}

impl Moment {
    pub fn new(san: String, board: Frame) -> Self {
        Self { san, boards: vec![board], words: Vec::new() }
    }
}

/// A choice made on the page, which a session has yet to check.
pub enum Input {
    /// A move in UCI.
    Move(String),
    /// The number of the officer to call, from 0.
    Order(u8),
    /// The number of the notebook's item to send, from 0.
    Report(usize),
    /// A claim to have captured the piece with this symbol on the square with this name.
    Claim { square: String, piece: String },
    /// The choice to report nothing.
    Silence,
}

/// What a game's record says of one ply besides its move: who made it, and what was reported next.
#[derive(Serialize)]
pub struct Annotation {
    pub officer: String,
    pub reports: Vec<Report>,
}

/// A report that an officer sent.
#[derive(Serialize)]
pub struct Report {
    pub officer: String,
    pub text: String,
    /// How many plies had been played when the reported event happened.
    pub ply: u16,
    pub is_false: bool,
}

impl Annotation {
    /// The annotation as PGN comments.
    pub fn comments(&self) -> impl Iterator<Item = String> {
        let report = |Report { officer, text, is_false, .. }: &Report| {
            format!("{officer}: {text}{}", if *is_false { " (false)" } else { "" })
        };
        [format!("Moved by {}", self.officer)].into_iter().chain(self.reports.iter().map(report))
    }
}
