//! The rules of reversi, ataxx and their kin: where a piece may be dropped, and which enemies it turns.

use crate::definition::{DropRule, FlipRule};
use crate::{Bitboard, Move, MoveKind, Piece, Position, Rules, Square};

const STRAIGHT_STEPS: [(i8, i8); 4] = [(0, -1), (0, 1), (-1, 0), (1, 0)];

impl<B: Bitboard> Position<B> {
    /// The empty squares of `among` on which `enclosingDrop` lets the side to move drop a piece.
    pub(crate) fn enclosing_drops(&self, rules: &Rules<B>, among: B) -> B {
        if (rules.enclosing_drop_start & !self.blockers()).any() {
            return among & rules.enclosing_drop_start;
        }
        let (board, ours, theirs) = (rules.board, self.own(self.side), self.own(!self.side));
        let is_stopped =
            |at, step| board.offset(at, step).is_none_or(|next| self.blockers().has(next));
        let can_slide_in = |at, (right, up): (i8, i8)| {
            is_stopped(at, (right, up))
                && board.ray(at, (-right, -up)).all(|way| !self.blockers().has(way))
        };
        let beside = |at| rules.lines.neighbours(at);
        match rules.def.enclosing_drop {
            None => among,
            Some(DropRule::Reversi) => among.filter(|at| self.enclosed(rules, at, ours).any()),
            Some(DropRule::Ataxx) => among.filter(|at| (beside(at) & ours).any()),
            Some(DropRule::Snort) => {
                among.filter(|at| (beside(at) & rules.lines.straight(at) & theirs).is_empty())
            }
            Some(DropRule::Top) => among.filter(|at| is_stopped(at, (0, -1))),
            Some(DropRule::AnySide) => {
                among.filter(|at| STRAIGHT_STEPS.iter().any(|&step| can_slide_in(at, step)))
            }
        }
    }

    /// The rows of the mover's enemies that lie between a square and one of the `ends`.
    fn enclosed(&self, rules: &Rules<B>, square: Square, ends: B) -> B {
        let theirs = self.own(!self.side);
        if (rules.lines.neighbours(square) & theirs).is_empty() {
            return B::EMPTY;
        }
        let rows = rules.lines.slide(square, ends, !theirs).squares();
        rows.fold(B::EMPTY, |all, end| all | rules.lines.between(square, end))
    }

    /// Turns the enemies that a move, which has just been made, encloses.
    pub(crate) fn flip_enclosed(&mut self, rules: &Rules<B>, rule: FlipRule, mv: Move) {
        let (us, to, is_drop) = (self.side, rules.landing(mv), mv.kind() == MoveKind::Drop);
        let neighbours = rules.lines.neighbours(to);
        let flipped = match rule {
            // As in Fairy-Stockfish, the square that a piece has left still closes a row.
            FlipRule::Reversi if !is_drop => {
                self.enclosed(rules, to, self.own(us) | B::of(mv.from()))
            }
            FlipRule::Reversi => self.enclosed(rules, to, self.own(us)),
            FlipRule::Quadwrangle if is_drop && (neighbours & self.own(us)).is_empty() => B::EMPTY,
            FlipRule::Ataxx | FlipRule::Quadwrangle => neighbours & self.own(!us),
        };
        for square in flipped.squares() {
            let kind = self.remove_piece(rules, square).kind();
            self.put_piece(rules, Piece::new(us, kind), square);
        }
        self.revoke_castling(flipped);
        self.en_passant = B::EMPTY;
    }
}
