//! Finds the moves that leave a side's last king open to capture, which the fog allows.

use super::masks::KingMasks;
use crate::rules::PieceClass;
use crate::{Bitboard, Move, MoveKind, Position, Rules};

impl<B: Bitboard> Position<B> {
    /// Calls `fatal` with the index of each of `moves` after which the enemy could capture the
    /// mover's last king. A side with several kings has no such move.
    #[inline]
    pub fn fatal_moves(&self, rules: &Rules<B>, moves: &[Move], mut fatal: impl FnMut(usize)) {
        let (us, royals) = (self.side, self.royals(self.side));
        if !royals.is_single() {
            return;
        }
        let masks = KingMasks::new(self, rules, royals.first());
        let masks_suffice =
            self.of_class(!us, PieceClass::Irregular).is_empty() && !rules.def.blast_on_capture;
        for (index, &mv) in moves.iter().enumerate() {
            let is_fatal = if masks_suffice
                && mv.kind() == MoveKind::Plain
                && !self.royals(!us).has(mv.to())
            {
                masks.restricted().has(mv.from())
                    && masks.safe(self, rules, mv.from(), B::of(mv.to())).is_empty()
            } else {
                self.admits(rules, mv) && self.after(rules, mv).can_take_last_king(rules)
            };
            if is_fatal {
                fatal(index);
            }
        }
    }

    fn can_take_last_king(&self, rules: &Rules<B>) -> bool {
        let king = self.royals(!self.side);
        king.is_single()
            && self.is_attacked(rules, king.first(), self.side)
            && !self.is_decided(rules)
    }

    /// Whether a move can be made here, given that it is legal in a position that looks the same to
    /// the mover. Only castling can fail, since it alone can cross a square that the mover does not
    /// see.
    #[inline(always)]
    pub fn admits(&self, rules: &Rules<B>, mv: Move) -> bool {
        mv.kind() != MoveKind::Castling || self.may_castle(rules, mv)
    }
}
