//! Legality by trying the move: slower than masks, and right under every rule.

use crate::rules::PieceClass;
use crate::{Bitboard, Color, Move, MoveKind, Position, Rules};

impl<B: Bitboard> Position<B> {
    /// Whether a pseudo-legal move is legal: allowed by the rules of check and of immunity. It is
    /// tried on a copy of the position.
    #[inline(never)]
    pub(crate) fn is_legal(&self, rules: &Rules<B>, mv: Move) -> bool {
        let (us, def) = (self.side, &rules.def);
        if let Some(victim) = self.victim(mv) {
            let slot = rules.kind(victim.kind()).slot;
            if def.mutually_immune_types.contains(&slot)
                && slot == rules.kind(self.mover(mv).kind()).slot
            {
                return false;
            }
        }
        if rules.has_fog() {
            return true;
        }
        if def.leaves_walls() && !rules.walling_region[us].has(mv.from()) {
            return false;
        } else if rules.splits_turns && rules.royalty.king.is_empty() {
            return self.open_walls_after(rules, mv).any();
        }
        let is_bikjang = self.is_bikjang(rules);
        if is_bikjang && mv.kind() == MoveKind::Pass {
            return true;
        }
        let mut next = *self;
        next.play_without_walls(rules, mv);
        if is_bikjang && next.is_bikjang(rules) || def.makpong_rule && self.flees_check(rules, mv) {
            return false;
        }
        let may_check = def.checking
            && (def.drop_checks || mv.kind() != MoveKind::Drop)
            && !(def.sittuyin_promotion && mv.kind() == MoveKind::Promotion);
        let king_is_safe = next.king(rules, us).is_none_or(|king| {
            !next.is_attacked(rules, king, !us)
                && !next.faces_king(rules, us, king, next.blockers())
        });
        if !king_is_safe || !may_check && next.king_is_attacked(rules, !us) {
            return false;
        } else if rules.splits_turns {
            return self.open_walls_after(rules, mv).any();
        }
        // As in Fairy-Stockfish, a wall that a blast has only just left shields nothing.
        let walls = if def.blast_on_capture { self.walls() } else { next.walls() };
        rules.royalty.groups.is_empty() || self.keeps_pseudo_royals_safe(rules, mv, &next, walls)
    }

    /// The squares that a move must leave or enter if it is to be illegal: the king's, and those on the
    /// ways by which it could come under attack. In check, or where more than the king's safety decides
    /// legality, they are all the squares.
    #[inline(never)]
    pub(super) fn critical_squares(&self, rules: &Rules<B>) -> B {
        let (us, def) = (self.side, &rules.def);
        let king = self.king(rules, us).filter(|_| rules.royalty.guards_only_the_king);
        let Some(king) = king.filter(|&king| {
            !self.is_attacked(rules, king, !us) && !self.sees_king(rules, us, king, self.blockers())
        }) else {
            return B::ALL;
        };
        let rival =
            if def.flying_general || def.bikjang_rule { self.royals(!us) } else { B::EMPTY };
        let mut critical = B::of(king);
        for from in (self.candidate_attackers(rules, king, !us) | rival).squares() {
            critical |= rules.lines.between(from, king);
        }
        let aims_at_king = |from| rules.reach.path_victims(self.piece(from), from).has(king);
        for from in self.of_class(!us, PieceClass::Irregular).filter(aims_at_king).squares() {
            for path in
                rules.reach.paths(self.piece(from), from).iter().filter(|path| path.target == king)
            {
                critical |= path.clear | path.screen;
            }
        }
        critical
    }

    /// Whether a king in check moves, other than to take its only checker.
    fn flees_check(&self, rules: &Rules<B>, mv: Move) -> bool {
        mv.kind() != MoveKind::Drop
            && self.king(rules, self.side) == Some(mv.from())
            && ![B::EMPTY, B::of(mv.to())].contains(&self.checkers(rules, self.side))
    }

