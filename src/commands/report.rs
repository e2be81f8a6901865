use std::path::PathBuf;
use std::time::Duration;

use agoge_engine::with_rules;
use agoge_selfplay::run::Run;
use agoge_selfplay::{Budget, Stop};
use agoge_verdict::{Experiment, REPORT_FILE, VERDICT_FILE, Verdict, caveat, provenance};
use anyhow::Result;
use clap::value_parser;

use super::say;
use crate::failure::Interrupted;
use crate::libtorch::Device;
use crate::options::{DeviceChoice, MAX_SIMULATIONS, Machine, NetChoice, budget, parse_duration};
use crate::progress::Meter;
use crate::{input, interrupt, runs};

const TEXT_WIDTH: usize = 100;

#[derive(clap::Args)]
pub struct Args {
    /// A run directory, or a variant that has a run
    run: String,
    /// How long to measure, such as 90s or 10m
    #[arg(long, value_parser = parse_duration, default_value = "1m", allow_hyphen_values = true)]
    time: Duration,
    /// Games to measure, instead of --time
    #[arg(long, value_name = "N", conflicts_with = "time", value_parser = value_parser!(u64).range(1..=1_000_000))]
    games: Option<u64>,
    /// Simulations for each move [default: what the time allows; 400 with --games]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_SIMULATIONS))]
    nodes: Option<u32>,
    /// The run directory, when the first argument is its variant
    #[arg(long, value_name = "RUN")]
    out: Option<PathBuf>,
    /// Taken so that one command line serves `train` and `report`; measuring has no settings
    #[arg(long, value_name = "FILE")]
    config: Option<String>,
    /// Taken for the same reason
    #[arg(long)]
    net: Option<NetChoice>,
    /// Where a residual net plays
    #[arg(long, default_value = "auto")]
    device: DeviceChoice,
    #[command(flatten)]
    machine: Machine,
}

pub fn run(args: &Args) -> Result<()> {
    let budget = budget(args.games, args.time);
    let (stop, device) = (interrupt::catch()?, Device::find(args.device)?);
    let mut run = match &args.out {
        Some(path) => Run::open_for(path, &input::variant(&args.run)?)?,
        None => runs::find_own(&args.run)?,
    };
    let _lock = run.lock()?;
    report(&mut run, budget, args.nodes, device, &args.machine, &stop)
}

/// Measures a run that the caller has locked, writes its two files, and prints the answers.
pub fn report(
    run: &mut Run,
    budget: Budget,
    simulations: Option<u32>,
    device: Device,
    machine: &Machine,
    stop: &Stop,
) -> Result<()> {
    // On a processor, games that each run the net by themselves waste nothing on half-empty batches.
    if device.is_cuda() {
        run.accelerator = device.accelerator(&run.settings()?, machine.threads());
    }
    let games_at_once =
        run.accelerator.as_ref().map(|accelerator| accelerator.batch.max(machine.threads()));
    rayon::ThreadPoolBuilder::new()
        .num_threads(games_at_once.unwrap_or(machine.threads()))
        .build_global()?;
    let (verdict, html) = with_rules!(run.variant(), |rules| {
        // The other experiments add an unknown number of games to those that were asked for.
        let meter = Meter::new("Measuring", Some(budget).filter(|b| matches!(b, Budget::Until(_))));
        let on_game = meter.counter();
        let experiment = Experiment {
            budget,
            simulations,
            seed: machine.seed,
            stop,
            on_game: &on_game,
            warn: &|warning| meter.warn(warning),
        };
        let Some(verdict) = agoge_verdict::measure(run, rules, &experiment)? else {
            let advice = format!(
                "The training is saved: `agoge report {}` measures it.",
                run.path().display()
            );
            return Err(Interrupted(advice).into());
        };
        let html = agoge_verdict::html(&verdict, rules)?;
        (verdict, html)
    });
    run.write_file(VERDICT_FILE, (serde_json::to_string_pretty(&verdict)? + "\n").as_bytes())?;
    run.write_file(REPORT_FILE, html.as_bytes())?;
    print(&verdict)?;
    say!("Report: {}", run.path().join(REPORT_FILE).display());
    Ok(())
}

fn print(verdict: &Verdict) -> Result<()> {
    let wrapped = |indent: &str, text: &str| {
        textwrap::fill(
            text,
            textwrap::Options::new(TEXT_WIDTH).initial_indent(indent).subsequent_indent(indent),
        )
    };
    say!("The verdict on {}\n", verdict.variant);
    for answer in &verdict.answers {
        say!("{} {}. (Evidence: {}.)", answer.question, answer.headline, answer.evidence);
        for figure in &answer.figures {
            say!("  {:<22}{:>13}  ({})", figure.label, figure.value, figure.interval);
        }
        say!("{}\n", wrapped("  ", &answer.detail));
    }
    if !verdict.flags.is_empty() {
        say!(
            "Flags: {}",
            verdict.flags.iter().map(|flag| flag.key()).collect::<Vec<_>>().join(", ")
        );
    }
    let advice = verdict
        .findings
        .iter()
        .filter(|finding| finding.game.is_none())
        .map(|finding| finding.text.clone());
    for paragraph in advice.chain([format!("{} {}", provenance(verdict), caveat(verdict))]) {
        say!("{}", wrapped("", &paragraph));
    }
    Ok(())
}
