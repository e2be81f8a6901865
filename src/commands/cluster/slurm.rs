//! Calls to Slurm's commands, made directly and not through a shell.

use std::process::{Command, Stdio};

use agoge_jobs::refuse;
use anyhow::{Context, Result, bail};
use serde::Serialize;

/// A job as `squeue` lists it.
#[derive(Serialize)]
pub struct Job {
    pub id: String,
    pub name: String,
    pub state: String,
    pub time: String,
    /// Its nodes, or why it waits.
    pub place: String,
}

fn call(program: &str, arguments: &[impl AsRef<std::ffi::OsStr>]) -> Result<String> {
    let output = Command::new(program).args(arguments).stdin(Stdio::null()).output();
    let output = output.with_context(|| format!("cannot run Slurm's `{program}`"))?;
    if !output.status.success() {
        bail!("`{program}` failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

pub fn check_is_there() -> Result<()> {
    if let Err(error) = call("sbatch", &["--version"]) {
        refuse!(
            "{error:#}. Without Slurm, run `agoge rate` here and `agoge worker` on the other machines"
        );
    }
    Ok(())
}

/// Runs `sbatch`, and gives the job's number.
pub fn submit(arguments: &[String]) -> Result<u64> {
    let answer = call("sbatch", arguments)?;
    let number = answer.lines().last().and_then(|line| line.split(';').next()?.trim().parse().ok());
    number.with_context(|| format!("`sbatch` gave no job number, but: {answer}"))
}

/// The user's jobs with these numbers that have not ended. Each task of an array is listed apart.
pub fn queue(numbers: &[u64]) -> Result<Vec<Job>> {
    // Asked for by number, a job that ended long ago would be an error.
    let listing = call("squeue", &["--noheader", "--array", "--me", "--format=%F|%i|%j|%T|%M|%R"])?;
    let job = |line: &str| {
        let [number, id, name, state, time, place] =
            line.splitn(6, '|').map(str::to_owned).collect::<Vec<_>>().try_into().ok()?;
        numbers.contains(&number.parse().ok()?).then_some(Job { id, name, state, time, place })
    };
    Ok(listing.lines().filter_map(job).collect())
}

pub fn cancel(numbers: &[u64]) -> Result<()> {
    call("scancel", &numbers.iter().map(u64::to_string).collect::<Vec<_>>()).map(drop)
}

/// Requeues this job after it has been told to stop, and says whether it did. If Slurm still has it
/// running, the signal was a warning of pre-emption or of the time limit. If not, Slurm has already
/// either requeued or cancelled it.
pub fn requeue_if_warned() -> Result<bool> {
    let variable = |name| std::env::var(name).ok();
    let task = variable("SLURM_ARRAY_JOB_ID")
        .zip(variable("SLURM_ARRAY_TASK_ID"))
        .map(|(array, task)| format!("{array}_{task}"));
    let Some(job) = task.or(variable("SLURM_JOB_ID")) else { return Ok(false) };
    let is_running =
        call("squeue", &["--noheader", "--format=%T", "--jobs", &job])?.trim() == "RUNNING";
    if is_running {
        call("scontrol", &["requeue", &job])?;
    }
    Ok(is_running)
}
