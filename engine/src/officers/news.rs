//! What officers note down and send, and the actions that a seat can take.
//!
//! Game files store these types, so a variant or a field may be added only with a migration.

use serde::{Deserialize, Serialize};

use crate::fog::piece_name;
use crate::{Bitboard, Board, Color, Kind, Move, Piece, Rules, Square};

struct Bearing {
    name: &'static str,
    /// One step that way, in files to the right and ranks up.
    step: (i8, i8),
}

/// The compass points, indexed by [`Track::bearing`].
const BEARINGS: [Bearing; 8] = [
    Bearing { name: "north", step: (0, 1) },
    Bearing { name: "north-east", step: (1, 1) },
    Bearing { name: "east", step: (1, 0) },
    Bearing { name: "south-east", step: (1, -1) },
    Bearing { name: "south", step: (0, -1) },
    Bearing { name: "south-west", step: (-1, -1) },
    Bearing { name: "west", step: (-1, 0) },
    Bearing { name: "north-west", step: (-1, 1) },
];

/// The direction and length of the move by which a contact, an unidentified enemy piece, arrived.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Track {
    /// The compass point that it came from, in eighths of a turn clockwise from north. North is
    /// towards the last rank for both sides.
    pub bearing: u8,
    /// The length of its move, in king steps.
    pub speed: u8,
}

impl Track {
    /// The track of a move, or `None` for a pass. A bent move, such as a knight's, has the bearing
    /// of its longer leg.
    pub(super) fn of(board: Board, from: Square, to: Square) -> Option<Self> {
        let speed = board.distance(from, to);
        let leg =
            |from: u8, to: u8| if from.abs_diff(to) == speed { from.cmp(&to) as i8 } else { 0 };
        let way = (leg(board.file(from), board.file(to)), leg(board.rank(from), board.rank(to)));
        BEARINGS
            .iter()
            .position(|bearing| bearing.step == way)
            .map(|bearing| Self { bearing: bearing as u8, speed })
    }

    /// The square from which a contact now on `square` came, supposing that it moved in a straight
    /// line.
    pub(super) fn origin(self, board: Board, square: Square) -> Option<Square> {
        let (right, up) = BEARINGS[usize::from(self.bearing)].step;
        board.offset(square, (right * self.speed as i8, up * self.speed as i8))
    }
}

/// An event that an officer notes and can report. An enemy's `kind` is `None` where enemies are
/// only contacts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

    /// The event as a sentence from one of this side's officers.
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
                    BEARINGS[usize::from(bearing)].name
                )
            }
            Self::Seen { observer, .. } => format!(
                "Saw {article} {name} on {square}, from our post on {}",
                board.name(observer)
            ),
        }
    }
}

/// An item in an officer's notebook or in a report: an event, and when it happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Note {
    /// The number of plies that had been played by then.
    pub ply: u16,
    pub news: News,
}

/// A report, as the general gets it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Letter {
    pub officer: usize,
    pub note: Note,
    /// The side's turn on which it is delivered, counted from 1.
    pub turn: u32,
    /// Whether it won its sender a piece.
    pub has_advanced: bool,
}

/// A seat's answer to its [`Duty`](super::Duty).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
