//! Playing training games for runs that another process trains.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use agoge_engine::with_rules;
use agoge_search::Budget;
use agoge_selfplay::remote_worker::{self, Delivered, SHARD_INTERVAL, Shift, WorkError};
use agoge_store::Run;
use agoge_verdict::text::counted;
use anyhow::Result;

use crate::libtorch::Device;
use crate::{Interrupted, Job, refuse};

/// Runs that train at once get turns of at least this long. Each turn costs the loading of a net.
const SHORTEST_TURN: Duration = Duration::from_secs(2);
const LOOKING_INTERVAL: Duration = Duration::from_millis(200);

/// What a worker plays for.
#[derive(Clone, Copy)]
pub enum Employer<'a> {
    Run(&'a Run),
    /// The directory of a [`balance`](crate::balance) job.
    Balance(&'a Path),
}

/// Plays until the budget is spent, and says in a line what was done.
pub fn work(employer: Employer, budget: Budget, device: Device, job: &Job) -> Result<String> {
    let summary = match employer {
        Employer::Balance(home) => in_turns(home, budget, device, job)?,
        Employer::Run(run) => {
            // A run has its replicates before it has a net.
            await_a_net(run, budget, job)?;
            match run.replicate_count() {
                1 => throughout(run, budget, device, job)?,
                _ => in_turns(run.path(), budget, device, job)?,
            }
        }
    };
    if job.stop.was_requested() {
        return Err(Interrupted(summary).into());
    }
    Ok(summary)
}

fn await_a_net(run: &Run, budget: Budget, job: &Job) -> Result<()> {
    let path = run.path().display();
    if run.nets().numbers()?.is_empty() {
        job.observer.note(&format!("Waiting for the trainer's first net in {path}"));
    }
    if !remote_worker::await_a_net(run, budget, &job.stop)? {
        if job.stop.was_requested() {
            return Err(Interrupted("No game was played.".to_owned()).into());
        }
        refuse!("{path} got no net in time: `agoge train` must run too");
    }
    Ok(())
}

fn play_for(
    run: &Run,
    budget: Budget,
    device: Device,
    job: &Job,
    shift: &Shift,
) -> Result<Delivered> {
    let settings = run.settings()?;
    let plan = device.plan(&settings, budget, job);
    let worked = with_rules!(run.variant(), |rules| remote_worker::work(run, rules, &plan, shift));
    worked.map_err(|error| match error {
        WorkError::Run(cause) => anyhow::Error::from(cause),
        other => other.into(),
    })
}

fn added(games: u64, shards: u64, path: &Path) -> String {
    let (games, shards) = (counted(games, "game"), counted(shards, "shard"));
    format!("has added {games} to {}, in {shards}.", path.display())
}

/// Plays for a run of one player, whether or not it is being trained.
fn throughout(run: &Run, budget: Budget, device: Device, job: &Job) -> Result<String> {
    let summary = |&Delivered { worker, shards, games }: &Delivered| {
        format!("Worker {worker} {}", added(games, shards, run.path()))
    };
    let on_shard = &|so_far: &Delivered| job.observer.note(&summary(so_far));
    let shift = Shift { on_shard, is_wanted: &|| true, ends: None };
    Ok(summary(&play_for(run, budget, device, job, &shift)?))
}

/// The runs at or directly in `home`, and their replicates, that are being trained and have a net.
fn callers(home: &Path) -> Vec<Run> {
    let inside = |path: &Path| {
        let mut paths = Vec::from_iter(
            fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path()),
        );
        paths.sort();
        paths
    };
    let runs = if Run::is_at(home) { vec![home.to_owned()] } else { inside(home) };
    let with_replicates =
        |run: PathBuf| inside(&Run::replicates_folder(&run)).into_iter().chain([run]);
    (runs.into_iter().flat_map(with_replicates))
        .filter(|path| Run::calls_for_games(path))
        .filter_map(|path| Run::open(&path).ok())
        .filter(|run| run.newest_net_number().is_ok())
        .collect()
}

/// Plays for whichever runs are being trained, by turns, so that replicates get like shares.
fn in_turns(home: &Path, mut budget: Budget, device: Device, job: &Job) -> Result<String> {
    let (began, stop) = (Instant::now(), job.stop.at(budget.deadline()));
    let (mut games, mut shards, mut is_waiting) = (0, 0, false);
    let summary = |games, shards| format!("The worker {}", added(games, shards, home));
    // Workers that start together should not all play for one run.
    let mut turn = std::process::id() as usize;
    while !stop.is_due() && !matches!(budget, Budget::Games(0)) {
        let runs = callers(home);
        let Some(run) = turn.checked_rem(runs.len()).map(|nth| &runs[nth]) else {
            if !std::mem::replace(&mut is_waiting, true) {
                job.observer.note(&format!("Waiting for training in {}", home.display()));
            }
            std::thread::sleep(LOOKING_INTERVAL);
            continue;
        };
        let is_wanted = &|| Run::calls_for_games(run.path());
        let ends = Instant::now() + (began.elapsed() / 16).clamp(SHORTEST_TURN, SHARD_INTERVAL);
        let shift = Shift { on_shard: &|_| {}, is_wanted, ends: Some(ends) };
        let delivered = match play_for(run, budget, device, job, &shift) {
            // `balance` removes a run that it has finished with.
            Err(_) if !is_wanted() => Delivered::default(),
            delivered => delivered?,
        };
        if let Budget::Games(left) = &mut budget {
            *left -= delivered.games;
        }
        (games, shards) = (games + delivered.games, shards + delivered.shards);
        (turn, is_waiting) = (turn + 1, false);
        job.observer.note(&summary(games, shards));
    }
    Ok(summary(games, shards))
}
