//! Slurm's commands. No shell comes between.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};
use serde::Serialize;

use agoge_jobs::refuse;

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

/// Gives the job's number.
pub fn submit(arguments: &[String]) -> Result<u64> {
    let answer = call("sbatch", arguments)?;
    let number = answer.lines().last().and_then(|line| line.split(';').next()?.trim().parse().ok());
    number.with_context(|| format!("`sbatch` gave no job number, but: {answer}"))
}

/// Those of the user's jobs with these numbers that have not ended, with a line for each of an array.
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

/// For a job that has been told to stop. If Slurm still has it running, the signal was a warning of
/// pre-emption or of the time limit, and it goes back in the queue. If not, Slurm has already either
/// requeued or cancelled it.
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
