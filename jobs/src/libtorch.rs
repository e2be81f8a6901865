//! All that the jobs need of LibTorch. It takes long to load, so only a program that trains links it,
//! and [installs](install) it here.

use std::sync::OnceLock;
use std::time::Duration;

use agoge_net::residual::{Accelerator, Grid, Leaves, Weights};
use agoge_search::Budget;
use agoge_selfplay::Plan;
use agoge_store::settings::Settings;
use agoge_store::{Experience, Run, RunLock};
use anyhow::Result;

use crate::{Diagnosis, Job, Observer, refuse};

const ADVICE: &str = "`scripts/install` builds one with it";

static INSTALLED: OnceLock<&'static dyn LibTorch> = OnceLock::new();

/// The work that is done with LibTorch.
pub trait LibTorch: Sync {
    /// Fails with the reason if there is no GPU.
    fn find_gpu(&self) -> Result<(), &'static str>;

    /// Fails with LibTorch's message if it cannot compute on the GPU that it has found.
    fn try_gpu(&self) -> Result<(), String>;

    fn accelerator(&self, device: Device, batch: usize, threads: usize) -> Accelerator;

    /// The positions that a residual net evaluates a second, with no search around it.
    fn bare_rate(
        &self,
        device: Device,
        accelerator: &Accelerator,
        net: (Grid, &Weights),
        leaf: &Leaves,
        time: Duration,
    ) -> f64;

    /// Trains a run, and gives its experience before and after.
    fn train(
        &self,
        device: Device,
        run: &Run,
        lock: &RunLock,
        plan: &Plan,
        observer: &dyn Observer,
    ) -> Result<[Experience; 2]>;

    /// The state of LibTorch, and that of its devices.
    fn diagnose(&self) -> [Diagnosis; 2];
}

/// Lets this process's jobs train.
pub fn install(libtorch: &'static dyn LibTorch) {
    INSTALLED.get_or_init(|| libtorch);
}

/// Fails in a program without LibTorch.
pub fn require() -> Result<&'static dyn LibTorch> {
    let Some(&libtorch) = INSTALLED.get() else {
        refuse!("this needs LibTorch, and this Agoge was built without the trainer: {ADVICE}")
    };
    Ok(libtorch)
}

/// Where LibTorch computes.
#[derive(Clone, Copy)]
pub struct Device {
    is_cuda: bool,
}

impl Device {
    pub const CPU: Self = Self { is_cuda: false };

    /// The first GPU, or a refusal that says why there is none.
    pub fn cuda() -> Result<Self> {
        if let Err(cause) = require()?.find_gpu() {
            refuse!("--device cuda: {cause}");
        } else if let Err(cause) = require()?.try_gpu() {
            refuse!("--device cuda: this LibTorch cannot use the GPU: {cause}");
        }
        Ok(Self { is_cuda: true })
    }

    /// The first GPU if there is one that works, and else the processor.
    pub fn best(observer: &dyn Observer) -> Self {
        match INSTALLED
            .get()
            .filter(|libtorch| libtorch.find_gpu().is_ok())
            .map(|libtorch| libtorch.try_gpu())
        {
            Some(Ok(())) => return Self { is_cuda: true },
            Some(Err(cause)) => observer.warn(&format!(
                "this LibTorch cannot use the GPU ({cause}), so the processor does its work"
            )),
            None => {}
        }
        Self::CPU
    }

    pub fn is_cuda(self) -> bool {
        self.is_cuda
    }

    /// The means to run a residual net in batches on this device. Gives `None` for the sparse net,
    /// which always plays on the CPU, and without LibTorch.
    pub fn accelerator(self, settings: &Settings, threads: usize) -> Option<Accelerator> {
        let libtorch = settings.resnet().and(INSTALLED.get())?;
        Some(libtorch.accelerator(self, settings.leaf_batch as usize, threads))
    }

    /// The plan of a job's self-play on this device.
    pub(crate) fn plan<'a>(self, settings: &'a Settings, budget: Budget, job: &'a Job) -> Plan<'a> {
        let accelerator = self.accelerator(settings, job.threads);
        Plan {
            settings,
            budget,
            threads: job.threads,
            seed: job.seed,
            stop: &job.stop,
            accelerator,
        }
    }

    /// Trains a run, and gives its experience before and after.
    pub(crate) fn train(
        self,
        run: &Run,
        lock: &RunLock,
        plan: &Plan,
        job: &Job,
    ) -> Result<[Experience; 2]> {
        let _stage = job.stage("Training", Some(plan.budget));
        let _call = run.call_for_games()?;
        require()?.train(self, run, lock, plan, job.observer)
    }
}

/// The state of LibTorch, and that of its devices.
pub fn diagnose() -> [Diagnosis; 2] {
    let absent = || {
        let advice = format!("this build does all but train: {ADVICE}");
        [
            Diagnosis::fine("libtorch", "not linked").with_advice(advice),
            Diagnosis::fine("devices", "cpu"),
        ]
    };
    INSTALLED.get().map_or_else(absent, |libtorch| libtorch.diagnose())
}
