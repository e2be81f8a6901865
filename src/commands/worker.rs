//! `agoge worker`: plays training games for a shared run.

use std::path::Path;
use std::time::Duration;

use agoge_jobs::balance;
use agoge_jobs::worker::{Employer, work};
use agoge_search::Budget;
use anyhow::Result;
use clap::value_parser;

use super::say;
use crate::options::{DeviceChoice, MAX_GAMES, Resources, deadline, parse_duration};
use crate::{interrupt, runs};

#[derive(clap::Args)]
pub struct Args {
    /// A run directory, a variant that has a run, or the directory of `balance`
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
    machine: Resources,
}

pub fn run(args: &Args) -> Result<()> {
    let games = Budget::Games(args.games.unwrap_or(u64::MAX));
    let budget = args.time.map_or(games, |time| Budget::Until(deadline(time)));
    let (job, device) = (args.machine.job(interrupt::catch()?), args.device.find()?);
    let summary = match Path::new(&args.run) {
        home if balance::is_at(home) => work(Employer::Balance(home), budget, device, &job),
        _ => work(Employer::Run(&runs::find_own(&args.run)?), budget, device, &job),
    };
    say!("{}", summary?);
    Ok(())
}
