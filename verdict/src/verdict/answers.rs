//! The verdict in words: its answers, and its flags with their grounds.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Sample;

/// The answer to one of the questions that every verdict asks.
#[derive(Debug, Serialize, Deserialize)]
pub struct Answer {
    pub question: String,
    pub headline: String,
    pub detail: String,
    pub figures: Vec<Figure>,
    pub evidence: Evidence,
    pub is_flagged: bool,
}

/// How far an answer can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Evidence {
    Proved,
    Strong,
    Moderate,
    Weak,
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// An estimate as it is printed under an answer.
#[derive(Debug, Serialize, Deserialize)]
pub struct Figure {
    pub label: String,
    pub value: String,
    /// The 95% interval, as "low to high".
    pub interval: String,
}

/// Something wrong with a game, or with the verdict on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Flag {
    ForcedWin,
    TrivialStrategy,
    DrawDeath,
    Lopsided,
    Undertrained,
}

impl Flag {
    /// The flag's name in `verdict.json`.
    pub fn key(self) -> &'static str {
        match self {
            Self::ForcedWin => "forced-win",
            Self::TrivialStrategy => "trivial-strategy",
            Self::DrawDeath => "draw-death",
            Self::Lopsided => "lopsided",
            Self::Undertrained => "undertrained",
        }
    }
}

/// The grounds for a flag.
#[derive(Debug, Serialize, Deserialize)]
pub struct Finding {
    pub flag: Flag,
    pub text: String,
    /// A game that shows the fault. Only `undertrained` has none.
    pub game: Option<Sample>,
}
