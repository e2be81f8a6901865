//! Detects repeats in constant memory.

use std::ops::Range;

/// The number of keys that are remembered, in 16 MiB. Past that, a few repeats get through.
const REMEMBERED: usize = 1 << 21;
const IN_A_BUCKET: usize = 8;

/// A set of hashes, in which a full bucket forgets its oldest.
pub struct RecentKeys(Vec<u64>);

impl Default for RecentKeys {
    fn default() -> Self {
        Self(vec![u64::MAX; REMEMBERED])
    }
}

fn bucket_of(key: u64) -> Range<usize> {
    let first = key as usize % REMEMBERED / IN_A_BUCKET * IN_A_BUCKET;
    first..first + IN_A_BUCKET
}

impl RecentKeys {
    pub fn has(&self, key: u64) -> bool {
        self.0[bucket_of(key)].contains(&key)
    }

    /// Adds a key, and says whether it was new.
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
