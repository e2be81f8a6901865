//! One board, and the moves that can be made on it.

use serde::{Serialize, Serializer};

use crate::fog::Snapshot;
use crate::notation::{fen, san, uci};
use crate::officers::Action;
use crate::{Bitboard, Board, Color, Move, MoveKind, Piece, Position, Rules, Square};

/// One board as it is drawn. A square's number is `rank * files + file`.
#[derive(Clone, Default, Serialize)]
pub struct Frame {
    /// Each square's FEN symbol, `*` for a wall, or nothing. JSON has them in one text, with commas between.
    #[serde(serialize_with = "with_commas")]
    pub squares: Vec<String>,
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
    pub tracks: Vec<Wake>,
    /// With hidden ranks, the enemy's pieces whose kinds are not known.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unknown: Vec<Unknown>,
    /// With hidden ranks, the side's own pieces whose kinds are known to both.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub named: Vec<usize>,
}

/// An enemy piece of hidden rank.
#[derive(Clone, Serialize)]
pub struct Unknown {
    pub square: usize,
    /// The number that it keeps as it moves.
    pub number: usize,
    /// The letter of each kind that it could be.
    pub could_be: String,
    pub has_moved: bool,
}

fn with_commas<S: Serializer>(symbols: &[String], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&symbols.join(","))
}

/// How a contact that has just moved came to its square: its compass bearing and its speed.
#[derive(Clone, Serialize)]
pub struct Wake {
    pub square: usize,
    pub bearing: u8,
    pub speed: u8,
}

/// A piece out of sight, where it was last known to be.
#[derive(Clone, Serialize)]
pub struct Ghost {
    pub square: usize,
    pub symbol: String,
    /// The full moves since the piece was seen there.
    pub age: usize,
    /// Whether the piece was only claimed. This is revealed after the game.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_false: bool,
}

pub fn indices<B: Bitboard>(squares: B) -> Vec<usize> {
    squares.squares().map(Square::index).collect()
}

impl Frame {
    pub fn of<B: Bitboard>(rules: &Rules<B>, position: &Position<B>) -> Self {
        let symbol = |square| position.symbol(rules, square).unwrap_or_default();
        let endless = Color::BOTH
            .into_iter()
            .filter(|_| rules.def.free_drops)
            .flat_map(|side| rules.plain_kinds().map(move |kind| (Piece::new(side, kind), 1)));
        let mover = position.side_to_move();
        let checked =
            if position.is_in_check(rules, mover) { position.royals(mover) } else { B::EMPTY };

        Self {
            squares: rules.board().squares().map(symbol).collect(),
            checked: indices(checked),
            hands: position
                .held()
                .chain(endless)
                .map(|(piece, count)| (rules.symbol(piece), count))
                .collect(),
            ..Self::default()
        }
    }

    pub fn fogged<B: Bitboard>(rules: &Rules<B>, snapshot: &Snapshot<B>) -> Self {
        let hidden = indices(rules.squares() & !snapshot.sight());
        Self { hidden, ..Self::of(rules, snapshot.visible()) }
    }

    /// The symbol to draw on a square: a piece in sight, or else the mark of one on a map.
    pub fn symbol(&self, square: Square) -> &str {
        let ghost = || self.ghosts.iter().find(|ghost| ghost.square == square.index());
        match self.squares[square.index()].as_str() {
            "" if !self.hides(square) => ghost().map_or("", |ghost| &ghost.symbol),
            symbol => symbol,
        }
    }

    pub fn hides(&self, square: Square) -> bool {
        self.hidden.contains(&square.index())
    }

    /// The board field of a FEN, with `*` for each hidden square.
    pub fn board_fen(&self, board: Board) -> String {
        fen::ranks(board, |square| match self.symbol(square) {
            _ if self.hides(square) => Some("*".to_owned()),
            symbol => (!symbol.is_empty()).then(|| symbol.to_owned()),
        })
    }

