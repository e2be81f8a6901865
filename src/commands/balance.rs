//! `agoge balance`: finds small changes that make a variant fair.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use agoge_engine::language::RulesFile;
use agoge_engine::notation::diagram;
use agoge_engine::{Color, Variant, with_rules};
use agoge_jobs::balance::{self, Goal, Outcome, Terms, Topic};
use agoge_jobs::refuse;
use agoge_verdict::REPORT_FILE;
use agoge_verdict::text::{percent, percent_range};
use anyhow::Result;

use super::say;
use crate::json_progress::{JsonProgress, ProgressChoice};
use crate::options::{DeviceChoice, Resources, deadline, parse_duration};
use crate::{input, interrupt, runs};

#[derive(Clone, Copy, clap::ValueEnum)]
enum GoalChoice {
    /// White scores about a half
    Sides,
    /// Fewer draws
    Draws,
    /// A smaller edge for the side that starts
    FirstMove,
}

#[derive(clap::Args)]
pub struct Args {
    /// A built-in name, FILE.ini, FILE.ini:NAME, or a run
    variant: String,
    /// How long to take, such as 10m or 1h
    #[arg(long, value_parser = parse_duration, default_value = "30m", allow_hyphen_values = true)]
    time: Duration,
    /// What to mend
    #[arg(long, default_value = "sides")]
    goal: GoalChoice,
    /// What to leave alone: a piece's letter, or material, moves, array, starter, promotion, castling
    /// or endings. May be repeated, or a list such as q,castling
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    lock: Vec<String>,
    /// The directory for the work and the proposals [default: balance/NAME-HASH]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// How progress is written to standard error
    #[arg(long, default_value = "text")]
    progress: ProgressChoice,
    /// Where LibTorch trains
    #[arg(long, default_value = "auto")]
    device: DeviceChoice,
    #[command(flatten)]
    machine: Resources,
}

/// The variant, and a text with it alone. That is the author's own where it can be, with its comments.
fn rules(argument: &str) -> Result<(Variant, String)> {
    if runs::is_named_by(argument) {
        let variant = runs::find(argument)?.into_variant();
        let text = variant.to_ini();
        return Ok((variant, text));
    }
    let variant = input::variant(argument)?;
    let text = match input::rules_file(argument)? {
        None => format!("[{0}-balanced:{0}]\n", variant.name),
        Some((file, _)) if file.names().count() == 1 => file.text().to_owned(),
        Some(_) => variant.to_ini(),
    };
    Ok((variant, text))
}

fn terms(args: &Args, rules: String) -> Result<Terms> {
    let (mut letters, mut locked_topics) = (Vec::new(), Vec::new());
    for lock in args.lock.iter().map(|lock| lock.trim().to_lowercase()) {
        match (Topic::ALL.iter().find(|topic| topic.0 == lock), lock.parse::<char>()) {
            (Some(&(_, topic)), _) => locked_topics.push(topic),
            (None, Ok(letter)) => letters.push(letter),
            _ => refuse!(
                "--lock {lock}: give a piece's letter, or one of {}",
                Topic::ALL.map(|topic| topic.0).join(", ")
            ),
        }
    }
    letters.sort_unstable();
    locked_topics.sort_unstable();
    let goal = match args.goal {
        GoalChoice::Sides => Goal::Sides,
        GoalChoice::Draws => Goal::Draws,
        GoalChoice::FirstMove => Goal::FirstMove,
    };
    Ok(Terms { rules, goal, locked_letters: letters.into_iter().collect(), locked_topics })
}

pub fn run(args: &Args) -> Result<()> {
    let (deadline, (variant, text)) = (deadline(args.time), rules(&args.variant)?);
    let terms = terms(args, text)?;
    let (mut job, device) = (args.machine.job(interrupt::catch()?), args.device.find()?);
    let json = JsonProgress::new(job.stop.clone());
    if args.progress == ProgressChoice::Json {
        job.observer = &json;
    }
    let home = args.out.clone().unwrap_or_else(|| terms.default_path(&variant));
    let outcome = balance::balance(
        &terms,
        &home,
        deadline.saturating_duration_since(Instant::now()),
        device,
        &job,
    )?;
    if args.json {
        say!("{}", serde_json::to_string(&outcome)?);
        return Ok(());
    }
    print(&outcome, &home)
}

fn print(outcome: &Outcome, home: &Path) -> Result<()> {
    say!("{}", textwrap::fill(&outcome.summary, 100));
    for (number, proposal) in (1..).zip(&outcome.proposals) {
        let variant = RulesFile::new("the proposal", proposal.rules.as_bytes())?.variant(None)?;
        let (board, standing) = (
            with_rules!(variant, |rules| diagram::write(rules, rules.start(), Color::White)),
            &proposal.standing,
        );
        say!("\n{number}. {}\n\n{board}\n", proposal.change);
        for (label, estimate) in
            [("White's score", standing.white_score), ("Draws", standing.draw_rate)]
        {
            say!("  {label:14}{:>6}  ({})", percent(estimate.value), percent_range(estimate));
        }
        if outcome.goal == Goal::FirstMove {
            say!("  Now {}.", standing.words(outcome.goal));
        }
        if standing.replicates < 2 {
            say!("  These rest on one player, and leave out the seed: give more --time.");
        }
        say!(
            "  Rules: {}\n  Report: {}",
            home.join(format!("{number}.ini")).display(),
            proposal.run.join(REPORT_FILE).display()
        );
    }
    for dropped in &outcome.dropped {
        say!("\nDropped: {} {}", dropped.change, dropped.reason);
    }
    Ok(())
}
