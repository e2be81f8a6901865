//! What kind of game a variant is: the experiments, their statistics, and the report.
//! `docs/verdict.md` explains each measure.

pub mod check;
pub mod duel;
mod elo;
pub mod estimate;
mod ladder;
mod measure;
mod report;
mod summary;
pub mod text;
mod verdict;

pub use measure::{Experiment, measure};
pub use report::html;
pub use summary::{Answer, answers, caveat, provenance};
pub use verdict::Verdict;
