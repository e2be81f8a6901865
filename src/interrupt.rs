//! Ctrl-C and SIGTERM.

use agoge_search::Stop;
use anyhow::Result;

use crate::failure::INTERRUPTED_STATUS;

/// The first signal asks the work to stop and save. A second one ends the process at once.
pub fn catch() -> Result<Stop> {
    let stop = Stop::default();
    let signalled = stop.clone();
    let mut first = None;
    ctrlc::set_handler(move || {
        // `timeout` and job schedulers send one signal twice, to the process and to its group.
        if first.get_or_insert_with(std::time::Instant::now).elapsed().as_millis() > 500 {
            std::process::exit(INTERRUPTED_STATUS.into());
        }
        signalled.request();
    })?;
    Ok(stop)
}
