//! How a search is to be run, and what it finds.

use std::time::Duration;

use agoge_engine::{Bitboard, Move, Payoff, Rules};
use agoge_net::{Evaluation, Evaluator};
use serde::{Deserialize, Serialize};

use crate::{AlphaBetaParams, Effort};

/// The time for a move from which alpha-beta plays better than MCTS.
const ALPHA_BETA_FROM: Duration = Duration::from_millis(5);

/// The searches of a game with nothing hidden.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Algorithm {
    Mcts,
    AlphaBeta,
}

/// All that decides how a net searches.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SearchOptions {
    pub effort: Effort,
    /// With none, [`SearchOptions::algorithm_for`] chooses.
    pub algorithm: Option<Algorithm>,
    pub alpha_beta: AlphaBetaParams,
    /// The most plies of alpha-beta.
    pub depth: Option<u8>,
    /// The root moves to which alpha-beta gives exact scores (MultiPV).
    pub lines: usize,
    /// The threads of a timed search. A fixed count always runs on one, so that it is reproducible.
    pub threads: usize,
    /// The opening plies in which a player picks among its near-best moves, so that its games vary.
    pub varied_plies: usize,
    /// The scale of the Gumbel noise by which sequential halving and the fog search vary their
    /// moves.
    pub temperature: f32,
    /// Whether a player of a hidden game also stops varying after those plies. Most go on, since one
    /// that can be predicted can be exploited.
    pub settles: bool,
    /// A budget of fewer simulations than this is spent by sequential halving, and any other by
    /// PUCT.
    pub halving_below: u32,
    /// The most root moves that halving searches.
    pub candidates: usize,
    /// How much a difference in value counts against the policy's logits.
    pub value_scale: f32,
    pub puct: PuctParams,
    /// How much less than an even game MCTS values a draw, from 0 to 1.
    pub contempt: f32,
    /// The options that replace those of MCTS in the fog.
    pub fog: FogOptions,
}

/// The parameters of PUCT, which decide how widely the search looks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PuctParams {
    /// The exploration constant: the weight of a move's prior against its value.
    pub cpuct: f32,
    /// The factor on the policy's logits: the inverse of lc0's policy temperature.
    pub sharpness: f32,
    /// First-play urgency: an unvisited move is taken to be this much worse than its parent's
    /// average.
    pub fpu_reduction: f32,
    /// How far, from 0 to 1, exploration follows the standard deviation of a node's values. With it
    /// a won game, in which all values are close, is still searched deeply.
    pub spread_weight: f32,
}

impl PuctParams {
    /// The parameters for matches and analysis. The net learns which move a short search will
    /// choose, so a long search needs its policy softened.
    pub const FOR_PLAY: Self =
        Self { cpuct: 1.0, sharpness: 0.55, fpu_reduction: 0.05, spread_weight: 0.45 };
    /// The parameters for self-play, where a few simulations say more when they are spent on one
    /// line.
    pub const FOR_TRAINING: Self =
        Self { cpuct: 1.0, sharpness: 1.0, fpu_reduction: 0.1, spread_weight: 0.0 };
}

impl SearchOptions {
    /// The default options for matches and analysis, as opposed to training games.
    pub fn for_play(effort: Effort) -> Self {
        Self {
            effort,
            algorithm: None,
            alpha_beta: AlphaBetaParams::TUNED,
            depth: None,
            lines: 1,
            threads: 1,
            varied_plies: 30,
            temperature: 1.0,
            settles: false,
            halving_below: 100,
            candidates: 12,
            value_scale: 0.7,
            puct: PuctParams::FOR_PLAY,
            contempt: 0.0,
            fog: FogOptions::FOR_PLAY,
        }
    }

    /// The temperature of a player of a hidden game, after this many plies.
    pub fn temperature_after(&self, plies: usize) -> f32 {
        if self.settles && plies >= self.varied_plies { 0.0 } else { self.temperature }
    }

    /// The same, but never zero, so that logits can be divided by it.
    pub fn divisor_after(&self, plies: usize) -> f32 {
        self.temperature_after(plies).max(1e-3)
    }

    /// The algorithm that was asked for. Else a count means MCTS simulations, and a time the stronger search.
    /// Only MCTS can take a turn as two decisions.
    pub fn algorithm_for<B: Bitboard>(
        &self,
        rules: &Rules<B>,
        evaluator: &impl Evaluator<B>,
    ) -> Algorithm {
        if rules.splits_turns() {
            return Algorithm::Mcts;
        }
        let is_long = self.effort.time().is_some_and(|time| time >= ALPHA_BETA_FROM);
        let stronger =
            if is_long && evaluator.is_cheap() { Algorithm::AlphaBeta } else { Algorithm::Mcts };
        self.algorithm.unwrap_or(stronger)
    }
}

/// How the search in the fog judges a move, and how far that moves the policy.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct FogOptions {
    /// Eta: logits gained for each unit of value.
    pub step: f32,
    /// Alpha: the pull towards uniform play.
    pub mixing: f32,
    /// Plies played after the candidate move, before the position is judged.
    pub replies: u32,
    /// The most plies of the quiescence search that follows the replies.
    pub captures: u32,
}

impl FogOptions {
    pub const FOR_PLAY: Self = Self { step: 60.0, mixing: 0.01, replies: 0, captures: 3 };

    /// A move's new logit: magnetic mirror descent with a uniform magnet (Sokota et al. 2023).
    pub fn improve(&self, logit: f32, value: f32) -> f32 {
        (logit + self.step * value) / (1.0 + self.mixing * self.step)
    }
}

/// What one search concluded.
#[derive(Clone, Debug)]
pub struct SearchResult {
    pub best: Move,
    pub evaluation: Evaluation,
    /// A win or a loss that is certain, and in how many plies at most.
    pub proof: Option<(Payoff, u16)>,
    /// The net's policy improved by the search, over all legal moves. Where the rules split a turn, it is over
    /// the pieces' moves, and then over the walls after the best one.
    pub policy: Vec<(Move, f32)>,
    /// The simulations of MCTS, or the nodes of alpha-beta.
    pub simulations: u32,
    /// The plies of the last iteration that alpha-beta completed.
    pub depth: Option<u8>,
}

/// A principal variation: a root move and the best play that the search expects after it.
#[derive(Clone, Debug)]
pub struct Line {
    /// The moves, of which there is at least one.
    pub moves: Vec<Move>,
    /// The value, from -1 to 1, to the side that makes the first move.
    pub value: f32,
    /// A proved win or loss for that side, and the most plies that it takes.
    pub proof: Option<(Payoff, u16)>,
}
