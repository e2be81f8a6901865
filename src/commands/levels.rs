//! `agoge levels`: lists a run's levels.

use agoge_arena::levels::Strength;
use agoge_jobs::levels;
use agoge_verdict::text::{count, percent, percent_range, range, whole};
use anyhow::Result;

use super::say;
use crate::options::Resources;
use crate::{interrupt, runs};

#[derive(clap::Args)]
#[command(mut_arg("seed", |flag| flag.help("Changes nothing: levels are always measured alike")))]
pub struct Args {
    /// A run directory, or a variant that has a run or a shipped net
    run: String,
    /// Measure no higher than this level
    #[arg(long, value_name = "L")]
    up_to: Option<std::num::NonZeroUsize>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    machine: Resources,
}

pub fn run(args: &Args) -> Result<()> {
    let (run, job) = (runs::find(&args.run)?, args.machine.job(interrupt::catch()?));
    let ladder = levels::ladder(&run, args.up_to.map_or(usize::MAX, usize::from), &job)?;
    if args.json {
        say!("{}", ladder.to_json());
        return Ok(());
    }
    say!(
        "Level  Net (games)  Simulations  Temperature  Elo above level 1 (95%)  Against the level below"
    );
    for (number, level) in (1..).zip(&ladder.levels) {
        let measured = level.score.map_or(String::new(), |score| {
            let (interval, games) = (format!("({})", range(level.elo, whole)), level.games);
            format!(
                " {interval:<19}{} ({}) in {games} games",
                percent(score.value),
                percent_range(score)
            )
        });
        let (columns, elo) = (columns(level.strength), whole(level.elo.value));
        say!("{number:>5}  {columns}  {elo:>5}{measured}");
    }
    say!("  max  {}", columns(run.greatest_strength()?));
    Ok(())
}

fn columns(Strength { net, simulations, temperature }: Strength) -> String {
    format!("{:>11}  {:>11}  {temperature:>11.1}", count(net), count(simulations.into()))
}
