use std::time::Duration;

use agoge_engine::with_rules;
use agoge_selfplay::crew::Plan;
use agoge_selfplay::run::Run;
use agoge_selfplay::volunteer::{self, Delivered, WorkError};
use agoge_selfplay::{Budget, Stop};
use agoge_verdict::text::counted;
use anyhow::Result;
use clap::value_parser;

use super::say;
use crate::failure::{Interrupted, refuse};
use crate::libtorch::Device;
use crate::options::{DeviceChoice, MAX_GAMES, Machine, deadline, parse_duration};
use crate::progress::note;
use crate::{interrupt, runs};

#[derive(clap::Args)]
pub struct Args {
    /// A run directory, or a variant that has a run
    run: String,
    /// How long to play [default: until Ctrl-C or SIGTERM]
    #[arg(long, value_parser = parse_duration, allow_hyphen_values = true)]
    time: Option<Duration>,
    /// Games to play, instead of --time
    #[arg(long, value_name = "N", conflicts_with = "time", value_parser = value_parser!(u64).range(1..=MAX_GAMES))]
    games: Option<u64>,
    /// Where a residual net runs
    #[arg(long, default_value = "auto")]
    device: DeviceChoice,
    #[command(flatten)]
    machine: Machine,
}

pub fn run(args: &Args) -> Result<()> {
    let games = Budget::Games(args.games.unwrap_or(u64::MAX));
    let budget = args.time.map_or(games, |time| Budget::Until(deadline(time)));
    let (stop, device) = (interrupt::catch()?, Device::find(args.device)?);
    work(&runs::find_own(&args.run)?, budget, device, &args.machine, &stop)
}

pub fn work(
    run: &Run,
    budget: Budget,
    device: Device,
    machine: &Machine,
    stop: &Stop,
) -> Result<()> {
    let (path, threads) = (run.path().display(), machine.threads());
    if run.nets().numbers()?.is_empty() {
        note(format_args!("Waiting for the trainer's first net in {path}"));
    }
    if !volunteer::await_a_net(run, budget, stop)? {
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
        seed: machine.seed,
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
    let worked =
        with_rules!(run.variant(), |rules| volunteer::work(run, rules, &plan, &|so_far| note(
            summary(so_far)
        )));
    let delivered = worked.map_err(|error| match error {
        WorkError::Run(cause) => anyhow::Error::from(cause),
        other => other.into(),
    })?;
    if stop.was_requested() {
        return Err(Interrupted(summary(&delivered)).into());
    }
    say!("{}", summary(&delivered));
    Ok(())
}
