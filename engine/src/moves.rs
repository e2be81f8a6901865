//! Moves, each packed into one word.

use serde::{Deserialize, Serialize};

use crate::{Kind, Square};

/// What a move does besides, or instead of, taking a piece from one square to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveKind {
    /// A quiet move or a capture, with no other effect.
    Plain = 0,
    /// A pawn becomes a piece of the player's choice.
    Promotion = 1,
    /// A piece is turned over, as in shogi: promoted to its one promoted form, or demoted.
    Turn = 2,
    EnPassant = 3,
    /// Encoded as the king moving to its rook's square.
    Castling = 4,
    /// A piece in hand is put on an empty square.
    Drop = 5,
    /// Encoded as a move from the king's square, or some other piece's, to itself.
    Pass = 6,
    /// A wall is put on the target square: instead of a move, or as the second decision of a turn.
    Wall = 7,
    /// A piece is captured on a square that the mover does not end on, as in draughts or by a rifle.
    SideCapture = 8,
    /// With hidden ranks, a piece asks, fires at or explodes beside an enemy, after a move or where it stands.
    Meeting = 9,
}

const SQUARE_BITS: u32 = 9;
const SQUARE_MASK: u64 = (1 << SQUARE_BITS) - 1;
const TO_SHIFT: u32 = SQUARE_BITS;
const NEW_KIND_SHIFT: u32 = TO_SHIFT + SQUARE_BITS;
const MOVE_KIND_SHIFT: u32 = NEW_KIND_SHIFT + SQUARE_BITS;
const WALL_SHIFT: u32 = u32::BITS;
/// The top bits of the new piece's byte, which say that the piece is gated in, and where.
const GATE_AT_ORIGIN: u64 = 0x40 << NEW_KIND_SHIFT;
const GATE_AT_TARGET: u64 = 0x80 << NEW_KIND_SHIFT;

/// A move of any [`MoveKind`]. It does not record the piece that moves or the one that is taken.
///
/// From the lowest bits up, it packs the origin, the target, the new piece's [`Kind`] or the square of a
/// side capture or a meeting, and the [`MoveKind`]. Above those 32 bits is one more than the square of the wall that follows
/// it, or zero. Moves sort by those fields, the last one first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "u64", try_from = "u64")]
// The lower alignment keeps pairs of a move and a weight small.
#[repr(Rust, packed(4))]
pub struct Move(u64);

impl Move {
    #[inline(always)]
    pub fn new(kind: MoveKind, from: Square, to: Square) -> Self {
        let (from, to) = (from.index() as u64, to.index() as u64);
        Self(from | to << TO_SHIFT | (kind as u64) << MOVE_KIND_SHIFT)
    }

    /// This move, ending with a piece of the given kind on the target square.
    #[inline(always)]
    pub fn becoming(self, kind: Kind) -> Self {
        Self(self.0 | (kind.index() as u64) << NEW_KIND_SHIFT)
    }

    /// This plain move or castling, with a piece from the hand put on a square that it leaves.
    pub fn gating(self, kind: Kind, square: Square) -> Self {
        Self(
            self.becoming(kind).0
                | if square == self.from() { GATE_AT_ORIGIN } else { GATE_AT_TARGET },
        )
    }

    /// The kind that the move brings in from the hand, and its square.
    #[inline(always)]
    pub fn gate(self) -> Option<(Kind, Square)> {
        let square = match (self.kind(), self.0 & (GATE_AT_ORIGIN | GATE_AT_TARGET)) {
            (MoveKind::Plain | MoveKind::Castling, GATE_AT_ORIGIN) => self.from(),
            (MoveKind::Castling, GATE_AT_TARGET) => self.to(),
            _ => return None,
        };
        Some((Kind::new((self.0 >> NEW_KIND_SHIFT) as usize % Kind::LIMIT), square))
    }

    #[inline(always)]
    pub fn drop(kind: Kind, to: Square) -> Self {
        Self::new(MoveKind::Drop, Square::default(), to).becoming(kind)
    }

    /// A move that ends on `to`, and captures on `victim` along the way.
    pub fn side_capture(from: Square, victim: Square, to: Square) -> Self {
        Self(
            Self::new(MoveKind::SideCapture, from, to).0
                | (victim.index() as u64) << NEW_KIND_SHIFT,
        )
    }

    /// The square that a [`MoveKind::SideCapture`] clears.
    #[inline(always)]
    pub fn side_victim(self) -> Option<Square> {
        (self.kind() == MoveKind::SideCapture).then(|| self.third_square())
    }

    /// A move that ends on `to`, which may be `from`, and there meets the enemy on `target`.
    pub fn meeting(from: Square, to: Square, target: Square) -> Self {
        Self(Self::new(MoveKind::Meeting, from, to).0 | (target.index() as u64) << NEW_KIND_SHIFT)
    }

    /// The square of the enemy in a [`MoveKind::Meeting`].
    #[inline(always)]
    pub fn met(self) -> Option<Square> {
        (self.kind() == MoveKind::Meeting).then(|| self.third_square())
    }

    #[inline(always)]
    fn third_square(self) -> Square {
        Square::new((self.0 >> NEW_KIND_SHIFT & SQUARE_MASK) as usize)
    }

    /// The second decision of a turn that moves a piece and then places a wall.
    pub fn walling(square: Square) -> Self {
        Self::new(MoveKind::Wall, Square::default(), square)
    }

