//! The verdict, as `verdict.json` holds it.

use std::collections::BTreeMap;

use agoge_engine::notation::{fen, uci};
use agoge_engine::{Bitboard, Game, Outcome};
use agoge_selfplay::arena::Tally;
use serde::{Deserialize, Serialize};

use crate::Answer;
use crate::experiments::{Command, Depth, Draws, Ending, Forced, Habits, Length, Strategy};
use crate::flags::{Finding, Flag};
use crate::statistics::Estimate;

#[derive(Debug, Serialize)]
pub struct Verdict {
    pub format: u32,
    pub variant: String,
    pub rules_hash: String,
    /// As a rules file.
    pub rules: String,
    pub fog: bool,
    /// With officers or contacts, no seat does.
    #[serde(skip)]
    pub players_search: bool,
    pub games: Games,
    pub budget: Spent,
    pub flags: Vec<Flag>,
    pub answers: Vec<Answer>,
    pub white_score: Estimate,
    pub draw_rate: Estimate,
    pub unfinished_rate: Estimate,
    /// Both are absent if the other side cannot start from the same position.
    pub first_move: Option<Estimate>,
    pub army: Option<Estimate>,
    pub drift: Option<Drift>,
    /// From White's side.
    pub results: Tally,
    pub depth: Depth,
    pub forced: Option<Forced>,
    pub strategies: Vec<Strategy>,
    pub draws: Draws,
    pub piece_values: BTreeMap<String, Estimate>,
    /// Only for a game with officers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<Command>,
    pub length: Length,
    pub endings: Vec<Ending>,
    #[serde(flatten)]
    pub habits: Habits,
    /// The grounds for each flag.
    pub findings: Vec<Finding>,
    pub samples: Vec<Sample>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Games {
    pub training: u64,
    pub measured: u64,
    pub distinct: u64,
    /// Further games, in which the other side moved first.
    pub swapped: u64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Spent {
    pub core_seconds: f64,
    pub simulations: u32,
    /// How many of the run's nets shared the measured games.
    pub nets: usize,
}

/// The newer half of those nets less the older half.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Drift {
    pub white_score: Estimate,
    pub draw_rate: Estimate,
}

/// A game that shows something.
#[derive(Clone, Debug, Serialize)]
pub struct Sample {
    pub title: String,
    pub start: String,
    /// In UCI.
    pub moves: Vec<String>,
    pub result: &'static str,
    pub reason: &'static str,
    #[serde(skip)]
    pub outcome: Outcome,
}

impl Sample {
    pub(crate) fn new<B: Bitboard>(
        title: impl Into<String>,
        game: &Game<B>,
        outcome: Outcome,
    ) -> Self {
        let rules = game.rules();
        Self {
            title: title.into(),
            start: fen::write(rules, game.start()),
            moves: game.replay().map(|(position, mv)| uci::write(rules, &position, mv)).collect(),
            result: outcome.result(),
            reason: outcome.reason.key(),
            outcome,
        }
    }
}
