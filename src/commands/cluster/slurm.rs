//! Calls to Slurm's commands, made directly and not through a shell.

use std::ffi::{OsStr, OsString};
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use agoge_jobs::refuse;
use anyhow::{Context, Result, bail};
use serde::Serialize;

/// The seconds to wait before each further try of a command that has failed.
const RETRY_DELAYS: [u64; 3] = [1, 2, 4];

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

fn call(program: &str, arguments: &[impl AsRef<OsStr>]) -> Result<String> {
    let mut command = Command::new(program);
    // A user's own defaults, such as SQUEUE_PARTITION, would hide jobs.
    let is_a_filter = |name: &OsString| {
        ["SQUEUE_", "SCANCEL_"].iter().any(|start| name.to_string_lossy().starts_with(start))
    };
    for name in std::env::vars_os().map(|(name, _)| name).filter(is_a_filter) {
        command.env_remove(name);
    }
    let output = command.args(arguments).stdin(Stdio::null()).output();
    let output = output.with_context(|| format!("cannot run Slurm's `{program}`"))?;
    if !output.status.success() {
        bail!("`{program}` failed: {}", String::from_utf8_lossy(&output.stderr).trim());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Calls a command that does no harm twice, and tries again if it fails, as it does whenever the
/// controller is busy.
fn insist(program: &str, arguments: &[impl AsRef<OsStr>]) -> Result<String> {
    for seconds in RETRY_DELAYS {
        match call(program, arguments) {
            Err(error) if !error.is::<std::io::Error>() => {
                thread::sleep(Duration::from_secs(seconds))
            }
            answer => return answer,
        }
    }
    call(program, arguments)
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
    // Asked for by number, a job that ended long ago would be an error. `--all` adds hidden partitions.
    let listing = insist(
        "squeue",
        &["--noheader", "--all", "--array", "--me", "--format=%F|%i|%j|%T|%M|%R"],
    )?;
    let job = |line: &str| {
        let [number, id, name, state, time, place] =
            line.splitn(6, '|').map(str::to_owned).collect::<Vec<_>>().try_into().ok()?;
        numbers.contains(&number.parse().ok()?).then_some(Job { id, name, state, time, place })
    };
    Ok(listing.lines().filter_map(job).collect())
}

pub fn cancel(numbers: &[u64]) -> Result<()> {
    insist("scancel", &numbers.iter().map(u64::to_string).collect::<Vec<_>>()).map(drop)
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
    let is_running = insist("squeue", &["--noheader", "--all", "--format=%T", "--jobs", &job])?
        .trim()
        == "RUNNING";
    if is_running {
        insist("scontrol", &["requeue", &job])?;
    }
    Ok(is_running)
}
