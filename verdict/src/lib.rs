//! What kind of game a variant is. `docs/verdict.md` explains each figure.
//!
//! [`measure`] plays games and writes down plain [`Measurements`]. [`judge`] is a pure function from
//! those to a [`Verdict`]. The report, `compare` and the atlas need nothing but the verdict's file.

pub mod atlas;
pub mod compare;
mod digest;
mod judge;
mod measure;
mod measurements;
mod report;
pub mod text;
mod verdict;

pub use digest::Digest;
pub use judge::judge;
pub use measure::{Experiment, measure};
pub use measurements::Measurements;
pub use report::{caveat, html, provenance};
pub use verdict::{Answer, Verdict};

/// The name of the verdict's file in a run directory.
pub const VERDICT_FILE: &str = "verdict.json";
/// The name of the report's file in a run directory.
pub const REPORT_FILE: &str = "report.html";
