//! What runs inside a Slurm job.

use std::thread;
use std::time::{Duration, Instant};

use agoge_jobs::train::{HeldRun, train};
use agoge_jobs::{Interrupted, rate, report, worker};
use agoge_search::{Budget, Stop};
use agoge_store::Run;
use anyhow::Result;

use super::slurm;
use super::submission::{Jobs, Stage, Submission};
use crate::commands::report::print;
use crate::commands::say;
use crate::interrupt;
use crate::options::{DeviceChoice, Resources};
use crate::progress::note;

/// How often a worker asks whether its trainer is still in the queue.
const WATCH_INTERVAL: Duration = Duration::from_secs(300);
/// The first pause before the trainer asks again whether its workers have gone. Each later one is twice
/// as long, since every call burdens Slurm's controller.
const FIRST_PAUSE: Duration = Duration::from_secs(4);
/// How long the trainer waits for cancelled workers to hand in their last games.
const WORKERS_GRACE_TIME: Duration = Duration::from_secs(120);

/// The part that a Slurm job plays in a run.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Role {
    Trainer,
    Worker,
}

pub fn run(role: Role, run: Run) -> Result<()> {
    let (stop, submission) = (interrupt::catch()?, Submission::read(&run)?);
    let done = match role {
        Role::Trainer => train_and_measure(run, submission, &stop),
        Role::Worker => work(&run, &submission, &stop),
    };
    if stop.was_requested()
        && done.as_ref().is_err_and(anyhow::Error::is::<Interrupted>)
        && slurm::requeue_if_warned()?
    {
        note("The job has been requeued.");
    }
    done
}

/// Plays games until it is stopped, or its trainer has left the queue.
fn work(run: &Run, submission: &Submission, stop: &Stop) -> Result<()> {
    let is_residual = run.settings()?.resnet().is_some();
    let device = if is_residual { submission.device } else { DeviceChoice::Cpu }.find()?;
    let (stop, path) = (stop.branch(), run.path().to_owned());
    let orphaned = stop.clone();
    thread::spawn(move || {
        let has_no_trainer = || {
            let jobs = Jobs::read(&Run::open(&path).ok()?).ok()??;
            slurm::queue(&[jobs.trainer]).ok().map(|queue| queue.is_empty())
        };
        while !orphaned.was_requested() {
            thread::sleep(WATCH_INTERVAL);
            if has_no_trainer() == Some(true) {
                orphaned.request();
            }
        }
    });
    let job = Resources::with_threads(submission.worker_threads, submission.seed).job(stop);
    say!("{}", worker::work(worker::Employer::Run(run), Budget::Games(u64::MAX), device, &job)?);
    Ok(())
}

fn seconds(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.min(1e9)).unwrap_or_default()
}

fn train_and_measure(run: Run, mut submission: Submission, stop: &Stop) -> Result<()> {
    let (device, job) = (
        submission.device.find()?,
        Resources::with_threads(submission.threads, submission.seed).job(stop.clone()),
    );
    let held = HeldRun { lock: run.lock()?, settings: run.settings()?, run };
    if submission.stage == Stage::Training {
        let (began, so_far) = (Instant::now(), held.run.games_learned()?);
        let budget = match submission.games {
            Some((first, more)) => Budget::Games(first.saturating_add(more).saturating_sub(so_far)),
            None => Budget::Until(began + seconds(submission.training_seconds_left)),
        };
        let trained = train(&held, budget, device, &job);
        submission.training_seconds_left -= began.elapsed().as_secs_f64();
        submission.write(&held.run)?;
        note(trained?);
        dismiss_workers(&held.run, stop)?;
        while !held.run.inbox().arrivals().is_empty() {
            note(train(&held, Budget::Games(0), device, &job)?);
        }
        if stop.was_requested() {
            return Err(Interrupted("The training is saved.".to_owned()).into());
        }
        submission.stage = Stage::Measuring;
        submission.write(&held.run)?;
    }
    let by_time = Budget::Until(Instant::now() + seconds(submission.measuring_seconds));
    let budget = submission.games.map_or(by_time, |(_, games)| rate::measured_games(games));
    // A requeued job measures from scratch. Halving the time for each new try makes one fit
    // within any time limit in the end.
    submission.measuring_seconds /= 2.0;
    submission.write(&held.run)?;
    print(&held.run, &report::report(&held.run, &held.lock, budget, None, device, &job)?)?;
    submission.stage = Stage::Done;
    submission.write(&held.run)
}

/// Cancels the workers, and waits for their last games. If Slurm does not answer, the verdict goes
/// ahead without those: the workers leave by themselves once the trainer has.
fn dismiss_workers(run: &Run, stop: &Stop) -> Result<()> {
    let Some(Jobs { workers, .. }) = Jobs::read(run)? else { return Ok(()) };
    let stop = stop.at(Some(Instant::now() + WORKERS_GRACE_TIME));
    let warn = |error: &anyhow::Error| note(format_args!("warning: {error:#}"));
    let are_left =
        || slurm::queue(&[workers]).inspect_err(warn).map(|queue| !queue.is_empty()).ok();
    if are_left() == Some(false) || slurm::cancel(&[workers]).inspect_err(warn).is_err() {
        return Ok(());
    }
    for doublings in 0.. {
        let pause = stop.at(Some(Instant::now() + FIRST_PAUSE * (1 << doublings)));
        while !pause.is_due() {
            thread::sleep(Duration::from_millis(100));
        }
        if stop.is_due() || are_left() != Some(true) {
            break;
        }
    }
    Ok(())
}
