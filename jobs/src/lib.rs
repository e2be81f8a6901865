//! Agoge's long jobs, as plain functions that a command line or a server can call.
//!
//! Each takes a [`Job`], which gives it threads and a seed, hears of its progress, and can stop it.
//! None prints anything or changes global state, so several can run in one process.

pub mod analyse;
pub mod balance;
pub mod check;
mod diagnosis;
mod error;
mod exploiter;
pub mod explorer;
pub mod export;
mod job;
pub mod levels;
pub mod libtorch;
pub mod matches;
pub mod output;
pub mod rate;
pub mod replicates;
pub mod report;
pub mod speed;
pub mod train;
pub mod warm;
pub mod worker;

pub use diagnosis::Diagnosis;
pub use error::{BadInput, Interrupted};
pub use job::{Job, Observer, Silent};

/// Today's date, as PGN writes one.
pub fn today() -> String {
    jiff::Zoned::now().strftime("%Y.%m.%d").to_string()
}
