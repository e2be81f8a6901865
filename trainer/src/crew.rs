//! The threads that share one training step.

use rayon::{ThreadPool, ThreadPoolBuilder};

/// The leading thread, and as many helpers as the present step has been given.
pub struct Crew {
    helpers: Option<ThreadPool>,
    size: usize,
}

impl Crew {
    /// A crew of one that can grow to `most` threads, or stays one if they cannot be started.
    pub fn new(most: usize) -> Self {
        let pool = ThreadPoolBuilder::new()
            .num_threads(most.saturating_sub(1))
            .start_handler(|_| tch::set_num_threads(1));
        Self { helpers: (most > 1).then(|| pool.build().ok()).flatten(), size: 1 }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// Takes the size nearest to `wanted` that there are threads for.
    pub fn resize(&mut self, wanted: usize) {
        self.size =
            wanted.clamp(1, 1 + self.helpers.as_ref().map_or(0, ThreadPool::current_num_threads));
    }

    /// Works on all the shares at once, the first on this thread. The results are in their order.
    pub fn map<T: Send, R: Send>(&self, shares: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
        let Some(helpers) = self.helpers.as_ref().filter(|_| shares.len() > 1) else {
            return shares.into_iter().map(work).collect();
        };
        let (mut results, work) = (Vec::from_iter(shares.iter().map(|_| None)), &work);
        helpers.in_place_scope(|scope| {
            for (nth, (share, result)) in shares.into_iter().zip(&mut results).enumerate().rev() {
                match nth {
                    0 => *result = Some(work(share)),
                    _ => scope.spawn(move |_| *result = Some(work(share))),
                }
            }
        });
        results.into_iter().flatten().collect()
    }
}
