//! Exit statuses: 2 for bad input, 130 after Ctrl-C, 141 if nobody reads the output, 1 for any other failure.

use std::io;
use std::process::ExitCode;

use agoge_engine::language::RulesError;
use agoge_engine::notation::NotationError;
use agoge_jobs::{BadInput, Interrupted};
use agoge_store::RunError;
use agoge_store::settings::SettingsError;

use crate::progress::note;

pub const INTERRUPTED_STATUS: u8 = 130;

/// What a shell reports for any program whose reader has gone, as in `| head`.
const CLOSED_OUTPUT_STATUS: u8 = 141;

/// Prints an error, and gives the exit status for it.
pub fn report(error: &anyhow::Error) -> ExitCode {
    let is_closed_pipe = |cause: &io::Error| cause.kind() == io::ErrorKind::BrokenPipe;
    if error.chain().filter_map(|cause| cause.downcast_ref()).any(is_closed_pipe) {
        return ExitCode::from(CLOSED_OUTPUT_STATUS);
    }
    if error.is::<Interrupted>() {
        note(format_args!("Interrupted. {error}"));
        return ExitCode::from(INTERRUPTED_STATUS);
    }
    // Faults in rules are rendered like a compiler's, with their own prefix.
    let prefix = if error.is::<RulesError>() { "" } else { "error: " };
    note(format_args!("{prefix}{error:#}"));
    ExitCode::from(if is_bad_input(error) { 2 } else { 1 })
}

fn is_bad_input(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(RunError::is_bad_input)
        || error.is::<BadInput>()
        || error.is::<RulesError>()
        || error.is::<NotationError>()
        || error.is::<SettingsError>()
}