    /// Whether a move, which leads to `next` and its `walls`, leaves the mover's pseudo-royal pieces out of check.
    /// Which pieces are royal is settled before the move; only a drop or a pawn's promotion changes
    /// that in time to count.
    pub(crate) fn keeps_pseudo_royals_safe(
        &self,
        rules: &Rules<B>,
        mv: Move,
        next: &Self,
        walls: B,
    ) -> bool {
        let us = self.side;
        let landing = B::of(rules.landing(mv));
        let follow = |set: B| match mv.kind() {
            MoveKind::Drop => set,
            _ if set.has(mv.from()) => set ^ B::of(mv.from()) | landing,
            _ => set,
        };
        let mut royals = follow(self.pseudo_royals(rules, us));
        let mut candidates = follow(self.pseudo_royal_candidates(rules, us));
        if let Some(kind) = mv.new_kind().filter(|_| mv.kind() != MoveKind::Turn) {
            for &group in rules.royalty.groups.iter().filter(|group| group.has(kind)) {
                let peers = self.holding(self.own(us), group);
                // A dropped piece is royal itself, but is no way out of a duple check.
                if mv.kind() != MoveKind::Drop {
                    candidates |= landing;
                }
                if mv.kind() == MoveKind::Drop || peers.count() < rules.royalty.royal_threshold {
                    royals |= landing;
                } else if !peers.has(mv.from()) {
                    royals &= !peers;
                }
            }
        }
        let theirs = self.pseudo_royals(rules, !us);
        let blockers = next.occupied() | walls;
        let disarmed = rules.def.petrifies().then(|| next.without_brittle_royals(rules, !us));
        let enemy = disarmed.as_ref().unwrap_or(next);
        let threatened = |square| enemy.is_threatened(rules, square, !us, theirs, blockers);
        let blows_up_ours = (royals & !next.occupied()).any();
        let blows_up_theirs = (theirs & !next.occupied()).any();
        let in_check = !blows_up_theirs && royals.squares().any(threatened);
        let in_duple_check =
            rules.royalty.duple && candidates.any() && candidates.squares().all(threatened);
        !(blows_up_ours || in_check || in_duple_check)
    }

    /// This position less a side's pseudo-royal pieces that cannot capture, since they would turn to stone.
    fn without_brittle_royals(mut self, rules: &Rules<B>, side: Color) -> Self {
        let brittle = rules.kinds_in(&rules.def.petrify_on_capture_types);
        for square in self.holding(self.royals(side), brittle).squares() {
            self.remove_piece(rules, square);
        }
        self
    }

    /// Whether a castling move is legal: the way is clear, and a royal piece does not start on,
    /// cross or land on an attacked square.
    #[inline(never)]
    pub(super) fn may_castle(&self, rules: &Rules<B>, mv: Move) -> bool {
        let (us, king, rook) = (self.side, mv.from(), mv.to());
        let (king_to, rook_to) = rules.castling_targets(mv);
        let crossed = rules.lines.between(king, king_to);
        let way = crossed | rules.lines.between(rook, rook_to) | B::of(king_to) | B::of(rook_to);
        if (way & self.blockers() & !B::of(king) & !B::of(rook)).any() {
            return false;
        }
        if rules.has_fog() {
            return true;
        }
        let mut exposed = (crossed | B::of(king)).squares();
        let without_king = self.blockers() ^ B::of(king);
        let barred = if self.king(rules, us) == Some(king) {
            // As in Fairy-Stockfish, a hopper's attack on the king's destination forbids castling
            // even if its screen is a piece that is about to leave.
            let is_hopped_at = |occupied| self.attacked_through(rules, king_to, !us, occupied);
            exposed.any(|square| {
                self.is_attacked(rules, square, !us)
                    || self.faces_king(rules, us, square, without_king)
            }) || self.of_class(!us, PieceClass::Irregular).any()
                && [self.blockers(), self.blockers() ^ B::of(rook)].into_iter().any(is_hopped_at)
        } else {
            // Where a wall follows, this depends on its square, and is left to the trial of the move.
            !rules.splits_turns && self.castles_pseudo_royal_through_check(rules, mv, self.walls())
        };
        !barred && self.is_legal(rules, mv)
    }

    /// Whether the piece that castles is pseudo-royal, and starts on or crosses an attacked square.
    pub(crate) fn castles_pseudo_royal_through_check(
        &self,
        rules: &Rules<B>,
        mv: Move,
        walls: B,
    ) -> bool {
        let (us, king) = (self.side, mv.from());
        let exposed = rules.lines.between(king, rules.landing(mv)) | B::of(king);
        let (theirs, blockers) =
            (self.pseudo_royals(rules, !us), self.occupied() & !B::of(king) | walls);
        self.pseudo_royals(rules, us).has(king)
            && exposed
                .squares()
                .any(|square| self.is_threatened(rules, square, !us, theirs, blockers))
    }
}
