//! A run as Slurm jobs: one trainer, and an array of workers. `docs/cluster.md` has the design.

mod job;
mod slurm;
mod submission;
mod submit;

use agoge_store::Run;
use agoge_verdict::text::count;
use anyhow::Result;
use submission::{Jobs, Submission};

use super::say;
use crate::runs;
use agoge_jobs::refuse;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Submit what `rate` does
    Submit(Box<submit::Args>),
    /// Show a run's jobs, and how far it has got
    Status {
        run: String,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Cancel a run's jobs. They save first
    Cancel { run: String },
    /// What a submitted job runs
    #[command(hide = true)]
    Job { role: job::Role, run: std::path::PathBuf },
}

impl Command {
    pub fn needs_libtorch(&self) -> bool {
        matches!(self, Self::Submit(_) | Self::Job { .. })
    }
}

pub fn run(command: &Command) -> Result<()> {
    match command {
        Command::Submit(args) => submit::run(args),
        Command::Status { run, json } => status(&runs::find_own(run)?, *json),
        Command::Cancel { run } => cancel(&runs::find_own(run)?),
        Command::Job { role, run } => job::run(*role, Run::open(run)?),
    }
}

fn jobs_of(run: &Run) -> Result<Jobs> {
    let Some(jobs) = Jobs::read(run)? else {
        refuse!("{} has never been submitted", run.path().display())
    };
    Ok(jobs)
}

fn status(run: &Run, as_json: bool) -> Result<()> {
    let queue = slurm::queue(&jobs_of(run)?.both())?;
    let (stage, games) = (Submission::read(run)?.stage, run.games_learned()?);
    let (waiting, logs) = (run.inbox().arrivals().len(), submission::folder(run));
    if as_json {
        say!(
            "{}",
            serde_json::json!({ "jobs": queue, "stage": stage, "games": games, "shards_waiting": waiting })
        );
        return Ok(());
    }
    for slurm::Job { id, name, state, time, place } in &queue {
        say!("{name:<14} {id:<12} {state:<11} {time:>10}  {place}");
    }
    let standing = match stage {
        submission::Stage::Done => "The verdict is written.",
        _ if queue.is_empty() => "Its jobs ended before the verdict; submit it again to go on.",
        submission::Stage::Training => "It is training.",
        submission::Stage::Measuring => "It is being measured.",
    };
    say!(
        "{standing} The newest net has learned from {} games, and {waiting} shards wait.",
        count(games)
    );
    let log = std::fs::read_to_string(logs.join("trainer.log")).unwrap_or_default();
    if let Some(trouble) =
        log.lines().rfind(|line| line.starts_with("warning:") || line.starts_with("error:"))
    {
        say!("The trainer's last {trouble}");
    }
    say!("Logs: {}", logs.display());
    Ok(())
}

fn cancel(run: &Run) -> Result<()> {
    let jobs = jobs_of(run)?.both();
    let queued = slurm::queue(&jobs)?.len();
    if queued > 0 {
        slurm::cancel(&jobs)?;
    }
    say!("Cancelled {queued} jobs.");
    Ok(())
}
