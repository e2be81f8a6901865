//! `agoge rate`: trains, and then reports.

use agoge_jobs::rate::rate;
use agoge_jobs::replicates::{self, MAX_REPLICATES};
use anyhow::Result;
use clap::value_parser;

use super::{report, train};
use crate::interrupt;
use crate::json_progress::JsonProgress;
use crate::options::budget;

#[derive(clap::Args)]
#[group(id = "rating")]
pub struct Args {
    #[command(flatten)]
    training: train::Args,
    /// Players to train from different seeds, so that the intervals cover the seed. A run keeps its
    /// number [default: 4 to 48, by the budget; 1 for a very small one]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=MAX_REPLICATES as i64))]
    replicates: Option<u8>,
    /// How progress is written to standard error
    #[arg(long, default_value = "text")]
    progress: ProgressChoice,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum ProgressChoice {
    Text,
    /// An object on each line. The job stops and saves once nobody reads them
    Json,
}

pub fn run(Args { training, replicates, progress }: &Args) -> Result<()> {
    let budget = budget(training.games, training.time);
    let (mut job, device) = (training.machine.job(interrupt::catch()?), training.device.find()?);
    let json = JsonProgress::new(job.stop.clone());
    if *progress == ProgressChoice::Json {
        job.observer = &json;
    }
    let mut held = train::hold(training, &job)?;
    replicates::plan(
        &mut held,
        replicates.map(usize::from),
        budget,
        &train::changes(training)?,
        job.threads,
    )?;
    report::print(&held.run, &rate(&held, budget, device, &job)?)
}
