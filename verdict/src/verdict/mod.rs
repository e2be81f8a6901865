//! The verdict, as `verdict.json` holds it.

mod answers;
mod depth;
mod draws;
mod habits;
mod keys;
mod officers;
mod ranks;
mod sides;
mod strategies;

use std::collections::BTreeMap;

use agoge_arena::statistics::{Estimate, Tally};
use agoge_engine::notation::{fen, uci};
use agoge_engine::{Bitboard, Game, Outcome};
use agoge_store::Origin;
pub use answers::{Answer, Evidence, Figure, Finding, Flag};
pub use depth::{Depth, Rung, Yardstick};
pub use draws::{Cause, DrawLevel, Draws};
pub use habits::{Activity, Branch, Ending, Habits, Length, MainLine};
pub use officers::{ChainOfCommand, Officer};
pub use ranks::{Bomb, HiddenRanks};
use serde::{Deserialize, Serialize};
pub use sides::{ArmyTotals, Change, Replicate, Training, Trend};
pub use strategies::{Exploiter, Forced, Strategy, Tactic};

/// All that was found out about a variant. `docs/verdict-json.md` explains each key.
#[derive(Debug, Serialize, Deserialize)]
pub struct Verdict {
    pub format: u32,
    pub variant: String,
    pub rules_hash: String,
    /// The variant as the text of a rules file.
    pub rules: String,
    pub fog: bool,

    pub games: Games,
    pub budget: Spent,
    /// The run whose net training began from, if it did not begin from nothing.
    #[serde(default)]
    pub started_from: Option<Origin>,
    pub flags: Vec<Flag>,
    /// The answer to "Are the sides equal?", which is shown before the others. Older files lack it, and
    /// the four keys after it.
    #[serde(default)]
    pub sides: Option<Answer>,
    /// The material that would even the game, which is positive where White is ahead.
    #[serde(default)]
    pub gap_in_pawns: Option<Estimate>,
    #[serde(default)]
    pub army_totals: Option<ArmyTotals>,
    #[serde(default)]
    pub replicates: Vec<Replicate>,
    #[serde(default)]
    pub trend: Trend,
    pub answers: Vec<Answer>,
    pub white_score: Estimate,
    pub draw_rate: Estimate,
    pub unfinished_rate: Estimate,
    /// The score that moving first gains. Absent if the other side cannot start from the same
    /// position.
    pub first_move: Option<Estimate>,
    /// White's score above a half, with the first move's part taken out. Absent with `first_move`.
    pub army: Option<Estimate>,
    /// The starter's score above a half after some free moves. Only a small `first_move` has it.
    #[serde(default)]
    pub head_start: Option<Estimate>,
    pub drift: Option<Drift>,
    /// White's results in the measured games from the usual start.
    pub results: Tally,
    pub depth: Depth,
    pub forced: Option<Forced>,
    pub strategies: Vec<Strategy>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exploiter: Option<Exploiter>,
    pub draws: Draws,
    pub piece_values: BTreeMap<String, Estimate>,
    /// The figures of the chain of command. Only a game with officers has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<ChainOfCommand>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hidden_ranks: Option<HiddenRanks>,
    pub length: Length,
    pub endings: Vec<Ending>,
    #[serde(flatten)]
    pub habits: Habits,
    /// The grounds for each flag.
    pub findings: Vec<Finding>,
    pub samples: Vec<Sample>,
    #[serde(default)]
    pub puzzles: Vec<Puzzle>,
}

impl Verdict {
    /// Every answer, in the order in which they are shown.
    pub fn all_answers(&self) -> impl Iterator<Item = &Answer> {
        self.sides.iter().chain(&self.answers)
    }

    /// Whether the intervals allow for the seed of training.
    pub fn covers_the_seed(&self) -> bool {
        self.replicates.len() > 1
    }
}

/// How many games the verdict rests on.
#[derive(Debug, Serialize, Deserialize)]
pub struct Games {
    pub training: u64,
    pub measured: u64,
    pub distinct: u64,
    /// Further games, in which the other side moved first.
    pub swapped: u64,
}

/// The training and the search that the measured player had.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Spent {
    pub core_seconds: f64,
    pub simulations: u32,
    /// How many of the run's nets shared the measured games.
    pub nets: usize,
}

/// How the figures moved late in training: those of the newer half of the measured nets minus those
/// of the older half.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Drift {
    pub white_score: Estimate,
    pub draw_rate: Estimate,
}

/// A position from the main games in which one surprising move wins.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Puzzle {
    pub fen: String,
    /// The solution and the best play after it, in UCI notation.
    pub line: Vec<String>,
    /// What the search expects the mover to score with the solution, and with any other move.
    pub score: f64,
    pub next_best_score: f64,
    pub is_proved: bool,
}

/// A game kept as an example, which the report can replay.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sample {
    pub title: String,
    /// The start position, as FEN.
    pub start: String,
    /// The moves, in UCI notation.
    pub moves: Vec<String>,
    #[serde(flatten, with = "keys::outcome")]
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
            outcome,
        }
    }
}
