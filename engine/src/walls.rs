//! The walls that a player places: the duck, the amazons' arrows and the like.
//!
//! A piece's move and the wall after it are one [`Move`], of which a position may have thousands. A search
//! takes them as two [decisions](Move::decisions), with the same side to move between them.

use crate::definition::WallingRule;
use crate::rules::PieceClass;
use crate::{Bitboard, Color, Move, MoveKind, Position, Rules, Square};

impl<B: Bitboard> Position<B> {
    /// Plays a whole turn, or one of its decisions.
    #[inline(never)]
    pub(crate) fn play_with_walls(&mut self, rules: &Rules<B>, mv: Move) {
        if mv.kind() == MoveKind::Wall && rules.def.wall_or_move {
            self.play_without_walls(rules, Move::new(MoveKind::Pass, mv.from(), mv.from()));
            self.passes = 0;
            self.lift_duck(rules);
            self.toggle_wall(mv.to());
        } else if mv.kind() == MoveKind::Wall {
            self.set_open_walls(B::EMPTY);
            self.toggle_wall(mv.to());
            self.en_passant &= !B::of(mv.to());
            (self.side, self.ply) = (!self.side, self.ply.saturating_add(1));
        } else if rules.def.wall_or_move {
            self.play_without_walls(rules, mv);
        } else {
            let (open, turn) = (self.open_walls_after(rules, mv), (self.side, self.ply));
            self.play_without_walls(rules, mv);
            (self.side, self.ply) = turn;
            self.lift_duck(rules);
            self.set_open_walls(open);
            if let Some(square) = mv.wall() {
                self.play_with_walls(rules, Move::walling(square));
            }
        }
    }

    fn lift_duck(&mut self, rules: &Rules<B>) {
        (self.walls() ^ self.lasting_walls(rules))
            .squares()
            .for_each(|duck| self.toggle_wall(duck));
    }

    /// The walls that will still stand once another has been placed.
    fn lasting_walls(&self, rules: &Rules<B>) -> B {
        if rules.def.walling_rule == Some(WallingRule::Duck) { B::EMPTY } else { self.walls() }
    }

    /// The squares on which a wall may go after a piece's move, or after a pass that stands for no move.
    #[inline(never)]
    pub(crate) fn open_walls_after(&self, rules: &Rules<B>, mv: Move) -> B {
        let (left, reached) = match mv.kind() {
            MoveKind::Castling => {
                let (king, rook) = rules.castling_targets(mv);
                (B::of(mv.to()), B::of(king) | B::of(rook))
            }
            MoveKind::EnPassant => (B::of(self.en_passant_victim), B::of(mv.to())),
            _ => (B::EMPTY, B::of(mv.to())),
        };
        let blockers = self.blockers() & !left & !B::of(mv.from()) | reached;
        let empty = rules.walling_region[self.side] & !blockers;
        let open = match rules.def.walling_rule {
            Some(WallingRule::Arrow) => {
                let (piece, from) = (self.mover(mv), rules.landing(mv));
                empty
                    & self.quiet_moves_through(rules, piece, from, blockers)
                    & rules.reach.quiet_moves(piece, from).usual
            }
            Some(WallingRule::Edge) => empty.filter(|square| {
                let beside = rules.lines.neighbours(square) & rules.lines.straight(square);
                beside.count() < 4 || (beside & self.walls()).any()
            }),
            _ => empty,
        };
        if rules.royalty.all.is_empty() {
            open
        } else {
            self.walls_that_keep_royals_safe(rules, mv, open)
        }
    }

    /// Those of the `open` walls with which a move leaves the mover's royal pieces out of check, and
    /// gives no check that the rules forbid.
    fn walls_that_keep_royals_safe(&self, rules: &Rules<B>, mv: Move, open: B) -> B {
        let mut next = *self;
        next.play_without_walls(rules, mv);
        let is_safe = |placed: B| {
            let walls = self.lasting_walls(rules) | placed;
            let is_checked = |side: Color| {
                next.king(rules, side).is_some_and(|king| {
                    next.attacked_through(rules, king, !side, next.occupied() | walls)
                })
            };
            !is_checked(self.side)
                && (rules.def.checking || !is_checked(!self.side))
                && self.keeps_pseudo_royals_safe(rules, mv, &next, walls)
                && !(mv.kind() == MoveKind::Castling
                    && self.castles_pseudo_royal_through_check(rules, mv, walls))
        };
        // Only a hopper can gain an attack by a wall.
        let has_hoppers = |side| next.of_class(side, PieceClass::Irregular).any();
        if !Color::BOTH.into_iter().any(has_hoppers) && is_safe(B::EMPTY) {
            return open;
        }
        open.filter(|square| is_safe(B::of(square)))
    }

    /// Replaces each move of a piece with the turns that it begins.
    #[inline(never)]
    pub(crate) fn add_walls(&self, rules: &Rules<B>, moves: &mut Vec<Move>) {
        let piece_moves = moves.len();
        for index in 0..piece_moves {
            let mv = moves[index];
            moves.extend(self.open_walls_after(rules, mv).squares().map(|wall| mv.with_wall(wall)));
        }
        moves.drain(..piece_moves);
    }

    /// Calls `visit` for each of a side's pieces and each empty square in its way. It is given the square, and
    /// the quiet moves and the captures that a wall there would cost the piece.
    pub fn each_obstruction(
        &self,
        rules: &Rules<B>,
        side: Color,
        mut visit: impl FnMut(Square, B, B),
    ) {
        let empty = !self.blockers();
        for from in self.own(side).squares() {
            let (piece, lines) = (self.piece(from), &rules.lines);
            let ((quiet, attacks), reach) =
                (self.scope(rules, piece, from), rules.reach.of(piece, from));
            for wall in ((quiet | attacks) & empty).squares() {
                let behind = lines.through(from, wall) & !lines.between(from, wall);
                let lost = |slides: B| slides & behind | B::of(wall);
                visit(
                    wall,
                    quiet & empty & lost(reach.slide_quiet),
                    attacks & self.own(!side) & lost(reach.slide_capture),
                );
            }
        }
    }
}

impl<B: Bitboard> Rules<B> {
    /// The square of the wall that goes with a piece's move, whether it is chosen or left behind.
    pub(crate) fn wall_of(&self, mv: Move) -> Option<Square> {
        mv.wall().or(self.def.leaves_walls().then(|| mv.from()))
    }
}
