//! Moves, each packed into 32 bits.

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
}

const SQUARE_BITS: u32 = 9;
const SQUARE_MASK: u32 = (1 << SQUARE_BITS) - 1;
const TO_SHIFT: u32 = SQUARE_BITS;
const NEW_KIND_SHIFT: u32 = TO_SHIFT + SQUARE_BITS;
const MOVE_KIND_SHIFT: u32 = NEW_KIND_SHIFT + u8::BITS;
/// The top bits of the new piece's byte, which say that the piece is gated in, and where.
const GATE_AT_ORIGIN: u32 = 0x40 << NEW_KIND_SHIFT;
const GATE_AT_TARGET: u32 = 0x80 << NEW_KIND_SHIFT;

/// A move of any [`MoveKind`]. It does not record the piece that moves or the one that is taken.
///
/// From the lowest bits up, it packs the origin, the target, the new piece's [`Kind`] if there is
/// one, and the [`MoveKind`]. Moves sort by those fields, the last one first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "u64", try_from = "u64")]
pub struct Move(u32);

impl Move {
    #[inline(always)]
    pub fn new(kind: MoveKind, from: Square, to: Square) -> Self {
        let (from, to) = (from.index() as u32, to.index() as u32);
        Self(from | to << TO_SHIFT | (kind as u32) << MOVE_KIND_SHIFT)
    }

    /// This move, ending with a piece of the given kind on the target square.
    #[inline(always)]
    pub fn becoming(self, kind: Kind) -> Self {
        Self(self.0 | (kind.index() as u32) << NEW_KIND_SHIFT)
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

    /// The packed move, to keep in an atomic. The layout may change, so no file should store it.
    #[inline(always)]
    pub fn to_bits(self) -> u32 {
        self.0
    }

    /// The inverse of [`Move::to_bits`].
    #[inline(always)]
    pub fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// This move with its target replaced.
    #[inline(always)]
    pub(crate) fn aimed_at(self, to: Square) -> Self {
        Self(self.0 & !(SQUARE_MASK << TO_SHIFT) | (to.index() as u32) << TO_SHIFT)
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
        match self.0 >> MOVE_KIND_SHIFT {
            0 => MoveKind::Plain,
            1 => MoveKind::Promotion,
            2 => MoveKind::Turn,
            3 => MoveKind::EnPassant,
            4 => MoveKind::Castling,
            5 => MoveKind::Drop,
            _ => MoveKind::Pass,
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

/// A move as files store it, which never changes. From the lowest byte up: the low bytes of the
/// origin and the target, the new piece's kind, the [`MoveKind`], and the squares' high bytes. The
/// last two bytes are one more than a gate's square, or zero.
impl From<Move> for u64 {
    fn from(mv: Move) -> Self {
        let [[from, from_high], [to, to_high]] =
            [mv.from(), mv.to()].map(|square| (square.index() as u16).to_le_bytes());
        let (gated, gate) = mv.gate().unzip();
        let new_kind = mv.new_kind().or(gated).map_or(0, |kind| kind.index() as u8);
        let [gate, gate_high] = gate.map_or(0, |square| square.index() as u16 + 1).to_le_bytes();
        Self::from_le_bytes([
            from,
            to,
            new_kind,
            mv.kind() as u8,
            from_high,
            to_high,
            gate,
            gate_high,
        ])
    }
}

impl TryFrom<u64> for Move {
    type Error = &'static str;

    fn try_from(stored: u64) -> Result<Self, Self::Error> {
        let [from, to, new_kind, kind, from_high, to_high, ..] =
            stored.to_le_bytes().map(u32::from);
        let [from, to] =
            [from | from_high << 8, to | to_high << 8].map(|square| square & SQUARE_MASK);
        let mv = Self(
            from | to << TO_SHIFT | new_kind << NEW_KIND_SHIFT | (kind % 8) << MOVE_KIND_SHIFT,
        );
        let gate = (stored >> 48).checked_sub(1).map(|index| Square::new(index as usize));
        let mv = gate.map_or(mv, |square| mv.gating(Kind::new(new_kind as usize), square));
        // Whatever was dropped on the way in makes the two differ.
        if u64::from(mv) == stored {
            Ok(mv)
        } else {
            Err("a move is of a kind that this Agoge does not know")
        }
    }
}
