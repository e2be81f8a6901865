//! The squares that a side sees.

use crate::definition::Sight;
use crate::{Bitboard, Color, Position, Rules, Square};

impl<B: Bitboard> Position<B> {
    /// The squares that a side sees. Without a fog, that is the whole board.
    #[inline]
    pub fn sight(&self, rules: &Rules<B>, side: Color) -> B {
        let Some(rule) = rules.def.sight else { return rules.squares };
        let mut sight = self.own(side);
        for from in self.own(side).squares() {
            sight |= self.sight_from(rules, rule, from);
        }
        let targets = self.en_passant_targets(rules, side);
        if targets.any() { sight | targets | B::of(self.en_passant_victim) } else { sight }
    }

    /// The squares that the piece on `from` sees, apart from its own and those of en passant.
    #[inline(always)]
    pub(crate) fn sight_from(&self, rules: &Rules<B>, rule: Sight, from: Square) -> B {
        let (quiet, attacks) = self.scope(rules, self.piece(from), from);
        match rule {
            Sight::Fog => rules.lines.neighbours(from) | quiet | attacks,
            Sight::Dark => quiet & !self.occupied() | attacks & self.occupied(),
        }
    }

    /// The squares on which a side can capture en passant right now.
    #[inline(always)]
    pub(super) fn en_passant_targets(&self, rules: &Rules<B>, side: Color) -> B {
        if self.en_passant.is_empty() || side != self.side {
            return B::EMPTY;
        }
        let targets = self.own(side).squares().map(|from| self.en_passant_from(rules, from));
        targets.fold(B::EMPTY, |all, targets| all | targets)
    }
}
