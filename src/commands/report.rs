use std::path::PathBuf;
use std::time::Duration;

use agoge_engine::with_rules;
use agoge_selfplay::run::{Run, write_atomically};
use agoge_selfplay::{Budget, Stop};
use agoge_verdict::{Experiment, Verdict, answers, caveat, provenance};
use anyhow::Result;
use clap::value_parser;

use super::{say, train};
use crate::failure::Interrupted;
use crate::options::{MAX_SIMULATIONS, Machine, parse_duration};
use crate::progress::Meter;
use crate::{input, interrupt};

#[derive(clap::Args)]
pub struct Args {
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
    #[command(flatten)]
    machine: Machine,
}

pub fn run(args: &Args) -> Result<()> {
    let budget = args.games.map_or(Budget::Until(train::deadline(args.time)), Budget::Games);
    let stop = interrupt::catch()?;
    let run = match &args.out {
        Some(path) => Run::open_for(path, &input::variant(&args.run)?)?,
        None => input::run(&args.run)?,
    };
    let _lock = run.lock()?;
    report(&run, budget, args.nodes, &args.machine, &stop)
}

/// Measures a run that the caller has locked, writes its two files, and prints the answers.
pub fn report(
    run: &Run,
    budget: Budget,
    simulations: Option<u32>,
    machine: &Machine,
    stop: &Stop,
) -> Result<()> {
    machine.start_pool()?;
    let (verdict, html) = with_rules!(run.variant(), |rules| {
        let starts = if rules.swapped_start().is_some() { 2 } else { 1 };
        let extent = match budget {
            Budget::Until(_) => budget,
            Budget::Games(games) => Budget::Games(starts * games),
        };
        let meter = Meter::new("Measuring", extent);
        let experiment = Experiment {
            budget,
            simulations,
            seed: machine.seed,
            stop,
            on_game: &meter.counter(),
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
    let (json_path, html_path) = (run.path().join("verdict.json"), run.path().join("report.html"));
    write_atomically(&json_path, (serde_json::to_string_pretty(&verdict)? + "\n").as_bytes())?;
    write_atomically(&html_path, html.as_bytes())?;
    print(&verdict)?;
    say!("Report: {}", html_path.display());
    Ok(())
}

fn print(verdict: &Verdict) -> Result<()> {
    say!("The verdict on {}\n", verdict.variant);
    for answer in answers(verdict) {
        let interval = if answer.interval.is_empty() {
            String::new()
        } else {
            format!("({})", answer.interval)
        };
        say!("  {:<21}{:>12}  {interval:<17} {}", answer.question, answer.value, answer.remark);
    }
    say!("\n{}\n{}", provenance(verdict), caveat(verdict));
    Ok(())
}
