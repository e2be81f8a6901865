//! The jobs' work with LibTorch, done by the trainer.

use std::time::Duration;

use agoge_engine::Outcome;
use agoge_jobs::libtorch::{Device, LibTorch};
use agoge_jobs::{Diagnosis, Observer};
use agoge_net::residual::{Accelerator, Grid, Leaves, Weights};
use agoge_selfplay::Plan;
use agoge_store::{Experience, Run, RunLock};
use agoge_trainer::{Installation, Progress, TrainError};
use agoge_verdict::text::count;
use anyhow::Result;

/// The LibTorch that this program is linked to.
pub struct Linked;

fn trainers(device: Device) -> agoge_trainer::Device {
    if device.is_cuda() { agoge_trainer::Device::FIRST_GPU } else { agoge_trainer::Device::CPU }
}

impl LibTorch for Linked {
    fn find_gpu(&self) -> Result<(), &'static str> {
        agoge_trainer::Device::cuda().map(drop)
    }

    fn try_gpu(&self) -> Result<(), String> {
        Installation::try_out(agoge_trainer::Device::FIRST_GPU)
    }

    fn accelerator(&self, device: Device, batch: usize, threads: usize) -> Accelerator {
        agoge_trainer::accelerator(trainers(device), batch, threads)
    }

    fn bare_rate(
        &self,
        device: Device,
        accelerator: &Accelerator,
        (grid, weights): (Grid, &Weights),
        leaf: &Leaves,
        time: Duration,
    ) -> f64 {
        agoge_trainer::bare_rate(accelerator, trainers(device), grid, weights, leaf, time)
    }

    fn diagnose(&self) -> [Diagnosis; 2] {
        diagnose()
    }

    fn train(
        &self,
        device: Device,
        run: &Run,
        lock: &RunLock,
        plan: &Plan,
        observer: &dyn Observer,
    ) -> Result<[Experience; 2]> {
        let trained = agoge_trainer::train(run, lock, plan, trainers(device), &mut Relay(observer));
        let progress = trained.map_err(|error| match error {
            TrainError::Run(cause) => anyhow::Error::from(cause),
            other => other.into(),
        })?;

        if run.inbox().has_had_workers() {
            let [busy, trained] =
                [progress.share_busy, progress.share_trained].map(|share| 100.0 * share);
            observer.note(&format!(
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

    fn outcome(&mut self, outcome: Outcome) {
        self.0.outcome(outcome);
    }

    fn warn(&mut self, warning: &str) {
        self.0.warn(warning);
    }
}

fn diagnose() -> [Diagnosis; 2] {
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