    /// The whole turn that this move of a piece makes with a wall after it.
    pub fn with_wall(self, square: Square) -> Self {
        Self(self.0 | (square.index() as u64 + 1) << WALL_SHIFT)
    }

    /// The square of the wall that the player places after moving a piece.
    #[inline(always)]
    pub fn wall(self) -> Option<Square> {
        (self.0 >> WALL_SHIFT).checked_sub(1).map(|index| Square::new(index as usize))
    }

    #[inline(always)]
    pub fn without_wall(self) -> Self {
        Self::from_bits(self.to_bits())
    }

    /// The steps by which a search goes through this move: itself, or a piece's move and then a wall.
    pub fn decisions(self) -> impl Iterator<Item = Self> {
        [self.without_wall()].into_iter().chain(self.wall().map(Self::walling))
    }

    /// One of the [`Move::decisions`], packed to keep in an atomic. The layout may change, so no file
    /// should store it.
    #[inline(always)]
    pub fn to_bits(self) -> u32 {
        self.0 as u32
    }

    /// The inverse of [`Move::to_bits`].
    #[inline(always)]
    pub fn from_bits(bits: u32) -> Self {
        Self(bits.into())
    }

    /// This move with its target replaced.
    #[inline(always)]
    pub(crate) fn aimed_at(self, to: Square) -> Self {
        Self(self.0 & !(SQUARE_MASK << TO_SHIFT) | (to.index() as u64) << TO_SHIFT)
    }

    /// The square that the piece leaves. Meaningless for a drop.
    #[inline(always)]
    pub fn from(self) -> Square {
        Square::new((self.0 & SQUARE_MASK) as usize)
    }

    #[inline(always)]
    pub fn to(self) -> Square {
        Square::new((self.0 >> TO_SHIFT & SQUARE_MASK) as usize)
    }

    #[inline(always)]
    pub fn kind(self) -> MoveKind {
        match self.to_bits() >> MOVE_KIND_SHIFT {
            0 => MoveKind::Plain,
            1 => MoveKind::Promotion,
            2 => MoveKind::Turn,
            3 => MoveKind::EnPassant,
            4 => MoveKind::Castling,
            5 => MoveKind::Drop,
            6 => MoveKind::Pass,
            7 => MoveKind::Wall,
            8 => MoveKind::SideCapture,
            _ => MoveKind::Meeting,
        }
    }

    /// A castling as SAN writes it.
    pub fn castling_name(self) -> &'static str {
        if self.to() > self.from() { "O-O" } else { "O-O-O" }
    }

    /// The kind that a promotion, a turn or a drop puts on the board.
    #[inline(always)]
    pub fn new_kind(self) -> Option<Kind> {
        matches!(self.kind(), MoveKind::Promotion | MoveKind::Turn | MoveKind::Drop)
            .then(|| Kind::new((self.0 >> NEW_KIND_SHIFT & 0xff) as usize))
    }
}

/// The bit of a stored [`MoveKind`] that says that the second square is a wall's.
const STORED_WALL: u8 = 0x80;

/// A move as files store it, which never changes. From the lowest byte up: the low bytes of the
/// origin and the target, the new piece's kind, the [`MoveKind`], and the squares' high bytes. The
/// last two bytes are one more than the square of a gate, a side capture, a meeting or a wall, or zero.
impl From<Move> for u64 {
    fn from(mv: Move) -> Self {
        let [[from, from_high], [to, to_high]] =
            [mv.from(), mv.to()].map(|square| (square.index() as u16).to_le_bytes());
        let (gated, gate) = mv.gate().unzip();
        let new_kind = mv.new_kind().or(gated).map_or(0, |kind| kind.index() as u8);
        let kind = mv.kind() as u8 | mv.wall().map_or(0, |_| STORED_WALL);
        let second = gate.or(mv.side_victim()).or(mv.met()).or(mv.wall());
        let [second, second_high] =
            second.map_or(0, |square| square.index() as u16 + 1).to_le_bytes();
        Self::from_le_bytes([from, to, new_kind, kind, from_high, to_high, second, second_high])
    }
}

impl TryFrom<u64> for Move {
    type Error = &'static str;

    fn try_from(stored: u64) -> Result<Self, Self::Error> {
        let [from, to, new_kind, kind, from_high, to_high, ..] =
            stored.to_le_bytes().map(u64::from);
        let [from, to] =
            [from | from_high << 8, to | to_high << 8].map(|square| square & SQUARE_MASK);
        let mv = Self(
            from | to << TO_SHIFT | new_kind << NEW_KIND_SHIFT | (kind % 16) << MOVE_KIND_SHIFT,
        );
        let second =
            (stored >> 48).checked_sub(1).map(|index| Square::new((index & SQUARE_MASK) as usize));
        let mv = match second {
            None => mv,
            Some(square) if kind & u64::from(STORED_WALL) != 0 => mv.with_wall(square),
            Some(square) if mv.side_victim().is_some() => {
                Self::side_capture(mv.from(), square, mv.to())
            }
            Some(square) if mv.met().is_some() => Self::meeting(mv.from(), mv.to(), square),
            Some(square) => mv.gating(Kind::new(new_kind as usize), square),
        };
        // Whatever was dropped on the way in makes the two differ.
        if u64::from(mv) == stored {
            Ok(mv)
        } else {
            Err("a move is of a kind that this Agoge does not know")
        }
    }
}
