//! `agoge rate`: trains, and then reports.

use agoge_jobs::rate::rate;
use anyhow::Result;

pub use super::train::Args;
use super::{report, train};
use crate::interrupt;
use crate::options::budget;

pub fn run(args: &Args) -> Result<()> {
    let budget = budget(args.games, args.time);
    let (job, device) = (args.machine.job(interrupt::catch()?), args.device.find()?);
    let held = train::hold(args, &job)?;
    report::print(&held.run, &rate(&held, budget, device, &job)?)
}
