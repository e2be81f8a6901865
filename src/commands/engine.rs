//! `agoge engine`: speaks UCI or XBoard.

use agoge_engine::random::seeded;
use agoge_engine::{Bitboard, Rules, with_rules};
use agoge_jobs::levels::Level;
use agoge_jobs::refuse;
use agoge_search::Stop;
use agoge_store::Run;
use anyhow::Result;

use crate::options::{Resources, SearchChoice};
use crate::protocols::{self, Analyser, NetAnalyser};
use crate::runs;

#[derive(clap::Args)]
#[command(mut_arg("threads", |flag| flag.help("Threads for a timed search [default: 1]")))]
pub struct Args {
    /// One for each variant that the engine is to offer [default: the shipped nets of open games]
    #[arg(value_name = "RUN")]
    runs: Vec<String>,
    /// Play no more strongly than this level, whatever the time allows
    #[arg(long, value_name = "L")]
    level: Option<Level>,
    /// [default: the stronger for a timed search, and mcts for `go nodes`]
    #[arg(long, ignore_case = true, conflicts_with = "level")]
    search: Option<SearchChoice>,
    #[command(flatten)]
    machine: Resources,
}

pub fn run(args: &Args) -> Result<()> {
    let mut runs = args.runs.iter().map(|name| runs::find(name)).collect::<Result<Vec<_>>>()?;
    if runs.is_empty() {
        runs = runs::shipped()?;
        runs.retain(|run| run.variant().definition().game_type().perfect_information);
    }
    for (nth, run) in runs.iter().enumerate() {
        let (name, game_type) = (&run.variant().name, run.variant().definition().game_type());
        if !game_type.perfect_information {
            refuse!(
                "`{name}` is played {}, which UCI and XBoard lack: `agoge serve` plays it",
                game_type.setting
            );
        } else if runs[..nth].iter().any(|other| other.variant().name.eq_ignore_ascii_case(name)) {
            refuse!("two of the runs are called `{name}`, and a GUI could not tell them apart");
        }
    }

    let runs: &[Run] = runs.leak();
    let analysers =
        runs.iter().map(|run| with_rules!(run.variant(), |rules| analyser(args, run, rules)));
    let game_type = runs[0].variant().definition().game_type();
    let algorithm = args.search.map(|choice| choice.algorithm(game_type)).transpose()?;
    protocols::run(
        &mut analysers.collect::<Result<Vec<_>>>()?,
        args.machine.threads_or(1),
        algorithm,
    );
    Ok(())
}

/// Loads a run's net as an analyser. The net is needed until the process ends, and so is leaked.
fn analyser<B: Bitboard>(
    args: &Args,
    run: &'static Run,
    rules: &'static Rules<B>,
) -> Result<Box<dyn Analyser>> {
    let strength =
        args.level.unwrap_or(Level::Max).strength(run, &args.machine.job(Stop::default()))?;
    let handicap = matches!(args.level, Some(Level::Numbered(_))).then(|| strength.options());
    let net = Box::leak(Box::new(run.load_net(strength.net, rules, None)?.0));
    Ok(Box::new(NetAnalyser::new(
        run.variant(),
        rules,
        net,
        handicap,
        seeded(args.machine.seed, 0),
    )))
}
