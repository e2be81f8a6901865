//! What kind of game a variant is: the experiments, their statistics, and the report.
//! `docs/verdict.md` explains each measure.

pub mod atlas;
pub mod check;
pub mod compare;
mod digest;
mod experiments;
mod flags;
pub mod levels;
mod provenance;
mod report;
pub mod statistics;
mod summary;
pub mod text;
mod verdict;

pub use digest::Digest;
pub use experiments::{Experiment, measure};
pub use provenance::{caveat, provenance};
pub use report::html;
pub use summary::Answer;
pub use verdict::Verdict;

/// The verdict's two files in a run.
pub const VERDICT_FILE: &str = "verdict.json";
pub const REPORT_FILE: &str = "report.html";
