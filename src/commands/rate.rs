use std::time::Instant;

use agoge_selfplay::Budget;
use anyhow::Result;

pub use super::train::Args;
use super::{report, train};
use crate::interrupt;
use crate::progress::note;

/// The rest of the time goes to measuring.
const TRAINING_SHARE: f64 = 0.7;

pub fn run(args: &Args) -> Result<()> {
    let (began, deadline) = (Instant::now(), args.deadline());
    let stop = interrupt::catch()?;
    let held = train::hold(args)?;
    note(train::train(args, &held, began + (deadline - began).mul_f64(TRAINING_SHARE), &stop)?);
    let budget = args
        .games
        .map_or(Budget::Until(deadline), |games| Budget::Games((games / 20).clamp(40, 5000)));
    report::report(&held.run, budget, None, &args.machine, &stop)
}
