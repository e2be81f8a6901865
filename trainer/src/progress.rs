//! What training tells its caller as it goes.

use agoge_store::Experience;

/// The trainer is the bottleneck when it has forgone this share of the steps that were due.
const BOTTLENECK_SHARE: f64 = 0.1;

/// How far one stretch of training has got.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub before: Experience,
    pub now: Experience,
    /// In this stretch, and in this process.
    pub simulations: u64,
    /// Of the steps that this stretch's games called for.
    pub share_trained: f64,
    /// Of the stretch's time, on the thread that trains.
    pub share_busy: f64,
    pub value_loss: f32,
    pub policy_loss: f32,
}

impl Progress {
    pub fn is_bottleneck(&self) -> bool {
        self.share_trained < 1.0 - BOTTLENECK_SHARE
    }
}

/// Hears from the training thread.
pub trait Observer {
    /// Called very often.
    fn progress(&mut self, progress: &Progress);
    fn warn(&mut self, warning: &str);
}
