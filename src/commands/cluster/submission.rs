//! What the jobs are to do, kept in the run so that a requeued trainer does only what is left.

use std::io::ErrorKind;
use std::path::PathBuf;

use agoge_jobs::rate;
use agoge_jobs::refuse;
use agoge_store::{FORMAT, Run, RunError, write_atomically};
use anyhow::Result;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::commands::train;
use crate::options::DeviceChoice;

const SUBMISSION_FILE: &str = "order.json";
const JOBS_FILE: &str = "jobs.json";

/// How far a submitted run has got.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Training,
    Measuring,
    Done,
}

/// What was asked of a submitted run, and what is left of it.
#[derive(Serialize, Deserialize)]
pub struct Submission {
    format: u32,
    pub stage: Stage,
    /// The run's games when it was submitted, and the number to add. Absent if the budget is a
    /// time.
    pub games: Option<(u64, u64)>,
    pub training_seconds_left: f64,
    pub measuring_seconds: f64,
    pub threads: u16,
    pub worker_threads: u16,
    pub device: DeviceChoice,
    pub seed: u64,
}

/// Slurm's job numbers for the trainer and for the array of workers.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Jobs {
    pub trainer: u64,
    pub workers: u64,
}

pub fn folder(run: &Run) -> PathBuf {
    run.path().join("cluster")
}

fn read<T: DeserializeOwned>(run: &Run, name: &str) -> Result<Option<T>, RunError> {
    let path = folder(run).join(name);
    match std::fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        bytes => serde_json::from_slice(&bytes.map_err(RunError::io(&path))?)
            .map_err(|error| RunError::damaged(&path, error)),
    }
}

fn write(run: &Run, name: &str, contents: &impl Serialize) -> Result<()> {
    std::fs::create_dir_all(folder(run)).map_err(RunError::io(&folder(run)))?;
    Ok(write_atomically(&folder(run).join(name), &serde_json::to_vec_pretty(contents)?)?)
}

impl Submission {
    pub fn new(run: &Run, args: &train::Args, threads: u16, worker_threads: u16) -> Result<Self> {
        let (so_far, seconds) = (run.games_learned()?, args.time.as_secs_f64());
        Ok(Self {
            format: FORMAT,
            stage: Stage::Training,
            games: args.games.map(|games| (so_far, games)),
            training_seconds_left: seconds * rate::TRAINING_SHARE,
            measuring_seconds: seconds * (1.0 - rate::TRAINING_SHARE),
            threads,
            worker_threads,
            device: args.device,
            seed: args.machine.seed,
        })
    }

    pub fn read(run: &Run) -> Result<Self> {
        let Some(submission) =
            read::<Self>(run, SUBMISSION_FILE)?.filter(|submission| submission.format <= FORMAT)
        else {
            refuse!("{} has no {SUBMISSION_FILE} that this Agoge can read", folder(run).display());
        };
        Ok(submission)
    }

    pub fn write(&self, run: &Run) -> Result<()> {
        write(run, SUBMISSION_FILE, self)
    }
}

impl Jobs {
    pub fn read(run: &Run) -> Result<Option<Self>> {
        Ok(read(run, JOBS_FILE)?)
    }

    pub fn write(&self, run: &Run) -> Result<()> {
        write(run, JOBS_FILE, self)
    }

    pub fn both(self) -> [u64; 2] {
        [self.trainer, self.workers]
    }
}
