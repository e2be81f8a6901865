//! One thread of the search: its line of positions, and the steps that every kind of node takes.

use agoge_engine::{Bitboard, History, KindSet, Move, Position, Rules};
use agoge_net::Evaluator;

use super::AlphaBetaParams;
use super::correction::{CorrectionHistory, Likeness};
use super::history::{Context, CutoffHistory, MoveKey};
use super::score::{self, MAX_PLY, Score};
use super::table::Table;
use crate::Stop;

/// Nodes between checks of the clock.
const BATCH: u64 = 64;
/// The table's key has the n-move clock in steps of this many plies, so that positions with nearby
/// clocks can share an entry.
const CLOCK_GRAIN: u16 = 16;

/// What is kept for one ply of the current line.
#[derive(Clone, Default)]
pub struct Frame {
    pub moves: Vec<Move>,
    /// The moves that have yet to be tried, each with its gap.
    pub untried: Vec<(f32, Move)>,
    pub tried: Vec<MoveKey>,
    /// The net's evaluation, with `correction` added.
    pub evaluation: Score,
    pub correction: Score,
    pub likeness: Likeness,
    pub context: Context,
    /// The move being searched. It is the default for a null move.
    pub played: MoveKey,
    /// The principal variation from here.
    pub line: Vec<Move>,
}

/// One thread's working memory, kept between searches so that they do not allocate.
#[derive(Clone)]
pub struct Scratch {
    pub frames: Vec<Frame>,
    pub cutoffs: CutoffHistory,
    pub corrections: CorrectionHistory,
    /// The repetition history of the game and the current line.
    pub history: History,
    /// Spare repetition histories for null moves, across which nothing repeats.
    pub spare_histories: Vec<History>,
    pub logits: Vec<f32>,
}

impl Default for Scratch {
    fn default() -> Self {
        Self {
            frames: vec![Frame::default(); MAX_PLY + 1],
            cutoffs: CutoffHistory::default(),
            corrections: CorrectionHistory::default(),
            history: History::default(),
            spare_histories: Vec::new(),
            logits: Vec::new(),
        }
    }
}

pub struct Worker<'a, B: Bitboard, E> {
    pub rules: &'a Rules<B>,
    pub pawn_kinds: KindSet,
    pub table: &'a Table,
    pub params: &'a AlphaBetaParams,
    pub evaluator: &'a mut E,
    pub scratch: &'a mut Scratch,
    pub stop: &'a Stop,
    pub nodes: u64,
    pub max_nodes: u64,
    /// The depth of the iteration under way.
    pub root_depth: i32,
    /// Once this is set, every score on the way back to the root is meaningless.
    pub is_aborted: bool,
}

/// A position that a move has led to, and its score for the side to move if the game is over there.
pub struct Child<B: Bitboard> {
    pub position: Position<B>,
    pub ending: Option<Score>,
}

