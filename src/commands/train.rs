use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use agoge_engine::{language, with_rules};
use agoge_selfplay::run::{Run, RunLock};
use agoge_selfplay::settings::{PRESETS, Settings};
use agoge_selfplay::{Budget, Stop};
use agoge_trainer::{Observer, Plan, Progress};
use agoge_verdict::text::count;
use anyhow::Result;
use clap::value_parser;

use super::say;
use crate::failure::{Interrupted, refuse};
use crate::options::{MAX_GAMES, Machine, parse_duration};
use crate::progress::{Meter, note};
use crate::{input, interrupt};

const MAX_CONFIG_BYTES: usize = 1 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// A built-in name, FILE.ini, FILE.ini:NAME, or a run to go on with
    variant: String,
    /// How long to take, such as 90s, 10m or 1h30m. Run again, it adds as much
    #[arg(long, value_parser = parse_duration, default_value = "10m", allow_hyphen_values = true)]
    time: Duration,
    /// Training games to add, instead of --time
    #[arg(long, value_name = "N", conflicts_with = "time", value_parser = value_parser!(u64).range(1..=MAX_GAMES))]
    pub games: Option<u64>,
    /// The run directory [default: runs/NAME-HASH]
    #[arg(long, value_name = "RUN")]
    out: Option<PathBuf>,
    /// A TOML file of settings, or a preset: default, fog, quick
    #[arg(long, value_name = "FILE")]
    config: Option<String>,
    #[command(flatten)]
    pub machine: Machine,
}

/// The moment by which work must end, for a command that has just begun to end within `time`.
pub fn deadline(time: Duration) -> Instant {
    // Loading LibTorch came before this, and saving comes after.
    let margin = (Duration::from_secs(1) + time / 200).min(time / 3).min(Duration::from_secs(5));
    Instant::now() + (time - margin)
}

impl Args {
    pub fn deadline(&self) -> Instant {
        deadline(self.time)
    }
}

/// A run that this process may train.
pub struct Held {
    pub run: Run,
    lock: RunLock,
    settings: Settings,
}

pub fn run(args: &Args) -> Result<()> {
    let deadline = args.deadline();
    let stop = interrupt::catch()?;
    let held = hold(args)?;
    say!("{}", train(args, &held, deadline, &stop)?);
    Ok(())
}

/// Checks all the input, and only then makes or locks the run.
pub fn hold(args: &Args) -> Result<Held> {
    let (variant, usual_path) = if input::names_a_run(&args.variant) {
        (Run::open(Path::new(&args.variant))?.into_variant(), PathBuf::from(&args.variant))
    } else {
        let variant = input::variant(&args.variant)?;
        let path = Run::default_path(&variant);
        (variant, path)
    };
    let config = args.config.as_deref().map(read_config).transpose()?;
    let configured = |settings: Settings| match &config {
        Some((name, text)) => settings.with_toml(name, text),
        None => Ok(settings),
    };
    configured(Settings::default())?;
    super::check::before_training(&variant, (args.time / 30).min(Duration::from_secs(1)))?;
    let (run, lock) = Run::open_or_create(args.out.as_ref().unwrap_or(&usual_path), variant)?;
    let settings = configured(run.settings()?)?;
    Ok(Held { run, lock, settings })
}

fn read_config(name: &str) -> Result<(&str, String)> {
    let path = Path::new(name);
    match PRESETS.iter().find(|(preset, _)| *preset == name) {
        Some((_, text)) if !path.is_file() => Ok((name, (*text).to_owned())),
        _ if !path.exists() => {
            let presets = PRESETS.map(|(preset, _)| preset).join(", ");
            refuse!("--config {name}: there is no such file, and the presets are {presets}")
        }
        _ => Ok((name, language::decode(&input::read_file(path, MAX_CONFIG_BYTES)?))),
    }
}

/// Trains until the deadline, or for `--games`, and says in a line what was done.
pub fn train(args: &Args, held: &Held, deadline: Instant, stop: &Stop) -> Result<String> {
    let Held { run, lock, settings } = held;
    let (threads, path) = (args.machine.threads(), run.path().display());
    let budget = args.games.map_or(Budget::Until(deadline), Budget::Games);
    let verb = if run.shards().numbers()?.is_empty() { "Learning" } else { "Resuming" };
    note(format_args!("{verb} {} in {path} (threads: {threads})", run.variant().name));
    let plan = Plan { settings, budget, threads, seed: args.machine.seed, stop };
    let mut meter = Meter::new("Training", Some(budget));
    let progress = with_rules!(run.variant(), |rules| agoge_trainer::train(
        run, lock, rules, &plan, &mut meter
    ))?;
    let (added, all) =
        (count(progress.now.games - progress.before.games), count(progress.now.games));
    let summary = format!("Played {added} training games; {path} now has {all}.");
    if stop.was_requested() {
        return Err(Interrupted(format!("{summary} The same command goes on from there.")).into());
    }
    Ok(summary)
}

impl Observer for Meter {
    fn progress(&mut self, progress: &Progress) {
        self.update(progress.now.games - progress.before.games, |seconds| {
            let (steps, rate) =
                (count(progress.now.steps), progress.simulations as f64 / seconds / 1e3);
            let (value, policy) = (progress.value_loss, progress.policy_loss);
            format!("; {rate:.0}k simulations/s, step {steps}, loss {value:.3} + {policy:.3}")
        });
    }

    fn warn(&mut self, warning: &str) {
        Meter::warn(self, warning);
    }
}
