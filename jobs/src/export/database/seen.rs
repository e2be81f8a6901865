//! Tells repeats in constant memory.

use std::ops::Range;

/// About so many keys are remembered, in 16 MiB. Past that, a few repeats get through.
const REMEMBERED: usize = 1 << 21;
const IN_A_BUCKET: usize = 8;

/// The most recent of some well-mixed keys.
pub struct Seen(Vec<u64>);

impl Default for Seen {
    fn default() -> Self {
        Self(vec![u64::MAX; REMEMBERED])
    }
}

fn bucket_of(key: u64) -> Range<usize> {
    let first = key as usize % REMEMBERED / IN_A_BUCKET * IN_A_BUCKET;
    first..first + IN_A_BUCKET
}

impl Seen {
    pub fn has(&self, key: u64) -> bool {
        self.0[bucket_of(key)].contains(&key)
    }

    /// Says whether the key is new.
    pub fn insert(&mut self, key: u64) -> bool {
        let bucket = &mut self.0[bucket_of(key)];
        let is_new = !bucket.contains(&key);
        if is_new {
            bucket.rotate_right(1);
            bucket[0] = key;
        }
        is_new
    }
}
