//! Moves. The bit layout is stored in game files, so it is fixed.

use serde::{Deserialize, Serialize};

use crate::{Kind, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveKind {
    Plain = 0,
    /// A pawn becomes a piece of the player's choice.
    Promotion = 1,
    /// A piece is turned over, to its promoted form or back.
    Turn = 2,
    EnPassant = 3,
    /// From the king's square to its partner's.
    Castling = 4,
    Drop = 5,
    Pass = 6,
}

/// Bits 0-7: from. 8-15: to. 16-23: the new piece's kind, if there is one. 24-26: [`MoveKind`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Move(u32);

impl Move {
    #[inline(always)]
    pub fn new(kind: MoveKind, from: Square, to: Square) -> Self {
        Self(from.index() as u32 | (to.index() as u32) << 8 | (kind as u32) << 24)
    }

    /// This move, ending with a piece of the given kind on the target square.
    #[inline(always)]
    pub fn becoming(self, kind: Kind) -> Self {
        Self(self.0 | (kind.index() as u32) << 16)
    }

    #[inline(always)]
    pub fn drop(kind: Kind, to: Square) -> Self {
        Self::new(MoveKind::Drop, Square::default(), to).becoming(kind)
    }

    #[inline(always)]
    pub fn to_bits(self) -> u32 {
        self.0
    }

    #[inline(always)]
    pub fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// This move with its target replaced.
    #[inline(always)]
    pub(crate) fn aimed_at(self, to: Square) -> Self {
        Self(self.0 & !0xff00 | (to.index() as u32) << 8)
    }

    /// Meaningless for a drop.
    #[inline(always)]
    pub fn from(self) -> Square {
        Square::new(self.0 as usize & 0xff)
    }

    #[inline(always)]
    pub fn to(self) -> Square {
        Square::new(self.0 as usize >> 8 & 0xff)
    }

    #[inline(always)]
    pub fn kind(self) -> MoveKind {
        match self.0 >> 24 {
            0 => MoveKind::Plain,
            1 => MoveKind::Promotion,
            2 => MoveKind::Turn,
            3 => MoveKind::EnPassant,
            4 => MoveKind::Castling,
            5 => MoveKind::Drop,
            _ => MoveKind::Pass,
        }
    }

    /// The kind that a promotion, a turn or a drop puts on the board.
    #[inline(always)]
    pub fn new_kind(self) -> Option<Kind> {
        matches!(self.kind(), MoveKind::Promotion | MoveKind::Turn | MoveKind::Drop)
            .then(|| Kind::new(self.0 as usize >> 16 & 0xff))
    }
}
