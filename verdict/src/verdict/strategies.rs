//! Trivial strategies, exploiters, and forced results.

use agoge_arena::statistics::{Estimate, Tally};
use agoge_engine::Color;
use serde::{Deserialize, Serialize};

use super::{Training, keys};

/// A trivial strategy: a way to play that needs no net and no search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tactic {
    /// The control: a strategy counts for nothing where moving at random does as well.
    Random,
    MirrorReflection,
    MirrorRotation,
    AlwaysCapture,
    Shuffle,
    FixedOpening,
    KingRush,
    BombRush,
    Waiting,
}

impl Tactic {
    pub const ALL: [Self; 9] = [
        Self::Random,
        Self::MirrorReflection,
        Self::MirrorRotation,
        Self::AlwaysCapture,
        Self::Shuffle,
        Self::FixedOpening,
        Self::KingRush,
        Self::BombRush,
        Self::Waiting,
    ];

    /// The words that follow "by" in a sentence.
    pub fn words(self) -> &'static str {
        match self {
            Self::Random => "moving at random",
            Self::MirrorReflection => "mirroring (by reflection)",
            Self::MirrorRotation => "mirroring (by rotation)",
            Self::AlwaysCapture => "always capturing",
            Self::Shuffle => "shuffling one piece",
            Self::FixedOpening => "one fixed opening",
            Self::KingRush => "a blind rush at the king",
            Self::BombRush => "a rush with the bomb",
            Self::Waiting => "only waiting",
        }
    }
}

/// How one side did with a tactic against the strongest player.
#[derive(Debug, Serialize, Deserialize)]
pub struct Strategy {
    pub name: Tactic,
    #[serde(with = "keys::side")]
    pub side: Color,
    #[serde(flatten)]
    pub results: Tally,
    pub score: Estimate,
}

impl Strategy {
    pub fn is_control(&self) -> bool {
        self.name == Tactic::Random
    }
}

/// How a net that was trained against the strongest player did against it, with both sides.
#[derive(Debug, Serialize, Deserialize)]
pub struct Exploiter {
    pub training: Training,
    #[serde(flatten)]
    pub results: Tally,
    pub score: Estimate,
}

/// The proved result of best play from the start.
#[derive(Debug, Serialize, Deserialize)]
pub struct Forced {
    pub result: String,
    /// The moves to the end of the game, in UCI. The loser holds out as long as the proof lets it.
    pub line: Vec<String>,
    pub method: String,
}

impl Forced {
    pub fn winner(&self) -> Option<Color> {
        keys::outcome::winner(&self.result)
    }
}
