//! The transposition table: a position's visits and value, shared by all the paths that lead to it.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// The table's largest size, which takes 32 MiB.
const MAX_ENTRIES: usize = 4 << 20;
const VALUE_SCALE: f32 = i16::MAX as f32;

/// A lock-free hash table. An entry packs half of the key, the visits and the value into one atomic
/// word.
#[derive(Default)]
pub struct Transpositions {
    entries: Vec<AtomicU64>,
    /// Mixed into the stored half of each key, so that changing it invalidates every entry.
    salt: u64,
}

impl Transpositions {
    /// Sizes the table for a new search and invalidates every entry, since values depend on the
    /// repetitions that the game so far makes possible.
    pub fn renew(&mut self, simulations: usize, root_key: u64) {
        let size = (2 * simulations).next_power_of_two().clamp(1 << 9, MAX_ENTRIES);
        if size > self.entries.len() {
            self.entries.resize_with(size, AtomicU64::default);
        }
        self.salt =
            (self.salt ^ root_key).wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(1 << 32);
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }

    #[inline(always)]
    fn entry(&self, key: u64) -> (&AtomicU64, u64) {
        (&self.entries[key as usize & (self.entries.len() - 1)], (key ^ self.salt) >> 32)
    }

    /// A position's visits and value. The visits are 0 if it is not in the table.
    #[inline(always)]
    pub fn get(&self, key: u64) -> (u32, f32) {
        let (entry, check) = self.entry(key);
        let bits = entry.load(Relaxed);
        let visits = if bits >> 32 == check { (bits >> 16) as u16 } else { 0 };
        (visits.into(), f32::from(bits as i16) / VALUE_SCALE)
    }

    #[inline(always)]
    pub fn set(&self, key: u64, visits: u32, value: f32) {
        let (entry, check) = self.entry(key);
        let (visits, value) = (visits.min(u16::MAX.into()), (value * VALUE_SCALE) as i16 as u16);
        entry.store(check << 32 | u64::from(visits) << 16 | u64::from(value), Relaxed);
    }
}
