//! The errors and warnings that loading a variant gathers.

use annotate_snippets::Level;
use serde::Serialize;

use super::RulesFile;
use crate::definition::{Fault, RulesError, UnsupportedKey};

pub(super) const MAX_FAULTS_SHOWN: usize = 50;

/// An error or a warning, as an editor marks it.
#[derive(Clone, Debug, Serialize)]
pub struct Diagnostic {
    pub is_error: bool,
    /// The line, from 1. A fault of the whole file, or in a built-in parent, has none.
    pub line: Option<usize>,
    pub message: String,
    pub help: Option<String>,
    /// The fault as a compiler shows one. It is made at once, since a parent's lies in another file.
    #[serde(skip)]
    pub(super) rendered: String,
}

impl Diagnostic {
    pub(super) fn new(file: &RulesFile, fault: &Fault, is_error: bool) -> Self {
        let (level, start) =
            (if is_error { Level::ERROR } else { Level::WARNING }, fault.span.start);
        Self {
            is_error,
            line: (!file.is_built_in).then(|| file.line_starts.partition_point(|&at| at <= start)),
            message: fault.message.clone(),
            help: fault.help.clone(),
            rendered: fault.render(level, &file.path, &file.text, &file.line_starts),
        }
    }

    /// A fault that belongs to no line.
    pub fn of_the_whole(message: String, is_error: bool) -> Self {
        let rendered = format!("{}: {message}", if is_error { "error" } else { "warning" });
        Self { is_error, line: None, message, help: None, rendered }
    }
}

/// The errors and warnings so far.
#[derive(Default)]
pub(super) struct Report {
    pub errors: Vec<Diagnostic>,
    errors_not_shown: usize,
    /// The unsupported rules that are switched on so far, each with its error.
    pub unsupported: Vec<(&'static UnsupportedKey, Diagnostic)>,
    pub warnings: Vec<Diagnostic>,
}

impl Report {
    pub fn error(&mut self, file: &RulesFile, fault: &Fault) {
        if self.errors.len() < MAX_FAULTS_SHOWN {
            self.errors.push(Diagnostic::new(file, fault, true));
        } else {
            self.errors_not_shown += 1;
        }
    }

    pub fn warning(&mut self, file: &RulesFile, fault: &Fault) {
        if self.warnings.len() < MAX_FAULTS_SHOWN {
            self.warnings.push(Diagnostic::new(file, fault, false));
        }
    }

    /// Notes that unsupported rules have been switched on, with a fault, or off.
    pub fn switch(&mut self, file: &RulesFile, keys: &[(&'static UnsupportedKey, Option<Fault>)]) {
        for &(key, ref fault) in keys {
            self.unsupported.retain(|(other, _)| other.name != key.name);
            self.unsupported.extend(fault.iter().map(|on| (key, Diagnostic::new(file, on, true))));
        }
    }

    pub fn into_error(self) -> RulesError {
        let mut errors: Vec<String> = self.errors.into_iter().map(|error| error.rendered).collect();
        if self.errors_not_shown > 0 {
            errors.push(format!("error: and {} more", self.errors_not_shown));
        }
        RulesError(errors.join("\n\n"))
    }
}
