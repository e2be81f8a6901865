//! `agoge train`: learns a variant by self-play.

use std::path::{Path, PathBuf};
use std::time::Duration;

use agoge_jobs::train::{self, Changes, HeldRun};
use agoge_jobs::{Job, libtorch, warm};
use agoge_store::Run;
use anyhow::Result;
use clap::value_parser;

use super::say;
use crate::options::{DeviceChoice, MAX_GAMES, NetChoice, Resources, budget, parse_duration};
use crate::{input, interrupt, runs};

#[derive(clap::Args)]
pub struct Args {
    /// A built-in name, FILE.ini, FILE.ini:NAME, or a run to go on with
    variant: String,
    /// How long to take, such as 90s, 10m or 1h30m. Run again, it adds as much
    #[arg(long, value_parser = parse_duration, default_value = "10m", allow_hyphen_values = true)]
    pub time: Duration,
    /// Training games to add, instead of --time
    #[arg(long, value_name = "N", conflicts_with = "time", value_parser = value_parser!(u64).range(1..=MAX_GAMES))]
    pub games: Option<u64>,
    /// The run directory [default: runs/NAME-HASH]
    #[arg(long, value_name = "RUN")]
    out: Option<PathBuf>,
    /// Begin from this run's net, carried over to these rules
    #[arg(long, value_name = "RUN")]
    from: Option<String>,
    /// In the fog or with hidden ranks: learn to exploit this run's newest net, which stays as it is
    #[arg(long, value_name = "RUN")]
    pub against: Option<String>,
    /// A TOML file of settings, or a preset: default, quick, gpu, resnet, fog, command, ranks, large, replicates
    #[arg(long, value_name = "FILE")]
    config: Option<String>,
    /// The design of net, which a run keeps [default: sparse]
    #[arg(long)]
    net: Option<NetChoice>,
    /// Where LibTorch trains, and where a residual net plays
    #[arg(long, default_value = "auto")]
    pub device: DeviceChoice,
    #[command(flatten)]
    pub machine: Resources,
}

pub fn run(args: &Args) -> Result<()> {
    let budget = budget(args.games, args.time);
    let (job, device) = (args.machine.job(interrupt::catch()?), args.device.find()?);
    say!("{}", train::train(&hold_as_one_player(args, &job)?, budget, device, &job)?);
    Ok(())
}

/// The run that `--from` names, if it can be a parent.
pub fn parent(args: &Args) -> Result<Option<Run>> {
    let parent = args.from.as_deref().map(runs::find).transpose()?;
    parent.as_ref().map(warm::check).transpose()?;
    Ok(parent)
}

/// [`hold`], with the warm start that the arguments ask for.
pub fn hold_as_one_player(args: &Args, job: &Job) -> Result<HeldRun> {
    let (parent, held) = (parent(args)?, hold(args, job)?);
    parent.iter().try_for_each(|parent| warm::start(&held, parent))?;
    Ok(held)
}

/// The run that the arguments name, made if need be, and locked.
pub fn hold(args: &Args, job: &Job) -> Result<HeldRun> {
    libtorch::require()?;
    let (variant, usual_path) = if runs::is_named_by(&args.variant) {
        (Run::open(Path::new(&args.variant))?.into_variant(), PathBuf::from(&args.variant))
    } else {
        let variant = input::variant(&args.variant)?;
        let path = Run::default_path(&variant);
        (variant, path)
    };

    let target = args.against.as_deref().map(runs::find).transpose()?;
    let opponent = target.map(|target| warm::opponent(&target, &variant)).transpose()?;
    let checking_time = (args.time / 30).min(Duration::from_secs(1));
    let held = train::hold(
        variant,
        args.out.as_ref().unwrap_or(&usual_path),
        &changes(args)?,
        checking_time,
        job,
    )?;
    opponent.iter().try_for_each(|opponent| warm::set_against(&held, opponent))?;
    Ok(held)
}

/// How the arguments change a run's settings.
pub fn changes(args: &Args) -> Result<Changes> {
    let config = args.config.as_deref().map(input::config).transpose()?;
    Ok(Changes {
        design: args.net.map(Into::into),
        config: config.map(|(name, text)| (name.to_owned(), text)),
    })
}
