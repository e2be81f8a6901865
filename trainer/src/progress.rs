//! What training tells its caller as it goes.

use agoge_engine::Outcome;
use agoge_store::Experience;

/// The trainer is the bottleneck when it has skipped more than this share of the steps that were
/// due.
const BOTTLENECK_SHARE: f64 = 0.1;

/// How far one call of [`train`](crate::train) has got.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// The run's totals when the call began.
    pub before: Experience,
    pub now: Experience,
    /// The search simulations of this call, not counting those of remote workers.
    pub simulations: u64,
    /// The share of the steps called for by the new games that were not skipped for lack of time.
    pub share_trained: f64,
    /// The share of the elapsed time that the training thread spent on steps and on taking games
    /// in.
    pub share_busy: f64,
    pub value_loss: f32,
    pub policy_loss: f32,
}

impl Progress {
    pub fn is_bottleneck(&self) -> bool {
        self.share_trained < 1.0 - BOTTLENECK_SHARE
    }
}

/// Receives progress and warnings from the training thread.
pub trait Observer {
    /// Called on every turn of the training loop, so it must be quick.
    fn progress(&mut self, progress: &Progress);
    /// Called for each game that this process has played, unless it began from a thinned array.
    fn outcome(&mut self, _outcome: Outcome) {}
    fn warn(&mut self, warning: &str);
}
