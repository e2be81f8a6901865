//! In the fog, where nothing forbids it: which moves leave the last king to be taken.

use super::guard::KingGuard;
use crate::rules::Role;
use crate::{Bitboard, Move, MoveKind, Position, Rules};

impl<B: Bitboard> Position<B> {
    /// Calls `fatal` with the index of each such move.
    #[inline]
    pub fn fatal_moves(&self, rules: &Rules<B>, moves: &[Move], mut fatal: impl FnMut(usize)) {
        let (us, royals) = (self.side, self.royals(self.side));
        if !royals.is_single() {
            return;
        }
        let guard = KingGuard::new(self, rules, royals.first());
        let masks_tell =
            self.with_role(!us, Role::Irregular).is_empty() && !rules.def.blast_on_capture;
        for (index, &mv) in moves.iter().enumerate() {
            let is_fatal =
                if masks_tell && mv.kind() == MoveKind::Plain && !self.royals(!us).has(mv.to()) {
                    guard.bound().has(mv.from())
                        && guard.safe(self, rules, mv.from(), B::of(mv.to())).is_empty()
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

    /// Whether a move that is legal in a position that looks the same can be made in this one.
    /// Only castling can cross a square that the mover does not see.
    #[inline(always)]
    pub fn admits(&self, rules: &Rules<B>, mv: Move) -> bool {
        mv.kind() != MoveKind::Castling || self.may_castle(rules, mv)
    }
}
