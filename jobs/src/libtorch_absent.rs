//! What `libtorch.rs` offers, in a build without the `trainer` feature.

use std::time::Duration;

use agoge_net::residual::{Accelerator, Grid, Leaves, Weights};
use agoge_selfplay::Plan;
use agoge_store::settings::Settings;
use agoge_store::{Experience, Run, RunLock};
use anyhow::Result;

use crate::{Diagnosis, Job, refuse};

const ADVICE: &str = "`scripts/install` builds one with it";

/// The processor, which is the only device of this build.
#[derive(Clone, Copy)]
pub struct Device;

fn absent<T>() -> Result<T> {
    refuse!("this needs LibTorch, and this Agoge was built without the trainer: {ADVICE}")
}

/// Fails in a build without LibTorch.
pub fn require() -> Result<()> {
    absent()
}

impl Device {
    pub const CPU: Self = Self;

    pub fn cuda() -> Result<Self> {
        absent()
    }

    pub fn is_cuda(self) -> bool {
        false
    }

    pub fn accelerator(self, _: &Settings, _: usize) -> Option<Accelerator> {
        None
    }

    pub fn bare_rate(
        self,
        _: &Accelerator,
        _: Grid,
        _: &Weights,
        _: &Leaves,
        _: Duration,
    ) -> Result<f64> {
        absent()
    }

    pub(crate) fn train(self, _: &Run, _: &RunLock, _: &Plan, _: &Job) -> Result<[Experience; 2]> {
        absent()
    }
}

pub fn diagnose() -> [Diagnosis; 2] {
    let advice = format!("this build does all but train: {ADVICE}");
    [
        Diagnosis::fine("libtorch", "not linked").with_advice(advice),
        Diagnosis::fine("devices", "cpu"),
    ]
}
