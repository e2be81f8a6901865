//! The transposition table, which all threads share without locks.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use agoge_engine::Move;

use super::score::{self, Score};

/// The bits of a move that no legal one has.
const NO_MOVE: u32 = u32::MAX;
const GENERATIONS: u8 = 64;
const FEWEST_BUCKETS: usize = 1 << 9;

/// How a stored score relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// Only the evaluation is known.
    Unsearched,
    Lower,
    Upper,
    Exact,
}

/// What an earlier search of a position found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    pub best: Option<Move>,
    pub score: Score,
    pub bound: Bound,
    pub depth: i32,
    /// The net's own, since its correction changes.
    pub evaluation: Score,
}

impl Entry {
    /// Whether the true score is known to be at least `threshold`, or known to be under it, as the
    /// stored one is.
    pub fn settles(&self, threshold: Score) -> bool {
        let needed = if self.score >= threshold { Bound::Lower } else { Bound::Upper };
        self.bound == needed || self.bound == Bound::Exact
    }
}

/// Two words. The check is stored XORed with the data, so that a write torn by another thread reads
/// as a miss (Hyatt and Mann).
#[derive(Default)]
struct Slot {
    /// From the lowest bits up: the move, the score, the depth, the bound and the generation.
    data: AtomicU64,
    /// The evaluation, and above it the top 48 bits of the key.
    check: AtomicU64,
}

impl Slot {
    #[inline(always)]
    fn read(&self) -> (u64, u64) {
        let data = self.data.load(Relaxed);
        (data, self.check.load(Relaxed) ^ data)
    }
}

#[derive(Default)]
#[repr(align(32))]
struct Bucket([Slot; 2]);

#[derive(Default)]
pub struct Table {
    buckets: Vec<Bucket>,
    /// Counts searches, so that the entries of earlier ones are replaced first.
    generation: u8,
}

impl Table {
    /// Begins a search of about this many nodes. A table that is too small for it starts afresh, at a
    /// size within `max_bytes`.
    pub fn renew(&mut self, nodes: usize, max_bytes: usize) {
        let most = (max_bytes / size_of::<Bucket>()).max(FEWEST_BUCKETS);
        let wanted = nodes.clamp(FEWEST_BUCKETS, most).next_power_of_two().min(1 << most.ilog2());
        if wanted > self.buckets.len() {
            self.buckets = (0..wanted).map(|_| Bucket::default()).collect();
        }
        self.generation = (self.generation + 1) % GENERATIONS;
    }

    #[inline(always)]
    fn slots(&self, key: u64) -> &[Slot; 2] {
        &self.buckets[key as usize & (self.buckets.len() - 1)].0
    }

    /// Starts to fetch a position's bucket from memory, so that other work overlaps the wait.
    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        std::hint::black_box(self.slots(key)[0].data.load(Relaxed));
    }

    /// The entry of a position that is `ply` plies from the root.
    #[inline(always)]
    pub fn get(&self, key: u64, ply: usize) -> Option<Entry> {
        let mut words = self.slots(key).iter().map(Slot::read);
        let (data, check) = words.find(|&(_, check)| check >> 16 == key >> 16)?;
        Some(Entry {
            best: (data as u32 != NO_MOVE).then(|| Move::from_bits(data as u32)),
            score: score::shifted(((data >> 32) as i16).into(), -(ply as Score)),
            depth: ((data >> 48) as u8).into(),
            bound: [Bound::Unsearched, Bound::Lower, Bound::Upper, Bound::Exact]
                [(data >> 56) as usize % 4],
            evaluation: (check as i16).into(),
        })
    }

    /// Stores an entry, unless this search has already stored a much deeper one for the position.
    #[inline(always)]
    pub fn set(&self, key: u64, ply: usize, entry: Entry) {
        let worth = |data: u64| {
            let age = self.generation.wrapping_sub((data >> 58) as u8) % GENERATIONS;
            i32::from((data >> 48) as u8) - 4 * i32::from(age)
        };
        let slots = self.slots(key);
        let words = [slots[0].read(), slots[1].read()];
        let held = words.iter().position(|&(_, check)| check >> 16 == key >> 16);
        let old = held.map(|index| words[index].0);
        if entry.bound != Bound::Exact && old.is_some_and(|old| worth(old) > entry.depth + 3) {
            return;
        }
        let best = entry.best.map(Move::to_bits).or(old.map(|old| old as u32)).unwrap_or(NO_MOVE);
        let data = u64::from(best)
            | u64::from(score::shifted(entry.score, ply as Score) as u16) << 32
            | u64::from(entry.depth as u8) << 48
            | (entry.bound as u64) << 56
            | u64::from(self.generation) << 58;
        let slot = &slots[held.unwrap_or(usize::from(worth(words[1].0) < worth(words[0].0)))];
        slot.data.store(data, Relaxed);
        slot.check.store((key & !0xffff | u64::from(entry.evaluation as u16)) ^ data, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use agoge_engine::Payoff;

    use super::*;

    #[test]
    fn a_proved_end_is_as_far_from_its_position_wherever_that_is_met() {
        let (mut table, key) = (Table::default(), 0x1234_5678_9abc_def0);
        table.renew(0, 0);
        let lost_at = |ply| Entry {
            best: None,
            score: score::of_ending(Payoff::Loss, ply),
            bound: Bound::Upper,
            depth: 7,
            evaluation: -321,
        };
        table.set(key, 4, lost_at(10));
        assert_eq!(table.get(key, 1), Some(lost_at(7)));
        assert_eq!(table.get(key ^ 1 << 40, 1), None);
    }
}