    /// This frame, with the squares of the last move marked.
    pub fn after<B: Bitboard>(self, rules: &Rules<B>, mv: Option<Move>) -> Self {
        let squares = mv.into_iter().flat_map(|mv| rules.touched(mv));
        Self { moved: squares.map(Square::index).collect(), ..self }
    }
}

/// A move that a person may choose, with what the page needs to offer it.
#[derive(Clone, Serialize)]
pub struct LegalMove {
    pub uci: String,
    san: String,
    /// Where the piece comes from. A pass has neither this nor `to`, and a wall alone has its square as both.
    from: Option<Origin>,
    /// The squares that a person may aim the move at. Castling has two.
    to: Vec<usize>,
    /// The square of the wall that is placed after it.
    #[serde(skip_serializing_if = "Option::is_none")]
    wall: Option<usize>,
    /// Where a side capture ends. It is aimed at its victim.
    #[serde(skip_serializing_if = "Option::is_none")]
    landing: Option<usize>,
    /// The square of the enemy that it meets after moving. A meeting with no move is aimed at that enemy.
    #[serde(skip_serializing_if = "Option::is_none")]
    meets: Option<usize>,
    /// The symbol of the piece after the move, or of the one that it gates.
    becomes: String,
}

/// Where a moving piece comes from.
#[derive(Clone, Serialize)]
#[serde(untagged)]
enum Origin {
    Square(usize),
    /// The symbol of a piece in hand.
    Hand(String),
}

impl LegalMove {
    fn new<B: Bitboard>(rules: &Rules<B>, board: &Position<B>, mv: Move) -> Self {
        let old = board.mover(mv);
        let new = mv.new_kind().or(mv.gate().map(|(kind, _)| kind));
        let becomes = rules.symbol(new.map_or(old, |kind| Piece::new(old.color(), kind)));
        let (from, to) = match mv.kind() {
            MoveKind::Pass => (None, B::EMPTY),
            MoveKind::Wall => (Some(Origin::Square(mv.to().index())), B::of(mv.to())),
            MoveKind::Meeting if mv.from() == mv.to() => {
                (Some(Origin::Square(mv.from().index())), B::from_squares(mv.met()))
            }
            MoveKind::Drop => {
                let held = rules.kind(old.kind()).turned_from.unwrap_or(old.kind());
                (Some(Origin::Hand(rules.symbol(Piece::new(old.color(), held)))), B::of(mv.to()))
            }
            _ => (
                Some(Origin::Square(mv.from().index())),
                mv.side_victim().map_or(B::of(mv.to()) | B::of(rules.landing(mv)), B::of),
            ),
        };
        let (uci, san) = (uci::write(rules, board, mv), san::write(rules, board, mv));
        let (wall, landing) =
            (mv.wall().map(Square::index), mv.side_victim().map(|_| mv.to().index()));
        let meets = mv.met().filter(|_| mv.from() != mv.to()).map(Square::index);
        Self { uci, san, from, to: indices(to), wall, landing, meets, becomes }
    }
}

/// The moves that a seat may choose among, on the board as it knows it.
pub struct MoveChoice<'r, B: Bitboard> {
    pub rules: &'r Rules<B>,
    pub board: Position<B>,
    pub moves: Vec<Move>,
}

impl<B: Bitboard> MoveChoice<'_, B> {
    /// One of the moves, in SAN.
    pub fn name(&self, mv: Move) -> String {
        san::write(self.rules, &self.board, mv)
    }

    pub fn offer(&self, mv: Move) -> LegalMove {
        LegalMove::new(self.rules, &self.board, mv)
    }

    /// The move with this name in UCI. The refusal is the same whatever the fog hides.
    pub fn find(&self, text: &str) -> Result<Action, &'static str> {
        let found = self.moves.iter().find(|&&mv| uci::write(self.rules, &self.board, mv) == text);
        found.map(|&mv| Action::Move(mv)).ok_or("That is not one of your legal moves.")
    }
}
