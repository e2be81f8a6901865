//! The counting rules of makruk and ASEAN chess: once the pawns are gone, mate must come in time.

use crate::language::{CountingRule, Slot};
use crate::{Bitboard, Color, Piece, Position, Rules};

/// A count under way, in plies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Count {
    pub limit: u16,
    pub plies: u16,
}

impl<B: Bitboard> Position<B> {
    /// Plies left before the counting rule draws the game, if a count is under way.
    pub fn count_left(&self) -> Option<u16> {
        self.count.map(|count| (count.limit + 1).saturating_sub(count.plies))
    }

    /// Called when a move has been made and the turn has passed.
    #[inline(never)]
    pub(crate) fn advance_count(
        &mut self,
        rules: &Rules<B>,
        rule: CountingRule,
        captured: Option<Piece>,
        promoted: bool,
    ) {
        if let Some(count) = &mut self.count {
            count.plies = count.plies.saturating_add(1);
        }
        let (waiting, mover) = (self.side, !self.side);
        let is_bare = |side| self.own(side).is_single();
        // Under makruk's rule a bare king starts counting from the number of pieces left.
        let head_start =
            if rule == CountingRule::Makruk { 2 * self.occupied().count() as u16 } else { 0 };
        let mut count = self.count;
        if rule == CountingRule::Makruk
            && captured.is_some_and(|piece| rules.info(piece).is_pawn)
            && is_bare(mover)
            && let Some(limit) = self.counting_limit(rules, rule, mover)
        {
            count = Some(Count { limit, plies: head_start - 1 });
        }
        if (count.is_none() || (captured.is_some() || promoted) && is_bare(waiting))
            && let Some(limit) = self.counting_limit(rules, rule, waiting)
        {
            count = Some(Count { limit, plies: if is_bare(waiting) { head_start } else { 0 } });
        }
        self.count = count;
    }

    /// The plies that `side` must survive, if it may count.
    fn counting_limit(&self, rules: &Rules<B>, rule: CountingRule, side: Color) -> Option<u16> {
        if self.pieces().any(|(_, piece)| rules.info(piece).is_pawn) {
            return None;
        }
        let hunters = |slot| self.holding(self.own(!side), rules.kinds_in(&[slot])).count();
        let first_match = |limits: &[(Slot, u32, u16)]| {
            limits.iter().find(|&&(slot, least, _)| hunters(slot) >= least).map(|limit| limit.2)
        };
        let moves = match (rule, self.own(side).count() <= 1) {
            (CountingRule::Makruk, _) if self.own(!side).is_single() => None,
            (CountingRule::Makruk, false) => Some(64),
            (CountingRule::Makruk, true) => first_match(&[
                (Slot::ROOK, 2, 8),
                (Slot::ROOK, 1, 16),
                (Slot::SILVER, 2, 22),
                (Slot::KNIGHT, 2, 32),
                (Slot::SILVER, 1, 44),
                (Slot::ANY, 0, 64),
            ]),
            (CountingRule::Asean, false) => None,
            (CountingRule::Asean, true) => {
                first_match(&[(Slot::ROOK, 1, 16), (Slot::SILVER, 1, 44), (Slot::KNIGHT, 1, 64)])
            }
        };
        moves.map(|moves| 2 * moves)
    }
}
