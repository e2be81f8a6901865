use agoge_engine::{Bitboard, Rules, with_rules};
use agoge_play::engine::{self, Brain, Thinker};
use agoge_selfplay::net::Encoder;
use agoge_selfplay::run::Run;
use agoge_selfplay::{Stop, seeded};
use anyhow::Result;

use crate::failure::refuse;
use crate::level::Level;
use crate::options::Machine;
use crate::runs;

#[derive(clap::Args)]
#[command(mut_arg("threads", |flag| flag.help("Threads for a timed search [default: 1]")))]
pub struct Args {
    /// One for each variant that the engine is to offer
    #[arg(value_name = "RUN", required = true)]
    runs: Vec<String>,
    /// Play no more strongly than this level, whatever the time allows
    #[arg(long, value_name = "L")]
    level: Option<Level>,
    #[command(flatten)]
    machine: Machine,
}

pub fn run(args: &Args) -> Result<()> {
    let runs = args.runs.iter().map(|name| runs::find(name)).collect::<Result<Vec<_>>>()?;
    for (nth, run) in runs.iter().enumerate() {
        let name = &run.variant().name;
        if run.variant().definition().has_fog() {
            refuse!(
                "`{name}` is played in the fog, which UCI and XBoard lack: `agoge serve` plays it"
            );
        } else if runs[..nth].iter().any(|other| other.variant().name.eq_ignore_ascii_case(name)) {
            refuse!("two of the runs are called `{name}`, and a GUI could not tell them apart");
        }
    }
    args.machine.start_pool()?;
    let runs: &[Run] = runs.leak();
    let brains = runs.iter().map(|run| with_rules!(run.variant(), |rules| brain(args, run, rules)));
    engine::run(&mut brains.collect::<Result<Vec<_>>>()?, args.machine.threads_or(1));
    Ok(())
}

/// What it borrows is needed until the process ends, and so is leaked.
fn brain<B: Bitboard>(
    args: &Args,
    run: &'static Run,
    rules: &'static Rules<B>,
) -> Result<Box<dyn Brain>> {
    let encoder = Box::leak(Box::new(Encoder::new(rules)));
    let (net, options) = args.level.unwrap_or(Level::Max).load(run, encoder, &Stop::default())?;
    let handicap = matches!(args.level, Some(Level::Numbered(_))).then_some(options);
    let (net, rng) = (Box::leak(Box::new(net)), seeded(args.machine.seed, 0));
    Ok(Box::new(Thinker::new(run.variant(), encoder, net, handicap, rng)))
}
