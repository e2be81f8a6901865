//! `agoge rate`: trains, and then reports.

use agoge_jobs::rate::rate;
use agoge_jobs::replicates::{self, MAX_REPLICATES, Wanted};
use agoge_jobs::{refuse, warm};
use anyhow::Result;
use clap::value_parser;

use super::{report, train};
use crate::interrupt;
use crate::json_progress::{JsonProgress, ProgressChoice};
use crate::options::{MeasuringSearch, budget};

#[derive(clap::Args)]
#[group(id = "rating")]
pub struct Args {
    #[command(flatten)]
    training: train::Args,
    /// Players to train from different seeds, so that the intervals cover the seed. A run keeps its
    /// number [default: 4 to 96, by the budget; 1 for a very small one]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=MAX_REPLICATES as i64))]
    replicates: Option<u8>,
    #[command(flatten)]
    search: MeasuringSearch,
    /// How progress is written to standard error
    #[arg(long, default_value = "text")]
    progress: ProgressChoice,
}

pub fn run(Args { training, replicates, search, progress }: &Args) -> Result<()> {
    if training.against.is_some() {
        refuse!("--against is for `train`: an exploiter's play says nothing of the game");
    }
    let budget = budget(training.games, training.time);
    let (mut job, device) = (training.machine.job(interrupt::catch()?), training.device.find()?);
    let json = JsonProgress::new(job.stop.clone());
    if *progress == ProgressChoice::Json {
        job.observer = &json;
    }
    let parent = train::parent(training)?;
    let wanted = match (replicates.map(usize::from), parent.as_ref().map(warm::check).transpose()?)
    {
        (Some(count), Some(most)) if count > most => refuse!(
            "each replicate must start from a parent of its own, and the run of --from has {most}"
        ),
        (Some(count), _) => Wanted::Exactly(count),
        (None, most) => most.map_or(Wanted::Afforded, Wanted::AtMost),
    };
    let mut held = train::hold(training, &job)?;
    replicates::plan(&mut held, wanted, budget, &train::changes(training)?, job.threads)?;
    parent.iter().try_for_each(|parent| warm::start(&held, parent))?;
    report::print(&held.run, &rate(&held, budget, search.nodes, device, &job)?)
}
