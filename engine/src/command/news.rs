//! What officers note down and send, and the actions that a seat can take.

use serde::{Deserialize, Serialize};

use crate::fog::piece_name;
use crate::{Bitboard, Board, Color, Kind, Move, Piece, Rules, Square};

const BEARINGS: [(&str, (i8, i8)); 8] = [
    ("north", (0, 1)),
    ("north-east", (1, 1)),
    ("east", (1, 0)),
    ("south-east", (1, -1)),
    ("south", (0, -1)),
    ("south-west", (-1, -1)),
    ("west", (-1, 0)),
    ("north-west", (-1, 1)),
];

/// How a contact arrived.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Track {
    /// Where it came from, clockwise from north, which is the last rank for both sides.
    pub bearing: u8,
    /// In steps of a king.
    pub speed: u8,
}

impl Track {
    /// A crooked move has the bearing of its long leg. A pass has no track.
    pub(super) fn of(board: Board, from: Square, to: Square) -> Option<Self> {
        let speed = board.distance(from, to);
        let leg =
            |from: u8, to: u8| if from.abs_diff(to) == speed { from.cmp(&to) as i8 } else { 0 };
        let way = (leg(board.file(from), board.file(to)), leg(board.rank(from), board.rank(to)));
        BEARINGS
            .iter()
            .position(|&(_, other)| other == way)
            .map(|bearing| Self { bearing: bearing as u8, speed })
    }

    /// Where it came from, if it came straight.
    pub(super) fn origin(self, board: Board, square: Square) -> Option<Square> {
        let (_, (right, up)) = BEARINGS[usize::from(self.bearing)];
        board.offset(square, (right * self.speed as i8, up * self.speed as i8))
    }
}

/// An enemy has no kind where it is only a contact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum News {
    Moved { kind: Kind, from: Square, to: Square },
    Took { kind: Option<Kind>, square: Square },
    Lost { kind: Kind, square: Square },
    Seen { kind: Option<Kind>, square: Square, observer: Square, track: Option<Track> },
}

impl News {
    pub fn kind(self) -> Option<Kind> {
        match self {
            Self::Moved { kind, .. } | Self::Lost { kind, .. } => Some(kind),
            Self::Took { kind, .. } | Self::Seen { kind, .. } => kind,
        }
    }

    pub fn square(self) -> Square {
        match self {
            Self::Moved { to: square, .. }
            | Self::Took { square, .. }
            | Self::Lost { square, .. }
            | Self::Seen { square, .. } => square,
        }
    }

    /// As one of this side's officers says it.
    pub fn words<B: Bitboard>(self, rules: &Rules<B>, side: Color) -> String {
        let name = self
            .kind()
            .map_or("contact".to_owned(), |kind| piece_name(rules, Piece::new(side, kind)));
        let (board, article) =
            (rules.board, if name.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" });
        let square = board.name(self.square());
        match self {
            Self::Moved { from, .. } => {
                format!("Moved {article} {name} from {} to {square}", board.name(from))
            }
            Self::Took { .. } => format!("Took {article} {name} on {square}"),
            Self::Lost { .. } => format!("Lost {article} {name} on {square}"),
            Self::Seen { track: Some(Track { bearing, speed }), .. } => {
                format!(
                    "Saw {article} {name} on {square}, from the {}, speed {speed}",
                    BEARINGS[usize::from(bearing)].0
                )
            }
            Self::Seen { observer, .. } => format!(
                "Saw {article} {name} on {square}, from our post on {}",
                board.name(observer)
            ),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Note {
    /// How many plies had been played.
    pub ply: u16,
    pub news: News,
}

/// A report, as the general gets it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Letter {
    pub officer: usize,
    pub note: Note,
    /// Of its delivery, from 1.
    pub turn: u32,
    /// Whether it won its sender a piece.
    pub has_advanced: bool,
}

/// What a seat does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Move(Move),
    /// The general names an officer.
    Order(u8),
    /// An officer sends a note, a claim or nothing.
    Report(Option<Note>),
}

impl Action {
    pub fn as_move(self) -> Option<Move> {
        if let Self::Move(mv) = self { Some(mv) } else { None }
    }
}
