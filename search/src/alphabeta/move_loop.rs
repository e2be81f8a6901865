//! The moves of one node of the principal variation search: which are pruned, and how far each is reduced.

use agoge_engine::{Bitboard, Move, Position};
use agoge_net::Evaluator;

use super::history::MoveKey;
use super::pvs::Node;
use super::score::{self, INFINITY, Score, log2};
use super::worker::{Child, Worker};

impl<B: Bitboard, E: Evaluator<B>> Worker<'_, B, E> {
    /// Searches the frame's moves, beginning with `first` and its extension. Gives the score, and the
    /// best move if one beat alpha.
    #[inline(always)]
    pub fn search_moves(
        &mut self,
        position: &Position<B>,
        mut node: Node,
        first: Option<(Move, i32)>,
        estimate: Score,
    ) -> (Score, Option<Move>) {
        let (ply, params, is_principal) = (node.ply, self.params, node.is_principal());
        let (mut best, mut best_move) = (-INFINITY, None);
        let (mut pending, mut is_ranked) = (first, false);
        let doubt = self.scratch.frames[ply].correction.abs().min(200) as f32 / 100.0;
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
            let max_gap = params.pruning_gap
                + params.pruning_gap_per_ply * node.depth as f32
                + params.principal_pruning_gap * f32::from(is_principal)
                - params.pruning_by_deficit * deficit;
            // A loss is proved only once every move has been tried.
            if !score::is_lost(best) && (gap > max_gap || place > 4 + 2 * node.depth * node.depth) {
                break;
            }

            let reduction = (place > 0).then(|| {
                let context = self.scratch.frames[ply].context;
                let history = self.scratch.cutoffs.of(MoveKey::new(position, mv), context);
                params.reduction
                    + params.reduction_by_place * log2(node.depth as f32) * log2(1.0 + place as f32)
                    + params.reduction_by_gap * gap
                    + params.reduction_at_cut_nodes * f32::from(node.is_cut)
                    - params.principal_relief * f32::from(is_principal)
                    - params.history_relief * history
                    - params.correction_relief * doubt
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
                    best = score::tempered(best, node.beta, node.depth);
                    break;
                }
                node.alpha = score;
                // With one good move in hand, a second is less likely.
                node.depth -= i32::from(node.depth > 2 && !score::is_proved(score));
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
        let (frame, cutoffs) = (&self.scratch.frames[node.ply], &mut self.scratch.cutoffs);
        cutoffs.note(frame.played, frame.context, node.depth, true);
        frame
            .tried
            .iter()
            .for_each(|&failed| cutoffs.note(failed, frame.context, node.depth, false));
    }
}
