//! Principal variation search: one node, with the cut-offs and extensions that come before its moves.

use agoge_engine::{Bitboard, Move, Payoff, Position, Rules};
use agoge_net::Evaluator;

use super::history::MoveKey;
use super::quiescence;
use super::score::{self, MAX_PLY, Score};
use super::table::{Bound, Entry};
use super::worker::{Worker, key};

const MAX_FUTILITY_DEPTH: i32 = 8;
const MIN_NULL_DEPTH: i32 = 3;
/// A side with fewer moves than this may well be in zugzwang, and tries no null move.
const FEWEST_MOVES_FOR_NULL: usize = 16;
/// From this depth a null move's cut-off must be confirmed by a shallower search of real moves.
const VERIFIED_NULL_DEPTH: i32 = 9;
const MIN_SINGULAR_DEPTH: i32 = 5;
/// From this depth a node with no move in the table is searched a ply less (internal iterative reduction).
const MIN_UNGUIDED_DEPTH: i32 = 4;

/// What one search of a position is asked.
#[derive(Clone, Copy)]
pub struct Node {
    pub alpha: Score,
    pub beta: Score,
    pub depth: i32,
    pub ply: usize,
    /// Whether it is expected to fail high.
    pub is_cut: bool,
    pub may_skip_turn: bool,
    /// The move that is left out, to learn whether it is singular.
    pub excluded: Option<Move>,
}

impl Node {
    pub fn is_principal(&self) -> bool {
        self.beta - self.alpha > 1
    }

    /// The node after a move, with this node's window.
    pub fn child(&self, depth: i32) -> Self {
        Self {
            alpha: -self.beta,
            beta: -self.alpha,
            depth,
            ply: self.ply + 1,
            is_cut: !self.is_principal() && !self.is_cut,
            may_skip_turn: true,
            excluded: None,
        }
    }
}

/// Whether the rules make it a burden to move so rarely that skipping a turn gives a lower bound. That
/// fails where captures or drops are forced, where losing wins, and where moves use up the board.
fn rewards_moving<B: Bitboard>(rules: &Rules<B>) -> bool {
    let def = rules.definition();
    !(def.must_capture || def.must_drop || def.builds_walls() || def.has_passes())
        && def.flip_enclosed_pieces.is_none()
        && def.enclosing_drop.is_none()
        && (def.checkmate_value, def.connect_value) == (Payoff::Loss, Payoff::Win)
        && def.stalemate_value != Payoff::Win
        && def.extinction_value != Some(Payoff::Win)
}

