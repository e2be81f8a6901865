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

use std::io::{ErrorKind, Read};

use agoge_store::{Run, RunError};
pub use digest::Digest;
pub use judge::judge;
pub use measure::{Experiment, measure};
pub use measurements::Measurements;
pub use report::{caveat, html, provenance};
pub use verdict::{Answer, Flag, Verdict};

/// The name of the verdict's file in a run directory.
pub const VERDICT_FILE: &str = "verdict.json";
/// The name of the report's file in a run directory.
pub const REPORT_FILE: &str = "report.html";

/// A run's whole verdict, if it has one.
pub fn stored(run: &Run) -> Result<Option<Verdict>, RunError> {
    let (path, mut bytes) = (run.path().join(VERDICT_FILE), Vec::new());
    match run.open_file(VERDICT_FILE).and_then(|mut file| file.read_to_end(&mut bytes)) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        read => read.map_err(RunError::io(&path))?,
    };
    // The small form's reader refuses a newer format and impossible figures.
    Digest::parse(&path, &bytes)?;
    let text = agoge_engine::language::decode(&bytes);
    serde_json::from_str(&text).map_err(|error| RunError::damaged(&path, error))
}