#[inline(always)]
pub fn key<B: Bitboard>(position: &Position<B>) -> u64 {
    let clocks = u64::from(position.clock() / CLOCK_GRAIN)
        | u64::from(position.count_left().map_or(0, |left| left + 1)) << 16;
    position.exact_key() ^ clocks.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl<B: Bitboard, E: Evaluator<B>> Worker<'_, B, E> {
    /// Plays a move of the position at `ply`. [`Worker::leave`] must follow.
    #[inline(always)]
    pub fn enter(&mut self, parent: &Position<B>, mv: Move, ply: usize) -> Child<B> {
        self.nodes += u64::from(!self.is_aborted);
        // The first iteration always ends, so that there is a move to play.
        self.is_aborted |= self.root_depth > 1
            && (self.nodes >= self.max_nodes
                || self.nodes.is_multiple_of(BATCH) && self.stop.is_due());
        self.scratch.frames[ply].played = MoveKey::new(parent, mv);
        self.scratch.frames[ply + 1].line.clear();
        let position = parent.after(self.rules, mv);
        self.table.prefetch(key(&position));
        self.scratch.history.push(self.rules, mv, &position);
        Child { ending: self.ending(&position, ply + 1), position }
    }

    #[inline(always)]
    pub fn leave(&mut self) {
        self.scratch.history.rewind(self.scratch.history.plies() - 1);
    }

    #[inline(always)]
    fn ending(&self, position: &Position<B>, ply: usize) -> Option<Score> {
        let (rules, history, us) = (self.rules, &self.scratch.history, position.side_to_move());
        if let Some(outcome) = position.outcome(rules) {
            return Some(score::of_ending(outcome.payoff(us), ply));
        }
        // What has been repeated once can be repeated again, so the first time is enough to judge.
        let repeated = history.repetition(rules, position, 2)?;
        Some(match history.repetition(rules, position, rules.definition().n_fold_rule) {
            Some(outcome) => score::of_ending(outcome.payoff(us), ply),
            None => score::of_likely(repeated.payoff(us)),
        })
    }

    #[inline(always)]
    pub fn evaluate(&mut self, position: &Position<B>) -> Score {
        score::of_value(self.evaluator.evaluate(position).value)
    }

    /// Sets up the frame for a position that the net has evaluated, and gives the corrected evaluation.
    #[inline(always)]
    pub fn correct(&mut self, position: &Position<B>, ply: usize, evaluation: Score) -> Score {
        let played = |back| Some(self.scratch.frames[ply.checked_sub(back)?].played);
        let preceding = [1, 2].map(|back| played(back).unwrap_or_default());
        let frame = &mut self.scratch.frames[ply];
        frame.likeness = Likeness::new(position, self.pawn_kinds, preceding);
        frame.context = Context { preceding, pawn_key: frame.likeness.pawn_key() };
        frame.correction = self.scratch.corrections.of(frame.likeness);
        frame.evaluation = evaluation + frame.correction;
        frame.evaluation
    }

    /// Fills the frame's untried moves with those of its legal moves that are `wanted`. Their gaps
    /// come from the policy and, in the main search, from the history of cut-offs too.
    #[inline(always)]
    pub fn rank(
        &mut self,
        position: &Position<B>,
        ply: usize,
        heeds_history: bool,
        wanted: impl Fn(Move, f32) -> bool,
    ) {
        let Scratch { frames, cutoffs, logits, .. } = &mut *self.scratch;
        let Frame { moves, untried, context, .. } = &mut frames[ply];
        self.evaluator.logits(position, moves, logits);
        if heeds_history {
            for (logit, &mv) in logits.iter_mut().zip(&*moves) {
                *logit +=
                    self.params.history_weight * cutoffs.of(MoveKey::new(position, mv), *context);
            }
        }
        let highest = logits.iter().fold(f32::MIN, |a, &b| if b > a { b } else { a });
        let gaps = logits.iter().map(|logit| (highest - logit) * std::f32::consts::LOG2_E);
        untried.clear();
        untried.extend(gaps.zip(moves.iter().copied()).filter(|&(gap, mv)| wanted(mv, gap)));
    }

    /// Takes the likeliest of the untried moves. Most nodes try few, so they are not sorted.
    #[inline(always)]
    pub fn next_move(&mut self, ply: usize) -> Option<(f32, Move)> {
        let untried = &mut self.scratch.frames[ply].untried;
        let (mut best, mut least) = (0, untried.first()?.0);
        for (index, &(gap, _)) in untried.iter().enumerate() {
            if gap < least {
                (best, least) = (index, gap);
            }
        }
        Some(untried.swap_remove(best))
    }

    /// Makes the principal variation at `ply` this move and the one that was found after it.
    pub fn extend_line(&mut self, mv: Move, ply: usize) {
        let [frame, next, ..] = &mut self.scratch.frames[ply..] else { return };
        frame.line.clear();
        frame.line.push(mv);
        frame.line.extend(&next.line);
    }
}
