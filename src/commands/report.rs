//! `agoge report`: measures a run, and prints its verdict.

use std::path::PathBuf;
use std::time::Duration;

use agoge_jobs::report::report;
use agoge_store::Run;
use agoge_verdict::{REPORT_FILE, Verdict, caveat, provenance};
use anyhow::Result;
use clap::value_parser;

use super::say;
use crate::options::{DeviceChoice, MeasuringSearch, NetChoice, Resources, budget, parse_duration};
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
    #[command(flatten)]
    search: MeasuringSearch,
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
    machine: Resources,
}

pub fn run(args: &Args) -> Result<()> {
    let budget = budget(args.games, args.time);
    let (job, device) = (args.machine.job(interrupt::catch()?), args.device.find()?);
    let run = match &args.out {
        Some(path) => Run::open_for(path, &input::variant(&args.run)?)?,
        None => runs::find_own(&args.run)?,
    };
    print(&run, &report(&run, &run.lock()?, budget, args.search.nodes, device, &job)?)
}

/// Prints the answers, and where the report is.
pub fn print(run: &Run, verdict: &Verdict) -> Result<()> {
    let wrapped = |indent: &str, text: &str| {
        textwrap::fill(
            text,
            textwrap::Options::new(TEXT_WIDTH).initial_indent(indent).subsequent_indent(indent),
        )
    };
    say!("The verdict on {}\n", verdict.variant);
    for answer in verdict.all_answers() {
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
    for paragraph in advice.chain([format!(
        "{} {}",
        provenance(verdict, run.variant().definition().game_type()),
        caveat(verdict)
    )]) {
        say!("{}", wrapped("", &paragraph));
    }
    say!("Report: {}", run.path().join(REPORT_FILE).display());
    Ok(())
}
