//! What a seat is sent. The page knows no rules, so this holds all that it draws.

use agoge_engine::fog::Snapshot;
use agoge_engine::notation::{san, uci};
use agoge_engine::{Bitboard, Move, MoveKind, Outcome, Piece, Position, Rules, Square};
use serde::Serialize;

/// One board. Squares are numbered rank x files + file.
#[derive(Clone, Default, Serialize)]
pub struct Frame {
    /// Each square's FEN symbol, or nothing, with commas between.
    pub squares: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hidden: Vec<usize>,
    /// The last move's squares.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub moved: Vec<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub checked: Vec<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hands: Vec<(String, u8)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ghosts: Vec<Ghost>,
    /// An officer's own pieces.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub commanded: Vec<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tracks: Vec<serde_json::Value>,
}

/// A piece as it was last known.
#[derive(Clone, Serialize)]
pub struct Ghost {
    pub square: usize,
    pub symbol: String,
    /// In moves.
    pub age: usize,
    /// After the game: a piece that was only claimed.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_false: bool,
}

pub fn indices<B: Bitboard>(squares: B) -> Vec<usize> {
    squares.squares().map(Square::index).collect()
}

impl Frame {
    pub fn of<B: Bitboard>(rules: &Rules<B>, position: &Position<B>) -> Self {
        let symbol =
            |square| position.at(square).map_or(String::new(), |piece| rules.symbol(piece));

        let mover = position.side_to_move();
        let checked =
            if position.is_in_check(rules, mover) { position.royals(mover) } else { B::EMPTY };

        Self {
            squares: rules.board().squares().map(symbol).collect::<Vec<_>>().join(","),
            checked: indices(checked),
            hands: position.held().map(|(piece, count)| (rules.symbol(piece), count)).collect(),
            ..Self::default()
        }
    }

    pub fn fogged<B: Bitboard>(rules: &Rules<B>, snapshot: &Snapshot<B>) -> Self {
        let hidden = indices(rules.squares() & !snapshot.sight());
        Self { hidden, ..Self::of(rules, snapshot.visible()) }
    }

    pub fn after<B: Bitboard>(self, rules: &Rules<B>, mv: Option<Move>) -> Self {
        let squares = mv.into_iter().flat_map(|mv| rules.touched(mv));
        Self { moved: squares.map(Square::index).collect(), ..self }
    }
}

#[derive(Serialize)]
pub struct LegalMove {
    pub uci: String,
    san: String,
    /// A square, or the symbol of a piece in hand. A pass has neither this nor `to`.
    from: Option<serde_json::Value>,
    /// Castling can be aimed at either of two squares.
    to: Vec<usize>,
    /// The piece that will stand there.
    becomes: String,
}

impl LegalMove {
    /// In the fog, `board` is only what the mover sees.
    pub fn new<B: Bitboard>(rules: &Rules<B>, board: &Position<B>, mv: Move) -> Self {
        let old = board.mover(mv);
        let becomes = rules.symbol(mv.new_kind().map_or(old, |kind| Piece::new(old.color(), kind)));
        let (from, to) = match mv.kind() {
            MoveKind::Pass => (None, B::EMPTY),
            MoveKind::Drop => {
                let held = rules.kind(old.kind()).turned_from.unwrap_or(old.kind());
                (Some(rules.symbol(Piece::new(old.color(), held)).into()), B::of(mv.to()))
            }
            _ => (Some(mv.from().index().into()), B::of(mv.to()) | B::of(rules.landing(mv))),
        };
        let (uci, san) = (uci::write(rules, board, mv), san::write(rules, board, mv));
        Self { uci, san, from, to: indices(to), becomes }
    }
}

/// The one of `moves` with this name in UCI. The refusal is the same whatever the fog hides.
pub fn find_move<B: Bitboard>(
    rules: &Rules<B>,
    board: &Position<B>,
    moves: &[Move],
    text: &str,
) -> Result<Move, &'static str> {
    let found = moves.iter().find(|&&mv| uci::write(rules, board, mv) == text);
    found.copied().ok_or("That is not one of your legal moves.")
}

/// The game after one ply, or at its start.
#[derive(Clone, Serialize)]
pub struct Moment {
    /// The move's name, or `?` if it was not seen.
    pub san: String,
    /// One for each of the view's captions.
    pub boards: Vec<Frame>,
    /// What the referee said.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub words: Vec<String>,
}

#[derive(Serialize)]
pub struct Ending {
    result: &'static str,
    reason: &'static str,
    sentence: String,
}

impl From<Outcome> for Ending {
    fn from(outcome: Outcome) -> Self {
        Self {
            result: outcome.result(),
            reason: outcome.reason.key(),
            sentence: outcome.sentence(),
        }
    }
}

#[derive(Default, Serialize)]
pub struct SeatView {
    /// What the seat is asked for: a `move`, an `order`, a `report` or nothing.
    pub asked: Option<&'static str>,
    pub moves: Vec<LegalMove>,
    /// Whether Black made the first move.
    pub black_began: bool,
    pub captions: Vec<String>,
    pub history: Vec<Moment>,
    pub ending: Option<Ending>,
    pub may_undo: bool,
    pub may_ask_advice: bool,
    /// In a game with officers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub desk: Option<super::desk::Desk>,
}
