//! All that the jobs need of LibTorch. `libtorch_absent.rs` takes its place in a build without it.

use std::time::Duration;

use agoge_engine::with_rules;
use agoge_net::residual::{Accelerator, Grid, Leaves, Weights};
use agoge_selfplay::Plan;
use agoge_store::settings::Settings;
use agoge_store::{Experience, Run, RunLock};
use agoge_trainer::{Installation, Progress, TrainError};
use agoge_verdict::text::count;
use anyhow::Result;

use crate::{Diagnosis, Job, Observer, refuse};

/// Where LibTorch computes.
#[derive(Clone, Copy)]
pub struct Device(agoge_trainer::Device);

/// Fails in a build without LibTorch.
pub fn require() -> Result<()> {
    Ok(())
}

impl Device {
    pub const CPU: Self = Self(agoge_trainer::Device::CPU);

    /// The first GPU, or a refusal that says why there is none.
    pub fn cuda() -> Result<Self> {
        match agoge_trainer::Device::cuda() {
            Ok(gpu) => Ok(Self(gpu)),
            Err(cause) => refuse!("--device cuda: {cause}"),
        }
    }

    pub fn is_cuda(self) -> bool {
        self.0.is_cuda()
    }

    /// The means to run a residual net in batches on this device. Gives `None` for the sparse net,
    /// which always plays on the CPU.
    pub fn accelerator(self, settings: &Settings, threads: usize) -> Option<Accelerator> {
        settings
            .resnet()
            .map(|_| agoge_trainer::accelerator(self.0, settings.leaf_batch as usize, threads))
    }

    /// The positions that a residual net evaluates a second on this device, with no search around
    /// it.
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

    /// Trains a run, and gives its experience before and after.
    pub(crate) fn train(
        self,
        run: &Run,
        lock: &RunLock,
        plan: &Plan,
        job: &Job,
    ) -> Result<[Experience; 2]> {
        let stage = job.stage("Training", Some(plan.budget));
        let trained = with_rules!(run.variant(), |rules| agoge_trainer::train(
            run,
            lock,
            rules,
            plan,
            self.0,
            &mut Relay(job.observer)
        ));
        let progress = trained.map_err(|error| match error {
            TrainError::Run(cause) => anyhow::Error::from(cause),
            other => other.into(),
        })?;
        drop(stage);
        if run.inbox().has_had_workers() {
            let [busy, trained] =
                [progress.share_busy, progress.share_trained].map(|share| 100.0 * share);
            job.observer.note(&format!(
                "The trainer was busy {busy:.0}% of the time, and took {trained:.0}% of the steps that the games called for."
            ));
        }
        Ok([progress.before, progress.now])
    }
}

/// Passes the trainer's progress on to a job's observer.
struct Relay<'a>(&'a dyn Observer);

impl agoge_trainer::Observer for Relay<'_> {
    fn progress(&mut self, progress: &Progress) {
        self.0.advance(progress.now.games - progress.before.games, &|seconds| {
            let (steps, rate) =
                (count(progress.now.steps), progress.simulations as f64 / seconds / 1e3);
            let (value, policy) = (progress.value_loss, progress.policy_loss);
            format!("; {rate:.0}k simulations/s, step {steps}, loss {value:.3} + {policy:.3}")
        });
    }

    fn warn(&mut self, warning: &str) {
        self.0.warn(warning);
    }
}

/// The state of LibTorch, and that of its devices.
pub fn diagnose() -> [Diagnosis; 2] {
    // The loader may have found another copy than the one that the build did.
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap_or_default();
    let loaded = maps
        .lines()
        .find_map(|line| Some(&line.strip_suffix("/libtorch_cpu.so")?[line.find('/')?..]));
    let place = loaded.or(Installation::built_against()).unwrap_or("an unknown place");
    let library = match Installation::try_out(agoge_trainer::Device::CPU) {
        Ok(()) => Diagnosis::fine("libtorch", format!("works, from {place}")),
        Err(cause) => Diagnosis::wrong(
            "libtorch",
            format!("fails, from {place}: {cause}"),
            "install Agoge again, with LIBTORCH unset",
        ),
    };
    let devices = match agoge_trainer::Device::cuda().map(Installation::try_out) {
        Ok(Ok(())) => Diagnosis::fine("devices", "cpu, cuda"),
        Ok(Err(cause)) => Diagnosis::wrong(
            "devices",
            format!("cpu; the GPU fails: {cause}"),
            "update the driver to one for CUDA 13, or pass --device cpu",
        ),
        Err(advice) => Diagnosis::fine("devices", "cpu")
            .with_advice(format!("a GPU is optional, but {advice}")),
    };
    [library, devices]
}
