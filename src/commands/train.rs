use std::path::{Path, PathBuf};
use std::time::Duration;

use agoge_selfplay::crew::Plan;
use agoge_selfplay::run::{Run, RunLock};
use agoge_selfplay::settings::Settings;
use agoge_selfplay::{Budget, Stop};
use agoge_verdict::text::count;
use anyhow::Result;
use clap::value_parser;

use super::say;
use crate::failure::{Interrupted, refuse};
use crate::libtorch::{self, Device};
use crate::options::{DeviceChoice, MAX_GAMES, Machine, NetChoice, budget, parse_duration};
use crate::progress::note;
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
    /// A TOML file of settings, or a preset: default, quick, gpu, resnet, fog, command
    #[arg(long, value_name = "FILE")]
    config: Option<String>,
    /// The design of net, which a run keeps [default: sparse]
    #[arg(long)]
    net: Option<NetChoice>,
    /// Where LibTorch trains, and where a residual net plays
    #[arg(long, default_value = "auto")]
    pub device: DeviceChoice,
    #[command(flatten)]
    pub machine: Machine,
}

/// A run that this process may train.
pub struct Held {
    pub run: Run,
    pub lock: RunLock,
    pub settings: Settings,
}

pub fn run(args: &Args) -> Result<()> {
    let budget = budget(args.games, args.time);
    let (stop, device) = (interrupt::catch()?, Device::find(args.device)?);
    say!("{}", train(&hold(args)?, budget, device, &args.machine, &stop)?);
    Ok(())
}

/// Checks all the input, and only then makes or locks the run.
pub fn hold(args: &Args) -> Result<Held> {
    libtorch::require()?;
    let (variant, usual_path) = if runs::is_named_by(&args.variant) {
        (Run::open(Path::new(&args.variant))?.into_variant(), PathBuf::from(&args.variant))
    } else {
        let variant = input::variant(&args.variant)?;
        let path = Run::default_path(&variant);
        (variant, path)
    };
    let config = args.config.as_deref().map(input::config).transpose()?;
    let (name, has_fog) = (variant.name.clone(), variant.definition().has_fog());
    let configured = |mut settings: Settings| {
        if args.net == Some(NetChoice::Resnet) && settings.resnet().is_none() {
            settings = settings.for_a_resnet()?;
        }
        if let Some((name, text)) = &config {
            settings = settings.with_toml(name, text)?;
        }
        let is_residual = settings.resnet().is_some();
        if args.net.is_some_and(|net| (net == NetChoice::Resnet) != is_residual) {
            refuse!(
                "--net differs from the settings, in which `resnet_blocks` is {}",
                settings.resnet_blocks
            );
        } else if is_residual && has_fog {
            refuse!("the residual net plays only open games, and `{name}` is played in the fog");
        }
        anyhow::Ok(settings)
    };
    configured(Settings::default())?;
    super::check::before_training(&variant, (args.time / 30).min(Duration::from_secs(1)))?;
    let (run, lock) = Run::open_or_create(args.out.as_ref().unwrap_or(&usual_path), variant)?;
    let (old, has_begun) = (run.settings()?, !run.checkpoints::<()>().numbers()?.is_empty());
    let settings = configured(old.clone())?;
    if has_begun && settings.resnet() != old.resnet() {
        refuse!(
            "{} has another design of net: give the new one a run of its own, with --out",
            run.path().display()
        );
    }
    Ok(Held { run, lock, settings })
}

/// Says in a line what was done.
pub fn train(
    held: &Held,
    budget: Budget,
    device: Device,
    machine: &Machine,
    stop: &Stop,
) -> Result<String> {
    let Held { run, lock, settings } = held;
    let (threads, path) = (machine.threads(), run.path().display());
    let verb = if run.shards().numbers()?.is_empty() { "Learning" } else { "Resuming" };
    let gpu = if device.is_cuda() { ", and the GPU" } else { "" };
    note(format_args!("{verb} {} in {path} (threads: {threads}{gpu})", run.variant().name));
    let accelerator = device.accelerator(settings, threads);
    let [before, now] = device.train(
        run,
        lock,
        &Plan { settings, budget, threads, seed: machine.seed, stop, accelerator },
    )?;
    let (added, all) = (count(now.games - before.games), count(now.games));
    let summary = format!("Played {added} training games; {path} now has {all}.");
    if stop.was_requested() {
        return Err(Interrupted(format!("{summary} The same command goes on from there.")).into());
    }
    Ok(summary)
}
