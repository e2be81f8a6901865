//! Playing training games for a run that another process trains.

use agoge_engine::with_rules;
use agoge_search::Budget;
use agoge_selfplay::Plan;
use agoge_selfplay::remote_worker::{self, Delivered, WorkError};
use agoge_store::Run;
use agoge_verdict::text::counted;
use anyhow::Result;

use crate::libtorch::Device;
use crate::{Interrupted, Job, refuse};

/// Plays until the budget is spent, and says in a line what was done.
pub fn work(run: &Run, budget: Budget, device: Device, job: &Job) -> Result<String> {
    let (path, threads, stop) = (run.path().display(), job.threads, &job.stop);
    if run.nets().numbers()?.is_empty() {
        job.observer.note(&format!("Waiting for the trainer's first net in {path}"));
    }
    if !remote_worker::await_a_net(run, budget, stop)? {
        if stop.was_requested() {
            return Err(Interrupted("No game was played.".to_owned()).into());
        }
        refuse!("{path} got no net in time: `agoge train` must run too");
    }
    let settings = &run.settings()?;
    let plan = Plan {
        settings,
        budget,
        threads,
        seed: job.seed,
        stop,
        accelerator: device.accelerator(settings, threads),
    };
    let summary = |Delivered { worker, shards, games }: &Delivered| {
        format!(
            "Worker {worker} has added {} to {path}, in {}.",
            counted(*games, "game"),
            counted(*shards, "shard")
        )
    };
    let on_shard = |so_far: &Delivered| job.observer.note(&summary(so_far));
    let worked =
        with_rules!(run.variant(), |rules| remote_worker::work(run, rules, &plan, &on_shard));
    let delivered = worked.map_err(|error| match error {
        WorkError::Run(cause) => anyhow::Error::from(cause),
        other => other.into(),
    })?;
    if stop.was_requested() {
        return Err(Interrupted(summary(&delivered)).into());
    }
    Ok(summary(&delivered))
}
