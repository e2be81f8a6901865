//! What `libtorch.rs` offers, in a build without the `trainer` feature.

use std::time::Duration;

use agoge_selfplay::crew::Plan;
use agoge_selfplay::net::residual::{Accelerator, Grid, Leaves, Weights};
use agoge_selfplay::run::{Experience, Run, RunLock};
use agoge_selfplay::settings::Settings;
use anyhow::Result;

use crate::commands::doctor::Finding;
use crate::failure::refuse;
use crate::options::DeviceChoice;

const ADVICE: &str = "`scripts/install` builds one with it";

#[derive(Clone, Copy)]
pub struct Device;

fn absent<T>() -> Result<T> {
    refuse!("this needs LibTorch, and this Agoge was built without the trainer: {ADVICE}")
}

pub fn require() -> Result<()> {
    absent()
}

impl Device {
    pub fn find(choice: DeviceChoice) -> Result<Self> {
        if choice == DeviceChoice::Cuda { absent() } else { Ok(Self) }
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

    pub fn train(self, _: &Run, _: &RunLock, _: &Plan) -> Result<[Experience; 2]> {
        absent()
    }
}

pub fn diagnose() -> [Finding; 2] {
    let advice = format!("this build does all but train: {ADVICE}");
    [Finding::fine("libtorch", "not linked").with_advice(advice), Finding::fine("devices", "cpu")]
}
