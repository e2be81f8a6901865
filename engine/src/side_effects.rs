//! What a move does beyond its own squares, under the rules that few games have.

use crate::definition::Slot;
use crate::{Bitboard, BySide, Color, Move, MoveKind, Piece, Position, Rules, Square};

/// The pieces whose check is a shak in shatar.
const SHAK_PIECES: [Slot; 3] = [Slot::KNIGHT, Slot::ROOK, Slot::BERS];

impl<B: Bitboard> Position<B> {
    /// To be called once a move has been made, and before the turn passes.
    #[inline(never)]
    pub(crate) fn apply_side_effects(
        &mut self,
        rules: &Rules<B>,
        mv: Move,
        captured: Option<Piece>,
    ) {
        let (us, def) = (self.side, &rules.def);
        if mv.kind() != MoveKind::Pass {
            if let Some(rule) = def.flip_enclosed_pieces {
                self.flip_enclosed(rules, rule, mv);
            }
            if self.gates.any() {
                self.pass_gates(rules, mv);
            }
            if def.leaves_walls() && !self.blockers().has(mv.from()) {
                self.toggle_wall(mv.from());
            }
        }
        if def.castling_dropped_piece && mv.kind() == MoveKind::Drop {
            self.grant_castling_to_dropped(rules, mv.to());
        }
        let wing = usize::from(mv.to() < mv.from());
        self.just_castled_to_win = mv.kind() == MoveKind::Castling && def.castling_wins[us][wing];
        if def.shatar_mate_rule {
            self.has_had_shak[!us] =
                self.king_is_attacked(rules, !us) && self.is_in_shak_series(rules, !us);
        }
        if def.chasing_rule && self.clock == 0 {
            self.quiet_checks = BySide::default();
        } else if def.chasing_rule && self.king_is_attacked(rules, !us) {
            self.quiet_checks[us] = self.quiet_checks[us].saturating_add(1);
        }
        if def.check_counting && self.king_is_attacked(rules, !us) {
            self.checks_left[us] = self.checks_left[us].saturating_sub(1);
        }
        if let Some(rule) = def.counting_rule {
            self.advance_count(rules, rule, captured, mv.kind() == MoveKind::Promotion);
        }
    }

    /// Whether the check on a side's king, or one before it in an unbroken series, is a shak.
    pub(crate) fn is_in_shak_series(&self, rules: &Rules<B>, side: Color) -> bool {
        self.has_had_shak[side]
            || self.holding(self.checkers(rules, side), rules.kinds_in(&SHAK_PIECES)).any()
    }

    /// Closes the gates that a move has touched, and brings in any piece that it gates.
    fn pass_gates(&mut self, rules: &Rules<B>, mv: Move) {
        let us = self.side;
        self.gates &= self.occupied() & !B::of(mv.to());
        if mv.kind() != MoveKind::Drop {
            self.gates &= !B::of(mv.from());
        }
        if let Some((kind, square)) = mv.gate() {
            self.change_hand(us, kind, -1);
            self.put_piece(rules, Piece::new(us, kind), square);
        }
        // A Cambodian king loses its leap once a rook has aimed at it, whatever stands between.
        if rules.def.cambodian_moves && self.of_slot(rules, us, Slot::ROOK).has(mv.to()) {
            self.gates &= !(self.royals(!us) & rules.lines.straight(mv.to()));
        }
        self.close_spent_gates(rules);
    }

    /// Closes the gates of a side that will never again have a piece to bring in.
    pub(crate) fn close_spent_gates(&mut self, rules: &Rules<B>) {
        for side in Color::BOTH {
            if !self.has_use_for_gates(rules, side) {
                self.gates &= !self.own(side);
            }
        }
    }

    pub(crate) fn has_use_for_gates(&self, rules: &Rules<B>, side: Color) -> bool {
        let def = &rules.def;
        def.gating && (!def.seirawan_gating || def.captures_to_hand || !self.hand_is_empty(side))
    }

    /// Lets a king on its castling square castle with a rook in the corner, if one of them was just dropped.
    fn grant_castling_to_dropped(&mut self, rules: &Rules<B>, dropped: Square) {
        let (us, def, board) = (self.side, &rules.def, rules.board);
        if def.castling_rank >= board.ranks || def.castling_king_file[us] >= board.files {
            return;
        }
        let rank = us.pick(def.castling_rank, board.ranks - 1 - def.castling_rank);
        let holds = |square, slots: &[Slot]| {
            self.own(us).has(square) && slots.contains(&self.slot_at(rules, square))
        };
        let king = board.square(def.castling_king_file[us], rank);
        let corners = B::from_squares([0, board.files - 1].map(|file| board.square(file, rank)));
        let rooks = (corners & !B::of(king)).filter(|rook| {
            let (king_file, rook_file) = rules.castling_files(us, rook > king);
            holds(rook, &def.castling_rook_pieces[us])
                && [king, rook].contains(&dropped)
                && king_file.max(rook_file) < board.files
        });
        if def.castling && rooks.any() && holds(king, &def.castling_king_piece[us]) {
            self.castling |= rooks | B::of(king);
            self.castling_king[us] = king;
        }
    }
}
