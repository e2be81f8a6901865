//! Correction history: by how much this game's searches have disagreed with the net in like positions.

use agoge_engine::{Bitboard, Color, KindSet, Position, Rules};

use super::history::MoveKey;
use super::score::Score;

const INDEX_BITS: u32 = 14;
const TABLES: usize = 4;
/// An entry's units in a centipawn.
const GRAIN: i32 = 256;
/// The size to which an entry tends if the net always errs the same way: 64 centipawns.
const FULL: i32 = 64 * GRAIN;

/// The kinds that promote as pawns do. They move seldom, so many positions share their structure.
pub fn pawn_kinds<B: Bitboard>(rules: &Rules<B>) -> KindSet {
    let mut kinds = KindSet::default();
    let pawns = rules.all_pieces().filter(|&piece| rules.promotion_squares(piece).any());
    pawns.for_each(|pawn| kinds.insert(pawn.kind()));
    kinds
}

/// A position's index in each table: by its pawns, by the squares of each side's other pieces, and by
/// the two moves that led to it.
#[derive(Clone, Copy, Default)]
pub struct Likeness([u16; TABLES]);

impl Likeness {
    #[inline(always)]
    pub fn new<B: Bitboard>(
        position: &Position<B>,
        pawn_kinds: KindSet,
        [last, own]: [MoveKey; 2],
    ) -> Self {
        let pawns = position.holding(position.occupied(), pawn_kinds);
        let [white, black] = Color::BOTH.map(|side| position.own(side));
        let spread = |word: u64| (word ^ word >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let keys = [
            spread((white & pawns).fold()) ^ (black & pawns).fold(),
            (white & !pawns).fold(),
            (black & !pawns).fold(),
            u64::from(last.bits()) << 32 | u64::from(own.bits()),
        ];
        let side = position.side_to_move().index() as u16;
        Self(keys.map(|key| (spread(key) >> (64 - INDEX_BITS)) as u16 ^ side))
    }

    /// A hash of the pawns and the side to move.
    #[inline(always)]
    pub fn pawn_key(self) -> u32 {
        u32::from(self.0[0]).wrapping_mul(0x9e37_79b9)
    }
}

/// Hash tables with no check, since a collision only blurs an evaluation.
#[derive(Clone)]
pub struct CorrectionHistory(Box<[[i16; 1 << INDEX_BITS]; TABLES]>);

impl Default for CorrectionHistory {
    fn default() -> Self {
        Self(Box::new([[0; 1 << INDEX_BITS]; TABLES]))
    }
}

impl CorrectionHistory {
    /// What to add to the net's evaluation.
    #[inline(always)]
    pub fn of(&self, likeness: Likeness) -> Score {
        let entries = self.0.iter().zip(likeness.0);
        entries.map(|(table, index)| i32::from(table[usize::from(index)])).sum::<i32>() / GRAIN
    }

    /// Moves each table's entry by about this many centipawns, and by less as it nears its full size.
    pub fn shift(&mut self, likeness: Likeness, centipawns: f32) {
        let step = ((centipawns * GRAIN as f32) as i32).clamp(-FULL / 4, FULL / 4);
        for (table, index) in self.0.iter_mut().zip(likeness.0) {
            let entry = i32::from(table[usize::from(index)]);
            table[usize::from(index)] = (entry + step - entry * step.abs() / FULL) as i16;
        }
    }
}

#[cfg(test)]
mod tests {
    use agoge_engine::Payoff;

    use super::super::score;
    use super::*;

    #[test]
    fn a_steady_error_is_learned_and_shared_only_with_like_positions() {
        let (mut history, seen) = (CorrectionHistory::default(), Likeness([1, 2, 3, 4]));
        for _ in 0..500 {
            history.shift(seen, 0.05 * (-40 - history.of(seen)) as f32);
        }
        assert!((-40..=-36).contains(&history.of(seen)), "{}", history.of(seen));
        assert_eq!(history.of(Likeness([1, 9, 9, 9])), history.of(seen) / 4);
        assert_eq!(history.of(Likeness([4, 3, 2, 1])), 0);
    }

    #[test]
    fn no_corrected_evaluation_passes_for_a_result_that_is_all_but_certain() {
        let (mut history, seen) = (CorrectionHistory::default(), Likeness::default());
        (0..1000).for_each(|_| history.shift(seen, 1e9));
        assert_eq!(history.of(seen), 256);
        assert!(score::of_value(1.0) + history.of(seen) < score::of_likely(Payoff::Win));
    }
}
