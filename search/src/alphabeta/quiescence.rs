//! The quiescence search: an exchange is played out before its position is judged.

use agoge_engine::{Bitboard, Move, MoveKind, Position};
use agoge_net::Evaluator;

use super::score::{self, INFINITY, MAX_PLY, Score};
use super::table::{Bound, Entry};
use super::worker::{Worker, key};

/// The most plies of one quiescence search. Where every move captures, nothing else would end it.
pub const MAX_PLIES: u32 = 8;

impl<B: Bitboard, E: Evaluator<B>> Worker<'_, B, E> {
    /// The policy says which captures are worth following, so no piece values are needed.
    pub fn quiesce(
        &mut self,
        position: &Position<B>,
        mut alpha: Score,
        beta: Score,
        ply: usize,
        plies_left: u32,
    ) -> Score {
        let key = key(position);
        let entry = self.table.get(key, ply);
        if let Some(entry) = entry.filter(|entry| beta - alpha == 1 && entry.settles(beta)) {
            return entry.score;
        }
        let raw = entry.map_or_else(|| self.evaluate(position), |entry| entry.evaluation);
        let evaluation = self.correct(position, ply, raw);
        if plies_left == 0 || ply >= MAX_PLY {
            return evaluation;
        }
        let in_check = position.is_in_check(self.rules, position.side_to_move());
        if !in_check && evaluation >= beta {
            if entry.is_none() {
                let bound = Bound::Unsearched;
                self.table.set(
                    key,
                    ply,
                    Entry { best: None, score: 0, bound, depth: 0, evaluation: raw },
                );
            }
            return score::tempered(evaluation, beta, 1);
        }

        let moves = &mut self.scratch.frames[ply].moves;
        position.fill_legal_moves(self.rules, moves);
        let is_noisy = |mv: Move| position.victim(mv).is_some() || mv.kind() == MoveKind::Promotion;
        // A side that must answer a check, or must capture, cannot stand pat.
        let is_forced = in_check
            || self.rules.definition().must_capture && moves.iter().all(|&mv| is_noisy(mv));
        let (mut best, mut best_move) = (if is_forced { -INFINITY } else { evaluation }, None);
        alpha = alpha.max(best);
        let max_gap = self.params.quiescence_gap;
        if is_forced || moves.iter().any(|&mv| is_noisy(mv)) {
            self.rank(position, ply, false, |mv, gap| is_forced || gap <= max_gap && is_noisy(mv));
            while let Some((gap, mv)) = self.next_move(ply) {
                // A loss is proved only once every move has been tried.
                if gap > max_gap && !score::is_lost(best) {
                    break;
                }
                let child = self.enter(position, mv, ply);
                let score = -child.ending.unwrap_or_else(|| {
                    self.quiesce(&child.position, -beta, -alpha, ply + 1, plies_left - 1)
                });
                self.leave();
                if self.is_aborted {
                    return 0;
                }
                best = best.max(score);
                if score > alpha {
                    (alpha, best_move) = (score, Some(mv));
                    self.extend_line(mv, ply);
                    if score >= beta {
                        break;
                    }
                }
            }
        }
        let bound = if best >= beta { Bound::Lower } else { Bound::Upper };
        self.table.set(
            key,
            ply,
            Entry { best: best_move, score: best, bound, depth: 0, evaluation: raw },
        );
        best
    }
}
