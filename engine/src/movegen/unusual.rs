//! The moves that only a few games have: side captures, walls, gating, the first leaps of Cambodian
//! chess and sittuyin's promotions.

use super::MoveSink;
use super::generator::MoveGenerator;
use crate::definition::Slot;
use crate::rules::PromotionChoice;
use crate::{Bitboard, Move, MoveKind, Piece, Square};

impl<B: Bitboard, S: MoveSink<B>> MoveGenerator<'_, B, S> {
    /// Adds the moves that capture on a square other than their last.
    #[inline(never)]
    pub(super) fn side_captures(&mut self) {
        let (position, rules, us) = (self.position, self.rules, self.position.side);
        if !rules.has_side_captures {
            return;
        }
        for from in position.own(us).squares() {
            let piece = position.piece(from);
            let by_victim =
                rules.reach.side_captures(piece, from).chunk_by(|a, b| a.victim == b.victim);
            for ways in by_victim.filter(|ways| position.own(!us).has(ways[0].victim)) {
                let open = ways
                    .iter()
                    .filter(|way| way.is_open(from, position.blockers(), position.own(!us)));
                let landings =
                    B::from_squares(open.map(|way| way.path.target)) & rules.info(piece).may_land;
                self.add_if_legal(Move::side_capture(from, ways[0].victim, from), landings);
            }
        }
    }

    /// Adds the walls that may be placed instead of a move. Each has the side's first piece as its origin,
    /// which is how Fairy-Stockfish writes it.
    #[inline(never)]
    pub(super) fn walls(&mut self) {
        let (position, rules, us) = (self.position, self.rules, self.position.side);
        let first = position.own(us).squares().next();
        if let Some(from) = first.filter(|_| !position.king_is_attacked(rules, us)) {
            let open = position.open_walls_after(rules, Move::new(MoveKind::Pass, from, from));
            self.sink.add(Move::new(MoveKind::Wall, from, from), open);
        }
    }

    /// Adds the first moves of pieces on gates, each with a piece from the hand put in the mover's place.
    /// The move must be legal without that piece.
    #[inline(never)]
    pub(super) fn gatings(&mut self) {
        let (position, rules, us) = (self.position, self.rules, self.position.side);
        for from in (position.gates & position.own(us)).squares() {
            let (piece, plain) = (position.piece(from), Move::new(MoveKind::Plain, from, from));
            let ((quiet, attacks), info) = (position.scope(rules, piece, from), rules.info(piece));
            let targets = quiet & !position.blockers() | attacks & position.own(!us);
            let targets = targets & info.may_land & !info.promotion_zone;
            self.add_gatings(
                plain,
                from,
                targets.filter(|to| position.is_legal(rules, plain.aimed_at(to))),
            );
        }
        let king = position.castling_king[us];
        for rook in (position.castling & position.own(us) & !B::of(king)).squares() {
            let mv = Move::new(MoveKind::Castling, king, rook);
            if position.may_castle(rules, mv) {
                let (king_to, rook_to) = rules.castling_targets(mv);
                let left = (B::of(king) | B::of(rook)) & !B::of(king_to) & !B::of(rook_to);
                for gate in (left & position.gates).squares() {
                    self.add_gatings(mv, gate, B::of(rook));
                }
            }
        }
    }

    fn add_gatings(&mut self, template: Move, gate: Square, targets: B) {
        let us = self.position.side;
        for (kind, _) in self.position.hand(us) {
            if self.rules.info(Piece::new(us, kind)).drop_region.has(gate) {
                self.sink.add(template.gating(kind, gate), targets);
            }
        }
    }

    /// Adds the leap that a king out of check, or a fers, may make to an empty square as its first move.
    #[inline(never)]
    pub(super) fn cambodian_leaps(&mut self) {
        let (position, rules, us) = (self.position, self.rules, self.position.side);
        for from in (position.gates & position.own(us)).squares() {
            let leaps: &[(i8, i8)] = match position.slot_at(rules, from) {
                Slot::KING if !position.king_is_attacked(rules, us) => &[(-2, 1), (2, 1)],
                Slot::FERS => &[(0, 2)],
                _ => continue,
            };
            let target =
                |&(right, up): &(i8, i8)| rules.board.offset(from, (right, us.pick(up, -up)));
            let (usual, _) = position.scope(rules, position.piece(from), from);
            let targets = B::from_squares(leaps.iter().filter_map(target)) & !position.blockers();
            self.add_if_legal(Move::new(MoveKind::Plain, from, from), targets & !usual);
        }
    }

    /// Adds the promotions of a pawn that stands in its zone, or is its side's last. It stays put or makes
    /// the new piece's move, and may then attack nothing.
    #[inline(never)]
    pub(super) fn sittuyin_promotions(&mut self) {
        let (position, rules, us) = (self.position, self.rules, self.position.side);
        let pawns = position.of_slot(rules, us, Slot::PAWN);
        let may_promote =
            |from| pawns.is_single() || rules.def.promotion_region[us].has(rules.board, from);
        for from in pawns.filter(may_promote).squares() {
            for &PromotionChoice { kind, limit } in &rules.promotions[us] {
                if !self.is_under_limit(kind, limit) {
                    continue;
                }
                let blockers = position.blockers() ^ B::of(from);
                let attacks =
                    |at| position.attacks_through(rules, Piece::new(us, kind), at, blockers);
                let targets = attacks(from) & !blockers | B::of(from);
                let harmless = targets.filter(|to| (attacks(to) & position.own(!us)).is_empty());
                self.add_if_legal(
                    Move::new(MoveKind::Promotion, from, from).becoming(kind),
                    harmless,
                );
            }
        }
    }

    /// The squares on which a piece may be dropped if the side's bishops are to end up on both colours alike.
    pub(super) fn leaving_bishops_apart(&self, dropped: Slot) -> B {
        let (position, rules, us) = (self.position, self.rules, self.position.side);
        let Some(bishop) = rules.kinds_in(&[Slot::BISHOP]).iter().next() else { return B::ALL };
        let placed = position.of_slot(rules, us, Slot::BISHOP);
        let all = placed.count() + u32::from(position.in_hand(us, bishop));
        let room = rules.info(Piece::new(us, bishop)).drop_region & !position.blockers();
        let mut allowed = B::ALL;
        for colour in [rules.dark_squares, !rules.dark_squares] {
            let places = ((placed | room) & colour).count();
            if dropped == Slot::BISHOP {
                allowed &=
                    if (placed & colour).count() < all.div_ceil(2) { B::ALL } else { !colour };
            } else if places < all / 2 {
                return B::EMPTY;
            } else if places == all / 2 {
                allowed &= !(room & colour);
            }
        }
        allowed
    }
}
