//! Exit statuses: 2 for bad input, 1 for any other failure.

use std::io::{self, Write};
use std::process::ExitCode;

use agoge_engine::language::RulesError;
use agoge_engine::notation::NotationError;

/// A mistake in what the user gave, which no library error describes.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadInput(pub String);

/// Returns a [`BadInput`] with a formatted message.
macro_rules! refuse {
    ($($format:tt)*) => {
        return Err($crate::failure::BadInput(format!($($format)*)).into())
    };
}
pub(crate) use refuse;

pub fn report(error: &anyhow::Error) -> ExitCode {
    let is_closed_pipe = |cause: &io::Error| cause.kind() == io::ErrorKind::BrokenPipe;
    if error.downcast_ref().is_some_and(is_closed_pipe) {
        return ExitCode::SUCCESS;
    }
    // Faults in rules come already dressed as a compiler's.
    let prefix = if error.is::<RulesError>() { "" } else { "error: " };
    let _ = writeln!(io::stderr(), "{prefix}{error:#}");
    let is_bad_input =
        error.is::<BadInput>() || error.is::<RulesError>() || error.is::<NotationError>();
    ExitCode::from(if is_bad_input { 2 } else { 1 })
}
