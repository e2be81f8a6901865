//! From rules to a verdict: training, and then measuring.

use std::time::Instant;

use agoge_search::Budget;
use agoge_verdict::Verdict;
use anyhow::Result;

use crate::libtorch::Device;
use crate::train::{HeldRun, train};
use crate::{Job, report};

/// The share of the time that goes to training. The rest goes to measuring.
pub const TRAINING_SHARE: f64 = 0.7;

/// The budget for measuring after this many games of training.
pub fn measured_games(games: u64) -> Budget {
    Budget::Games((games / 20).clamp(40, 5000))
}

/// Trains a run and then measures it. A deadline covers both stages, and a number of games is that
/// of the training.
pub fn rate(held: &HeldRun, budget: Budget, device: Device, job: &Job) -> Result<Verdict> {
    let (training, measuring) = match budget {
        Budget::Games(games) => (budget, measured_games(games)),
        Budget::Until(deadline) => {
            let now = Instant::now();
            (
                Budget::Until(
                    now + deadline.saturating_duration_since(now).mul_f64(TRAINING_SHARE),
                ),
                budget,
            )
        }
    };
    job.observer.note(&train(held, training, device, job)?);
    report::report(&held.run, &held.lock, measuring, None, device, job)
}
