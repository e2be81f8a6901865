//! The counting rules of makruk, Cambodian chess and ASEAN chess: once the pawns are gone, mate must come in time.

use crate::definition::{CountingRule, Slot};
use crate::{Bitboard, Color, Piece, Position, Rules};

/// A count under way. The game is drawn when `plies` exceeds `limit`, which is in plies too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Count {
    pub limit: u16,
    pub plies: u16,
}

/// The moves allowed for mating a bare king, to a side with `at_least` this many of a piece.
/// In a list of limits, the first that applies counts.
struct BareKingLimit {
    piece: Slot,
    at_least: u32,
    moves: u16,
}

const MAKRUK_LIMITS: [BareKingLimit; 6] = [
    BareKingLimit { piece: Slot::ROOK, at_least: 2, moves: 8 },
    BareKingLimit { piece: Slot::ROOK, at_least: 1, moves: 16 },
    BareKingLimit { piece: Slot::SILVER, at_least: 2, moves: 22 },
    BareKingLimit { piece: Slot::KNIGHT, at_least: 2, moves: 32 },
    BareKingLimit { piece: Slot::SILVER, at_least: 1, moves: 44 },
    BareKingLimit { piece: Slot::ANY, at_least: 0, moves: 64 },
];

const ASEAN_LIMITS: [BareKingLimit; 3] = [
    BareKingLimit { piece: Slot::ROOK, at_least: 1, moves: 16 },
    BareKingLimit { piece: Slot::SILVER, at_least: 1, moves: 44 },
    BareKingLimit { piece: Slot::KNIGHT, at_least: 1, moves: 64 },
];

impl<B: Bitboard> Position<B> {
    /// Plies left before the counting rule draws the game, if a count is under way.
    pub fn count_left(&self) -> Option<u16> {
        self.count.map(|count| (count.limit + 1).saturating_sub(count.plies))
    }

    /// Advances the count by a ply, and starts or restarts it if the rule says so. To be called
    /// once the move has been made, and before the turn passes.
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
        let (mover, waiting) = (self.side, !self.side);
        let is_bare = |side| self.own(side).is_single();
        // Except under ASEAN's rule, a bare king starts counting from the number of pieces left.
        let head_start =
            if rule != CountingRule::Asean { 2 * self.occupied().count() as u16 } else { 0 };
        let mut count = self.count;
        if rule != CountingRule::Asean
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

    /// The number of plies that `side` must survive for a draw, or `None` if it may not count.
    fn counting_limit(&self, rules: &Rules<B>, rule: CountingRule, side: Color) -> Option<u16> {
        let (pieces, has_pawns) =
            (self.own(side).count(), self.pieces().any(|(_, piece)| rules.info(piece).is_pawn));
        if has_pawns && (rule != CountingRule::Cambodian || pieces <= 1) {
            return None;
        }
        let attackers = |slot| self.holding(self.own(!side), rules.kinds_in(&[slot])).count();
        let first_match = |limits: &[BareKingLimit]| {
            limits
                .iter()
                .find(|limit| attackers(limit.piece) >= limit.at_least)
                .map(|limit| limit.moves)
        };
        let moves = match (rule, pieces <= 1) {
            (CountingRule::Makruk | CountingRule::Cambodian, _) if self.own(!side).is_single() => {
                None
            }
            (CountingRule::Cambodian, false) => (pieces <= 3).then_some(63),
            (CountingRule::Cambodian, true) => first_match(&MAKRUK_LIMITS).map(|moves| moves - 1),
            (CountingRule::Makruk, false) => Some(64),
            (CountingRule::Makruk, true) => first_match(&MAKRUK_LIMITS),
            (CountingRule::Asean, false) => None,
            (CountingRule::Asean, true) => first_match(&ASEAN_LIMITS),
        };
        moves.map(|moves| 2 * moves)
    }
}
