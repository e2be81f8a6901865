//! Principal variation search: one node, with its pruning, reductions and extensions.

use agoge_engine::{Bitboard, Move, Payoff, Position, Rules};
use agoge_net::Evaluator;

use super::history::MoveKey;
use super::quiescence;
use super::score::{self, INFINITY, MAX_PLY, Score, log2};
use super::table::{Bound, Entry};
use super::worker::{Child, Worker, key};

const MAX_FUTILITY_DEPTH: i32 = 8;
const MIN_NULL_DEPTH: i32 = 3;
/// A side with fewer moves than this may well be in zugzwang, and tries no null move.
const FEWEST_MOVES_FOR_NULL: usize = 16;
/// From this depth a null move's cut-off must be confirmed by a shallower search of real moves.
const VERIFIED_NULL_DEPTH: i32 = 9;
const MIN_SINGULAR_DEPTH: i32 = 6;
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
    fn is_principal(&self) -> bool {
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

        let evaluation = entry.map_or_else(|| self.evaluate(position), |entry| entry.evaluation);
        self.scratch.frames[ply].evaluation = evaluation;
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
            self.table.set(key, ply, Entry { best, score, bound, depth: node.depth, evaluation });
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

    /// Searches the frame's moves, beginning with `first` and its extension. Gives the score, and the
    /// best move if one beat alpha.
    #[inline(always)]
    fn search_moves(
        &mut self,
        position: &Position<B>,
        mut node: Node,
        first: Option<(Move, i32)>,
        estimate: Score,
    ) -> (Score, Option<Move>) {
        let (ply, params, is_principal) = (node.ply, self.params, node.is_principal());
        let (mut best, mut best_move) = (-INFINITY, None);
        let (mut pending, mut is_ranked) = (first, false);
        self.scratch.frames[ply].tried.clear();
        loop {
            // The policy is not needed at all if the table's move causes a cut-off.
            if pending.is_none() && !std::mem::replace(&mut is_ranked, true) {
                let left_out = first.map(|(mv, _)| mv).or(node.excluded);
                self.rank(position, ply, true, |mv, _| Some(mv) != left_out);
            }
            let (gap, mv, extension) = match pending.take() {
                Some((mv, extension)) => (0.0, mv, extension),
                None => match self.next_move(ply) {
                    Some((gap, mv)) => (gap, mv, 0),
                    None => break,
                },
            };
            let place = self.scratch.frames[ply].tried.len() as i32;
            let deficit = (node.alpha - estimate).clamp(0, 500) as f32 / 100.0;
            let max_gap = params.pruning_gap + params.pruning_gap_per_ply * node.depth as f32
                - params.pruning_by_deficit * deficit;
            // A loss is proved only once every move has been tried.
            if !score::is_lost(best) && (gap > max_gap || place > 4 + 2 * node.depth * node.depth) {
                break;
            }

            let reduction = (place > 0).then(|| {
                params.reduction
                    + params.reduction_by_place * log2(node.depth as f32) * log2(1.0 + place as f32)
                    + params.reduction_by_gap * gap
                    + params.reduction_at_cut_nodes * f32::from(node.is_cut)
                    - params.principal_relief * f32::from(is_principal)
            });
            let child = self.enter(position, mv, ply);
            let score = self.search_child(&child, node, node.depth - 1 + extension, reduction);
            self.leave();
            if self.is_aborted {
                return (0, None);
            }
            best = best.max(score);
            if score > node.alpha {
                best_move = Some(mv);
                if is_principal {
                    self.extend_line(mv, ply);
                }
                if score >= node.beta {
                    self.note_cutoff(node);
                    break;
                }
                node.alpha = score;
            }
            let frame = &mut self.scratch.frames[ply];
            frame.tried.push(frame.played);
        }
        // Only an excluded move can leave a node with none.
        (if best == -INFINITY { node.alpha } else { best }, best_move)
    }

    /// A move's score for its mover. One with a `reduction` is not the first, and so is expected to fail
    /// low: it gets a null window and less depth, and each back only if it beats alpha without.
    #[inline(always)]
    pub fn search_child(
        &mut self,
        child: &Child<B>,
        node: Node,
        depth: i32,
        reduction: Option<f32>,
    ) -> Score {
        if let Some(ending) = child.ending {
            return -ending;
        }
        let full = node.child(depth);
        if let Some(reduction) = reduction {
            let scout = Node { alpha: full.beta - 1, is_cut: !node.is_cut, ..full };
            let reduced = (depth - reduction.max(0.0) as i32).max(depth.min(1));
            let mut score =
                -self.search(&child.position, Node { depth: reduced, is_cut: true, ..scout });
            if score > node.alpha && reduced < depth {
                score = -self.search(&child.position, scout);
            }
            if score <= node.alpha || !node.is_principal() {
                return score;
            }
        }
        -self.search(&child.position, full)
    }

    fn note_cutoff(&mut self, node: Node) {
        let preceding = self.preceding(node.ply);
        let (frame, cutoffs) = (&self.scratch.frames[node.ply], &mut self.scratch.cutoffs);
        cutoffs.note(frame.played, preceding, node.depth, true);
        frame.tried.iter().for_each(|&failed| cutoffs.note(failed, preceding, node.depth, false));
    }
}