impl<B: Bitboard, E: Evaluator<B>> Worker<'_, B, E> {
    /// The score of a position in which the game is not over. Outside the window it is only a bound.
    pub fn search(&mut self, position: &Position<B>, mut node: Node) -> Score {
        let (ply, is_principal) = (node.ply, node.is_principal());
        if node.depth <= 0 || ply >= MAX_PLY {
            // The first iteration cannot be cut short, so it must not be able to grow.
            let plies = if self.root_depth > 1 { quiescence::MAX_PLIES } else { 0 };
            return self.quiesce(position, node.alpha, node.beta, ply, plies);
        }
        // Mate distance pruning: no end can come before the next ply.
        let quickest = score::of_ending(Payoff::Win, ply + 1);
        if quickest <= node.alpha {
            return quickest;
        } else if -quickest >= node.beta {
            return -quickest;
        }
        let key = key(position);
        let entry = self.table.get(key, ply);
        let may_cut = !is_principal && node.excluded.is_none();
        if let Some(entry) = entry
            && may_cut
            && entry.depth >= node.depth
            && entry.settles(node.beta)
        {
            return entry.score;
        }

        let raw = entry.map_or_else(|| self.evaluate(position), |entry| entry.evaluation);
        let evaluation = self.correct(position, ply, raw);
        let is_improving = ply >= 2 && evaluation > self.scratch.frames[ply - 2].evaluation;
        let better_known = entry.filter(|entry| entry.settles(evaluation));
        let estimate = better_known.map_or(evaluation, |entry| entry.score);
        let in_check = position.is_in_check(self.rules, position.side_to_move());
        let may_guess =
            may_cut && !in_check && !score::is_proved(node.beta) && !score::is_proved(estimate);
        // Reverse futility pruning. It assumes nothing of the game, since the net has learned what
        // having to move is worth.
        let margin =
            self.params.futility_margin * (node.depth as f32 - 0.5 * f32::from(is_improving));
        if may_guess && node.depth <= MAX_FUTILITY_DEPTH && estimate - margin as Score >= node.beta
        {
            return (estimate + node.beta) / 2;
        }

        position.fill_legal_moves(self.rules, &mut self.scratch.frames[ply].moves);
        if may_guess
            && estimate - self.params.null_margin as Score >= node.beta
            && let Some(score) = self.skip_turn(position, node)
        {
            return score;
        }
        let is_legal = |mv: &Move| self.scratch.frames[ply].moves.contains(mv);
        let hint = entry.and_then(|entry| entry.best).filter(is_legal);
        if hint.is_none() && node.depth >= MIN_UNGUIDED_DEPTH && (is_principal || node.is_cut) {
            node.depth -= 1;
        }
        let mut extension = 0;
        if let Some((entry, hint)) = entry.zip(hint)
            && let Some((rivals, threshold)) = self.search_rivals(position, node, entry, hint)
        {
            if rivals < threshold {
                extension = 1;
            } else if may_guess && threshold >= node.beta {
                // Multi-cut: the table's move is not the only one that is good enough.
                return threshold;
            } else if !is_principal && (entry.score >= node.beta || node.is_cut) {
                // It has rivals, and any of them would do.
                extension = -2;
            }
        }

        let first = hint.filter(|_| node.excluded.is_none()).map(|mv| (mv, extension));
        let (score, best) = self.search_moves(position, node, first, estimate);
        if !self.is_aborted && node.excluded.is_none() {
            let bound = match best {
                None => Bound::Upper,
                Some(_) if score >= node.beta => Bound::Lower,
                Some(_) => Bound::Exact,
            };
            let entry = Entry { best, score, bound, depth: node.depth, evaluation: raw };
            self.table.set(key, ply, entry);
            // A bound shows an error only if the evaluation is on its wrong side.
            if !in_check && !score::is_proved(score) && entry.settles(evaluation) {
                let error = ((score - evaluation) * node.depth) as f32;
                let likeness = self.scratch.frames[ply].likeness;
                self.scratch.corrections.shift(likeness, self.params.correction_rate * error);
            }
        }
        score
    }

    /// Null move pruning: the node's score, if it fails high even after the enemy has moved twice.
    fn skip_turn(&mut self, position: &Position<B>, node: Node) -> Option<Score> {
        if !node.may_skip_turn
            || node.depth < MIN_NULL_DEPTH
            || self.scratch.frames[node.ply].moves.len() < FEWEST_MOVES_FOR_NULL
            || !rewards_moving(self.rules)
        {
            return None;
        }
        let skipped = Some(position.with_turn_skipped());
        let skipped = skipped.filter(|skipped| skipped.outcome(self.rules).is_none())?;
        let mut fresh = self.scratch.spare_histories.pop().unwrap_or_default();
        fresh.restart(self.rules, &skipped);
        let history = std::mem::replace(&mut self.scratch.history, fresh);
        self.scratch.frames[node.ply].played = MoveKey::default();

        let depth = node.depth - 3 - node.depth / 3;
        let score = -self.search(&skipped, Node { may_skip_turn: false, ..node.child(depth) });
        let used = std::mem::replace(&mut self.scratch.history, history);
        self.scratch.spare_histories.push(used);
        let holds = score >= node.beta
            && (node.depth < VERIFIED_NULL_DEPTH
                || self.search(position, Node { depth, may_skip_turn: false, ..node })
                    >= node.beta);
        holds.then_some(if score::is_proved(score) { node.beta } else { score })
    }

    /// For a singular extension: the score of the best move but the table's, and the threshold under
    /// which that makes the table's singular. `None` if the entry does not warrant the search.
    fn search_rivals(
        &mut self,
        position: &Position<B>,
        node: Node,
        entry: Entry,
        hint: Move,
    ) -> Option<(Score, Score)> {
        let is_warranted = node.excluded.is_none()
            && node.depth >= MIN_SINGULAR_DEPTH
            && node.ply < 2 * self.root_depth as usize
            && entry.depth >= node.depth - 3
            && entry.settles(entry.score)
            && !score::is_proved(entry.score);
        is_warranted.then(|| {
            let beta = entry.score - (self.params.singular_margin * node.depth as f32) as Score;
            let depth = (node.depth - 1) / 2;
            let rivals = Node { alpha: beta - 1, beta, depth, excluded: Some(hint), ..node };
            let score = self.search(position, rivals);
            self.scratch.frames[node.ply].line.clear();
            (score, beta)
        })
    }
}
