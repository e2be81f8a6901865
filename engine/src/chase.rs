//! The moves that chase a piece, by the rules of the Asian Xiangqi Federation as Fairy-Stockfish reads them.

use crate::definition::Slot;
use crate::{Bitboard, Color, Move, MoveKind, Position, Rules, Square};

/// A piece's class. An attack on a piece of a higher class is a chase even if that piece is protected.
fn class(slot: Slot) -> Option<u8> {
    match slot {
        Slot::ROOK => Some(3),
        Slot::HORSE | Slot::CANNON => Some(2),
        Slot::ELEPHANT | Slot::FERS => Some(1),
        _ => None,
    }
}

/// A position just after a move, seen from the side whose pieces may have been chased.
struct Hunt<'a, B: Bitboard> {
    rules: &'a Rules<B>,
    position: &'a Position<B>,
    /// The pieces that can be chased: all but the king, and the soldiers that have not crossed the river.
    quarry: B,
    /// The pieces that protect nothing, since they must shield their king.
    pinned: B,
}

impl<B: Bitboard> Position<B> {
    /// The pieces of the side to move that are chased by `mv`, which led here from `before`.
    #[inline(never)]
    pub(crate) fn chased(&self, rules: &Rules<B>, before: &Self, mv: Move) -> B {
        if matches!(mv.kind(), MoveKind::Pass | MoveKind::Castling) {
            return B::EMPTY;
        }
        let (us, shields) = (self.side, self.shields(rules, self.side));
        let hunt = Hunt::new(rules, self, shields);
        let new_shields = shields & !before.shields(rules, us);
        let mut chased = B::EMPTY;
        for hunter in self.own(!us).squares() {
            chased |= hunt.chased_by(hunter, hunt.new_attacks(hunter, before.blockers(), mv));
        }
        for guard in (new_shields & self.own(us)).squares() {
            chased |= hunt.left_unprotected(guard);
        }
        for hunter in (new_shields & self.own(!us)).squares() {
            chased |= hunt.taken_with_check(hunter);
        }
        chased
    }

    /// The pieces, of either side, whose going would uncover an attack on a side's king.
    fn shields(&self, rules: &Rules<B>, side: Color) -> B {
        let Some(king) = self.king(rules, side) else { return B::EMPTY };
        let attackers = |occupied| self.attackers(rules, king, !side, occupied);
        let checkers = attackers(self.blockers());
        (self.occupied() ^ B::of(king)).filter(|square| {
            (attackers(self.blockers() ^ B::of(square)) & !checkers & !B::of(square)).any()
        })
    }
}

impl<'a, B: Bitboard> Hunt<'a, B> {
    fn new(rules: &'a Rules<B>, position: &'a Position<B>, shields: B) -> Self {
        let (us, board) = (position.side, rules.board);
        let own_rank = |square| us.pick(board.rank(square), board.ranks - 1 - board.rank(square));
        let soldiers = position.of_slot(rules, us, Slot::SOLDIER);
        let at_home = soldiers.filter(|square| own_rank(square) < rules.def.soldier_promotion_rank);
        let king = position.of_slot(rules, us, Slot::KING);
        let their_king = position.king(rules, !us).filter(|_| rules.def.flying_general);
        let on_its_file =
            their_king.map_or(B::EMPTY, |square| rules.lines.file(square)) & position.own(us);
        let stands_alone = (on_its_file & king).any() && on_its_file.count() == 2;
        let pinned = shields | if stands_alone { on_its_file & !king } else { B::EMPTY };
        Self { rules, position, quarry: position.own(us) & !king & !at_home, pinned }
    }

    fn attacks(&self, from: Square, occupied: B) -> B {
        self.position.attacks_through(self.rules, self.position.piece(from), from, occupied)
    }

    /// The squares that an enemy attacks anew, by moving or by having a way opened. Kings and soldiers may chase freely.
    fn new_attacks(&self, hunter: Square, occupied_before: B, mv: Move) -> B {
        let (lines, now) = (&self.rules.lines, self.attacks(hunter, self.position.blockers()));
        let uncovered = now & !self.attacks(hunter, occupied_before);
        match self.position.slot_at(self.rules, hunter) {
            Slot::KING | Slot::SOLDIER => B::EMPTY,
            _ if hunter != mv.to() => uncovered,
            Slot::ROOK | Slot::CANNON if mv.kind() != MoveKind::Drop => {
                uncovered
                    | now & !lines.through(mv.from(), hunter) & !lines.through(hunter, mv.from())
            }
            _ => now,
        }
    }

    /// The pieces on the `attacked` squares that the hunter could take with profit.
    fn chased_by(&self, hunter: Square, attacked: B) -> B {
        let (rules, position, us) = (self.rules, self.position, self.position.side);
        let (slot, without_hunter) =
            (position.slot_at(rules, hunter), position.blockers() ^ B::of(hunter));
        (attacked & self.quarry).filter(|target| {
            let other = position.slot_at(rules, target);
            let is_greater = class(slot).is_some() && class(other) > class(slot);
            let offers_exchange = other == slot
                && !self.pinned.has(target)
                && self.attacks(target, position.blockers()).has(hunter);
            let guards = position.attackers(rules, target, us, without_hunter) & !self.pinned;
            let is_protected = guards.any()
                && !(guards == position.royals(us)
                    && position.faces_king(rules, us, target, without_hunter));
            is_greater || !offers_exchange && !is_protected
        })
    }

    /// The attacked pieces that a guard, which has just been pinned, only seems to protect.
    fn left_unprotected(&self, guard: Square) -> B {
        let (rules, position, them) = (self.rules, self.position, !self.position.side);
        let bound = position.shields(rules, them);
        (self.attacks(guard, position.blockers()) & self.quarry).filter(|target| {
            (position.attackers(rules, target, them, position.blockers()) & !bound).any()
        })
    }

    /// The pieces that a hunter could take with a discovered check, and not be taken back by the king.
    fn taken_with_check(&self, hunter: Square) -> B {
        let (rules, position, us) = (self.rules, self.position, self.position.side);
        let Some(king) = position.king(rules, us) else { return B::EMPTY };
        let (beside_king, vacated) =
            (self.attacks(king, position.blockers()), B::of(hunter) | B::of(king));
        (self.attacks(hunter, position.blockers()) & position.own(us)).filter(|target| {
            !beside_king.has(target)
                || (position.attackers(rules, target, !us, position.blockers() ^ vacated)
                    & !B::of(hunter))
                .any()
        })
    }
}
