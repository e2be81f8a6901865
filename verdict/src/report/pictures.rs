//! Boards and pieces as the pages draw them, with no script.

use std::collections::BTreeMap;

use agoge_engine::describe::{Description, PieceDescription, describe};
use agoge_engine::picture::{Figure, Frame, figures};
use agoge_engine::{Bitboard, Board, Position, Rules};
use askama::Template;

/// The marks of a diagram of moves: each one's CSS classes, and its meaning.
const MARKS: [(char, &str, &str); 7] = [
    ('*', "both", "moves or captures"),
    ('o', "walks", "only moves"),
    ('x', "captures", "only captures"),
    ('i', "initial", "first move"),
    ('H', "both hops", "over a piece"),
    ('O', "walks hops", "only moves, over a piece"),
    ('X', "captures hops", "only captures, over a piece"),
];

/// One piece's picture.
#[derive(Template)]
#[template(path = "piece.html")]
pub struct Glyph {
    figure: &'static str,
    side: &'static str,
    name: String,
    letters: String,
}

struct Cell {
    class: &'static str,
    /// The coordinates that are printed in it.
    label: String,
    piece: Option<Glyph>,
}

/// A position's picture, with White at the bottom.
#[derive(Template)]
#[template(path = "board.html")]
pub struct Diagram {
    files: u8,
    cells: Vec<Cell>,
    hands: Vec<(Glyph, u8)>,
}

/// A piece with its moves drawn around it.
pub struct Card {
    pub about: PieceDescription,
    pub piece: Glyph,
    pub size: usize,
    /// The classes of each square's marks, or `None` for the piece's own square.
    pub cells: Vec<Option<Vec<&'static str>>>,
}

/// The rules as a page shows them.
pub struct RulesView {
    pub description: Description,
    pub start: Diagram,
    pub cards: Vec<Card>,
    /// The classes and the meaning of each mark that the cards use.
    pub legend: Vec<(&'static str, &'static str)>,
    /// The figure of each kind as JSON, for the script that replays games.
    pub figures: String,
}

fn glyph(figures: &BTreeMap<String, Figure>, symbol: &str) -> Option<Glyph> {
    let Figure { figure, name } = figures.get(&symbol.to_lowercase())?;
    let side = if symbol.contains(char::is_uppercase) { "white" } else { "black" };
    Some(Glyph {
        figure,
        side,
        name: name.clone(),
        letters: symbol.to_uppercase().replace('~', ""),
    })
}

impl Diagram {
    pub fn new<B: Bitboard>(rules: &Rules<B>, position: &Position<B>) -> Self {
        let (board, frame, figures) = (rules.board(), Frame::of(rules, position), figures(rules));
        let cell = |file: u8, rank: u8| {
            let symbol = frame.symbol(board.square(file, rank));
            let mut label = String::from_iter((rank == 0).then(|| Board::file_letter(file)));
            label.extend((file == 0).then(|| (rank + 1).to_string()));
            let shade = if (file + rank).is_multiple_of(2) { "dark" } else { "" };
            Cell {
                class: if symbol == "*" { "wall" } else { shade },
                label,
                piece: glyph(&figures, symbol),
            }
        };
        let ranks = (0..board.ranks).rev();
        let held = |(symbol, count): &(String, u8)| Some((glyph(&figures, symbol)?, *count));
        Self {
            files: board.files,
            cells: ranks
                .flat_map(|rank| (0..board.files).map(move |file| (file, rank)))
                .map(|(file, rank)| cell(file, rank))
                .collect(),
            hands: frame.hands.iter().filter_map(held).collect(),
        }
    }
}

impl RulesView {
    pub fn new<B: Bitboard>(rules: &Rules<B>) -> Self {
        let (description, figures) = (describe(rules), figures(rules));
        let cell = |marks: &str| {
            let used = MARKS.iter().filter(|mark| marks.contains(mark.0));
            (marks != "@").then(|| used.map(|mark| mark.1).collect())
        };
        let card = |about: &PieceDescription| {
            Some(Card {
                piece: glyph(&figures, about.symbol.split('/').next()?)?,
                size: about.diagram.lines().count(),
                cells: about.diagram.split_whitespace().map(cell).collect(),
                about: about.clone(),
            })
        };
        let is_used =
            |mark: char| description.pieces.iter().any(|piece| piece.diagram.contains(mark));
        Self {
            start: Diagram::new(rules, rules.start()),
            cards: description.pieces.iter().filter_map(card).collect(),
            legend: MARKS
                .iter()
                .filter(|mark| is_used(mark.0))
                .map(|mark| (mark.1, mark.2))
                .collect(),
            figures: serde_json::to_string(&figures).unwrap_or_default(),
            description,
        }
    }
}
