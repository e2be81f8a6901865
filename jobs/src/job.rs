//! What every job is given by its caller.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use agoge_engine::Outcome;
use agoge_search::{Budget, Stop};
use anyhow::Result;

/// Hears how a job is going, from any of its threads.
pub trait Observer: Sync {
    /// A stage such as "Training" begins. It has no budget if nobody knows when it will end.
    fn begin(&self, _stage: &'static str, _budget: Option<Budget>) {}

    /// Reports the games that the stage has played. This is called very often, so the rest of the
    /// progress line is made only on demand: `detail` makes it from the seconds that the stage has
    /// taken.
    fn advance(&self, _games: u64, _detail: &dyn Fn(f64) -> String) {}

    /// Reports how a training game, or one of a verdict's main games, has ended.
    fn outcome(&self, _outcome: Outcome) {}

    /// The stage is over, whether or not it succeeded.
    fn end(&self) {}

    /// Reports something that the user may like to know.
    fn note(&self, _text: &str) {}

    /// Reports a problem that does not stop the job.
    fn warn(&self, _text: &str) {}
}

/// An observer that ignores everything.
pub struct Silent;

impl Observer for Silent {}

/// The threads, seed and stop signal of one job, and the observer that it reports to.
#[derive(Clone)]
pub struct Job<'a> {
    pub threads: usize,
    /// Fixes the job's random choices.
    pub seed: u64,
    /// Once this is requested, the job saves what it can and returns [`Interrupted`](crate::Interrupted).
    pub stop: Stop,
    pub observer: &'a dyn Observer,
}

impl<'a> Job<'a> {
    /// Begins a stage, which ends when it is dropped.
    pub(crate) fn stage(&self, name: &'static str, budget: Option<Budget>) -> Stage<'a> {
        self.observer.begin(name, budget);
        Stage { observer: self.observer, games: AtomicU64::new(0) }
    }

    /// Runs `work` on a pool of this job's own, which any parallel games inside it then use.
    pub(crate) fn in_pool<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        rayon::ThreadPoolBuilder::new().num_threads(self.threads).build()?.install(work)
    }
}

/// The core-seconds that these threads have left.
pub(crate) fn core_seconds_until(deadline: Instant, threads: usize) -> f64 {
    deadline.saturating_duration_since(Instant::now()).as_secs_f64() * threads as f64
}

/// A stage of a job that is under way.
pub(crate) struct Stage<'a> {
    observer: &'a dyn Observer,
    games: AtomicU64,
}

impl Stage<'_> {
    /// Counts one more game, from any thread. `detail` ends the progress line.
    pub fn count_game(&self, detail: impl Fn() -> String) {
        self.observer.advance(1 + self.games.fetch_add(1, Ordering::Relaxed), &|_| detail());
    }

    pub fn games(&self) -> u64 {
        self.games.load(Ordering::Relaxed)
    }
}

impl Drop for Stage<'_> {
    fn drop(&mut self) {
        self.observer.end();
    }
}
