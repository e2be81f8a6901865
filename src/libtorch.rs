//! All that the commands need of LibTorch. `libtorch_absent.rs` takes its place in a build without it.

use std::time::Duration;

use agoge_engine::with_rules;
use agoge_selfplay::crew::Plan;
use agoge_selfplay::net::residual::{Accelerator, Grid, Leaves, Weights};
use agoge_selfplay::run::{Experience, Run, RunLock};
use agoge_selfplay::settings::Settings;
use agoge_trainer::{Installation, Observer, Progress, TrainError};
use agoge_verdict::text::count;
use anyhow::Result;

use crate::commands::doctor::Finding;
use crate::failure::refuse;
use crate::options::DeviceChoice;
use crate::progress::{Meter, note};

#[derive(Clone, Copy)]
pub struct Device(agoge_trainer::Device);

pub fn require() -> Result<()> {
    Ok(())
}

impl Device {
    pub fn find(choice: DeviceChoice) -> Result<Self> {
        let cpu = agoge_trainer::Device::CPU;
        Ok(Self(match choice {
            DeviceChoice::Cpu => cpu,
            DeviceChoice::Auto => agoge_trainer::Device::cuda().unwrap_or(cpu),
            DeviceChoice::Cuda => match agoge_trainer::Device::cuda() {
                Ok(gpu) => gpu,
                Err(cause) => refuse!("--device cuda: {cause}"),
            },
        }))
    }

    pub fn is_cuda(self) -> bool {
        self.0.is_cuda()
    }

    /// `None` for the sparse net, which always plays on the processor.
    pub fn accelerator(self, settings: &Settings, threads: usize) -> Option<Accelerator> {
        settings
            .resnet()
            .map(|_| agoge_trainer::accelerator(self.0, settings.leaf_batch as usize, threads))
    }

    pub fn bare_rate(
        self,
        accelerator: &Accelerator,
        grid: Grid,
        weights: &Weights,
        leaf: &Leaves,
        time: Duration,
    ) -> Result<f64> {
        Ok(agoge_trainer::bare_rate(accelerator, self.0, grid, weights, leaf, time))
    }

    /// Gives the run's experience before and after.
    pub fn train(self, run: &Run, lock: &RunLock, plan: &Plan) -> Result<[Experience; 2]> {
        let mut meter = Meter::new("Training", Some(plan.budget));
        let trained = with_rules!(run.variant(), |rules| agoge_trainer::train(
            run, lock, rules, plan, self.0, &mut meter
        ));
        let progress = trained.map_err(|error| match error {
            TrainError::Run(cause) => anyhow::Error::from(cause),
            other => other.into(),
        })?;
        meter.clear();
        if run.inbox().has_had_workers() {
            let [busy, trained] =
                [progress.share_busy, progress.share_trained].map(|share| 100.0 * share);
            note(format_args!(
                "The trainer was busy {busy:.0}% of the time, and took {trained:.0}% of the steps that the games called for."
            ));
        }
        Ok([progress.before, progress.now])
    }
}

impl Observer for Meter {
    fn progress(&mut self, progress: &Progress) {
        self.update(progress.now.games - progress.before.games, |seconds| {
            let (steps, rate) =
                (count(progress.now.steps), progress.simulations as f64 / seconds / 1e3);
            let (value, policy) = (progress.value_loss, progress.policy_loss);
            format!("; {rate:.0}k simulations/s, step {steps}, loss {value:.3} + {policy:.3}")
        });
    }

    fn warn(&mut self, warning: &str) {
        Meter::warn(self, warning);
    }
}

/// Of LibTorch, and of its devices.
pub fn diagnose() -> [Finding; 2] {
    // The loader may have found another copy than the one that the build did.
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap_or_default();
    let loaded = maps
        .lines()
        .find_map(|line| Some(&line.strip_suffix("/libtorch_cpu.so")?[line.find('/')?..]));
    let place = loaded.or(Installation::built_against()).unwrap_or("an unknown place");
    let library = match Installation::try_out(agoge_trainer::Device::CPU) {
        Ok(()) => Finding::fine("libtorch", format!("works, from {place}")),
        Err(cause) => Finding::wrong(
            "libtorch",
            format!("fails, from {place}: {cause}"),
            "install Agoge again, with LIBTORCH unset",
        ),
    };
    let devices = match agoge_trainer::Device::cuda().map(Installation::try_out) {
        Ok(Ok(())) => Finding::fine("devices", "cpu, cuda"),
        Ok(Err(cause)) => Finding::wrong(
            "devices",
            format!("cpu; the GPU fails: {cause}"),
            "update the driver to one for CUDA 13, or pass --device cpu",
        ),
        Err(advice) => {
            Finding::fine("devices", "cpu").with_advice(format!("a GPU is optional, but {advice}"))
        }
    };
    [library, devices]
}
