use std::time::Instant;

use agoge_selfplay::Budget;
use anyhow::Result;

pub use super::train::Args;
use super::{report, train};
use crate::interrupt;
use crate::libtorch::Device;
use crate::options::deadline;
use crate::progress::note;

/// The rest of the time goes to measuring.
pub const TRAINING_SHARE: f64 = 0.7;

/// How many games are measured after so many of training.
pub fn measured_games(games: u64) -> Budget {
    Budget::Games((games / 20).clamp(40, 5000))
}

pub fn run(args: &Args) -> Result<()> {
    let (began, deadline) = (Instant::now(), deadline(args.time));
    let (stop, device) = (interrupt::catch()?, Device::find(args.device)?);
    let mut held = train::hold(args)?;
    let training = args
        .games
        .map_or(Budget::Until(began + (deadline - began).mul_f64(TRAINING_SHARE)), Budget::Games);
    note(train::train(&held, training, device, &args.machine, &stop)?);
    let budget = args.games.map_or(Budget::Until(deadline), measured_games);
    report::report(&mut held.run, budget, None, device, &args.machine, &stop)
}
