//! What kind of game a variant is: the experiments, their statistics, and the report.
//! `docs/verdict.md` explains each measure.

pub mod check;
pub mod compare;
mod experiments;
mod flags;
mod report;
pub mod statistics;
mod summary;
pub mod text;
mod verdict;

pub use experiments::{Experiment, measure};
pub use report::html;
pub use summary::{Answer, answers, caveat, provenance};
pub use verdict::Verdict;
