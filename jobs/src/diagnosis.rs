//! What `doctor` says of each part of an installation.

use serde::Serialize;

/// The state of one part of an installation, and how to mend or improve it.
#[derive(Serialize)]
pub struct Diagnosis {
    #[serde(skip)]
    pub subject: &'static str,
    pub ok: bool,
    pub found: String,
    pub advice: Option<String>,
}

impl Diagnosis {
    pub fn fine(subject: &'static str, found: impl ToString) -> Self {
        Self { subject, ok: true, found: found.to_string(), advice: None }
    }

    pub fn wrong(subject: &'static str, found: impl ToString, advice: &str) -> Self {
        Self { ok: false, ..Self::fine(subject, found).with_advice(advice) }
    }

    pub fn with_advice(self, advice: impl ToString) -> Self {
        Self { advice: Some(advice.to_string()), ..self }
    }
}
