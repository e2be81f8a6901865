//! Attacks and checks.

use crate::definition::Slot;
use crate::rules::{Path, PieceClass};
use crate::{Bitboard, Color, Piece, Position, Rules, Square};

impl<B: Bitboard> Position<B> {
    /// The squares that the piece on `from` could move to if they were empty, and those that it
    /// attacks. Pins play no part.
    #[inline(always)]
    pub fn scope(&self, rules: &Rules<B>, piece: Piece, from: Square) -> (B, B) {
        let reach = rules.reach.of(piece, from);
        let (mut quiet, mut attacks) = (reach.leap_quiet, reach.leap_capture);
        let slides = reach.slide_quiet | reach.slide_capture;
        if slides.any() {
            let seen = rules.lines.slide(from, slides, self.blockers());
            quiet |= seen & reach.slide_quiet;
            attacks |= seen & reach.slide_capture;
        }
        if rules.info(piece).has_paths {
            let (more_quiet, more_attacks) = self.path_scope(rules, piece, from, self.blockers());
            quiet |= more_quiet;
            attacks |= more_attacks;
        }
        (quiet, attacks)
    }

    /// The part of [`Position::scope`] that comes from [`Path`]s, with `occupied` as the blockers.
    #[inline(never)]
    fn path_scope(&self, rules: &Rules<B>, piece: Piece, from: Square, occupied: B) -> (B, B) {
        // The Korean cannon neither jumps nor takes another.
        let janggi_cannons = if rules.kind(piece.kind()).slot == Slot::JANGGI_CANNON {
            self.holding(self.occupied() & occupied, rules.kinds_in(&[Slot::JANGGI_CANNON]))
        } else {
            B::EMPTY
        };
        let is_open = |path: &&Path<B>| {
            path.is_open(occupied)
                && ((path.screen | B::of(path.target)) & janggi_cannons).is_empty()
        };
        let (mut quiet, mut attacks) = (B::EMPTY, B::EMPTY);
        for path in rules.reach.paths(piece, from).iter().filter(is_open) {
            quiet |= B::from_squares(path.moves.then_some(path.target));
            attacks |= B::from_squares(path.captures.then_some(path.target));
        }
        (quiet, attacks)
    }

    /// The squares that the piece on `from` attacks by its [`Path`]s and its side captures.
    #[inline(always)]
    fn path_attacks(&self, rules: &Rules<B>, piece: Piece, from: Square, occupied: B) -> B {
        let attacks = self.path_scope(rules, piece, from, occupied).1;
        if rules.has_side_captures {
            attacks | self.side_attacks(rules, piece, from, occupied)
        } else {
            attacks
        }
    }

    #[inline(never)]
    fn side_attacks(&self, rules: &Rules<B>, piece: Piece, from: Square, occupied: B) -> B {
        let (enemies, mut attacks) = (self.own(!piece.color()) & occupied, B::EMPTY);
        for way in rules.reach.side_captures(piece, from) {
            if way.is_open(from, occupied, enemies)
                && rules.info(piece).may_land.has(way.path.target)
            {
                attacks |= B::of(way.victim);
            }
            if way.path.captures && enemies.has(way.victim) && way.path.is_open(occupied) {
                attacks |= B::of(way.path.target);
            }
        }
        attacks
    }

    /// The squares that the piece on `from` could move to if only those in `occupied` blocked lines.
    pub(crate) fn quiet_moves_through(
        &self,
        rules: &Rules<B>,
        piece: Piece,
        from: Square,
        occupied: B,
    ) -> B {
        let reach = rules.reach.of(piece, from);
        reach.leap_quiet
            | rules.lines.slide(from, reach.slide_quiet, occupied)
            | self.path_scope(rules, piece, from, occupied).0
    }

    /// The squares on which the piece on `from` can capture en passant. A square that it can also
    /// reach by a quiet move is left out.
    #[inline(always)]
    pub(crate) fn en_passant_from(&self, rules: &Rules<B>, from: Square) -> B {
        let piece = self.piece(from);
        if self.en_passant.is_empty() || !rules.info(piece).takes_en_passant {
            return B::EMPTY;
        }
        let (quiet, attacks) = self.scope(rules, piece, from);
        self.en_passant & !self.blockers() & attacks & !quiet
    }

    /// Every square that a side attacks, those of its own pieces included.
    #[inline(always)]
    pub fn attacks(&self, rules: &Rules<B>, side: Color) -> B {
        let mut all = B::EMPTY;
        self.each_attack(rules, side, |_, _, attacks| all |= attacks);
        all
    }

    /// Calls `visit` with each of a side's pieces, its square, and the squares that it attacks.
    #[inline(always)]
    pub fn each_attack(
        &self,
        rules: &Rules<B>,
        side: Color,
        mut visit: impl FnMut(Piece, Square, B),
    ) {
        let (occupied, irregular) = (self.blockers(), self.of_class(side, PieceClass::Irregular));
        let sliders = self.of_class(side, PieceClass::Slider) & !irregular;
        // Leapers, sliders and the rest get a loop each: a branch per piece would often be
        // mispredicted.
        for from in (self.own(side) ^ sliders ^ irregular).squares() {
            visit(self.piece(from), from, rules.reach.of(self.piece(from), from).leap_capture);
        }
        for from in sliders.squares() {
            let reach = rules.reach.of(self.piece(from), from);
            visit(
                self.piece(from),
                from,
                reach.leap_capture | rules.lines.slide(from, reach.slide_capture, occupied),
            );
        }
        for from in irregular.squares() {
            visit(
                self.piece(from),
                from,
                self.attacks_through(rules, self.piece(from), from, occupied),
            );
        }
    }

    /// A function that gives, for any piece, the squares from which it would attack `target` by a
    /// leap or a slide. With the enemy king as target, these are Stockfish's check squares.
    #[inline(always)]
    pub fn approaches(&self, rules: &Rules<B>, target: Square) -> impl Fn(Piece) -> B {
        let open = rules.lines.slide(target, B::ALL, self.blockers());
        // Black's moves are White's reversed, so an enemy of the same kind on the target attacks
        // just those squares.
        #[inline(always)]
        move |piece| {
            let reach = rules.reach.of(Piece::new(!piece.color(), piece.kind()), target);
            reach.leap_capture | reach.slide_capture & open
        }
    }

    /// A superset of the pieces of `by` that attack `target` by a leap or a slide: those that stand
    /// on a square from which some kind could.
    #[inline(always)]
    pub(crate) fn candidate_attackers(&self, rules: &Rules<B>, target: Square, by: Color) -> B {
        rules.reach.leap_sources(by, target) & self.own(by)
            | rules.reach.slide_sources(by, target) & self.of_class(by, PieceClass::Slider)
    }

    /// Whether `by` would attack `target` if only the squares in `occupied` blocked lines.
    #[inline(always)]
    pub(crate) fn attacked_through(
        &self,
        rules: &Rules<B>,
        target: Square,
        by: Color,
        occupied: B,
    ) -> bool {
        let by_line = |from| {
            let reach = rules.reach.of(self.piece(from), from);
            reach.leap_capture.has(target)
                || reach.slide_capture.has(target)
                    && (rules.lines.between(from, target) & occupied).is_empty()
        };
        let by_path = |from| {
            rules.reach.path_victims(self.piece(from), from).has(target)
                && self.path_attacks(rules, self.piece(from), from, occupied).has(target)
        };
        self.candidate_attackers(rules, target, by).squares().any(by_line)
            || self.of_class(by, PieceClass::Irregular).squares().any(by_path)
    }

    /// The squares that the piece on `from` would attack if only those in `occupied` blocked lines.
    pub(crate) fn attacks_through(
        &self,
        rules: &Rules<B>,
        piece: Piece,
        from: Square,
        occupied: B,
    ) -> B {
        let reach = rules.reach.of(piece, from);
        reach.leap_capture
            | rules.lines.slide(from, reach.slide_capture, occupied)
            | self.path_attacks(rules, piece, from, occupied)
    }

    /// The pieces of `by` that would attack `target` if only the squares in `occupied` blocked lines.
    pub(crate) fn attackers(&self, rules: &Rules<B>, target: Square, by: Color, occupied: B) -> B {
        let candidates =
            self.candidate_attackers(rules, target, by) | self.of_class(by, PieceClass::Irregular);
        candidates.filter(|from| {
            self.attacks_through(rules, self.piece(from), from, occupied).has(target)
        })
    }

    /// The pieces that attack a side's `king`.
    pub(crate) fn checkers(&self, rules: &Rules<B>, side: Color) -> B {
        self.king(rules, side)
            .map_or(B::EMPTY, |king| self.attackers(rules, king, !side, self.blockers()))
    }

    pub fn is_attacked(&self, rules: &Rules<B>, target: Square, by: Color) -> bool {
        self.attacked_through(rules, target, by, self.blockers())
    }

    /// The square of a side's `king`; pseudo-royal pieces do not count.
    #[inline]
    pub(crate) fn king(&self, rules: &Rules<B>, side: Color) -> Option<Square> {
        self.holding(self.royals(side), rules.royalty.king).squares().next()
    }

    pub(crate) fn king_is_attacked(&self, rules: &Rules<B>, side: Color) -> bool {
        self.king(rules, side).is_some_and(|king| self.is_attacked(rules, king, !side))
    }

    /// Whether a king of `side` on `square` would break the `flyingGeneral` rule, by facing the
    /// other king along an open rank or file.
    pub(crate) fn faces_king(
        &self,
        rules: &Rules<B>,
        side: Color,
        square: Square,
        occupied: B,
    ) -> bool {
        rules.def.flying_general && self.sees_king(rules, side, square, occupied)
    }

    /// Whether an open rank or file runs from `square` to the king of the side opposing `side`.
    pub(crate) fn sees_king(
        &self,
        rules: &Rules<B>,
        side: Color,
        square: Square,
        occupied: B,
    ) -> bool {
        self.king(rules, !side).is_some_and(|rival| {
            rules.lines.straight(square).has(rival)
                && (rules.lines.between(square, rival) & occupied).is_empty()
        })
    }

    /// Whether the kings face each other under `bikjangRule`. The side to move must then end that, or pass.
    pub(crate) fn is_bikjang(&self, rules: &Rules<B>) -> bool {
        rules.def.bikjang_rule
            && self
                .king(rules, self.side)
                .is_some_and(|king| self.sees_king(rules, self.side, king, self.blockers()))
    }

    /// A side's pieces of the pseudo-royal types, whether or not they are the last of their type.
    pub(crate) fn pseudo_royal_candidates(&self, rules: &Rules<B>, side: Color) -> B {
        let groups = rules.royalty.groups.iter();
        groups.fold(B::EMPTY, |all, &group| all | self.holding(self.royals(side), group))
    }

    /// A side's pieces that are royal now, because their pseudo-royal type is about to die out.
    pub(crate) fn pseudo_royals(&self, rules: &Rules<B>, side: Color) -> B {
        let groups =
            rules.royalty.groups.iter().map(|&group| self.holding(self.royals(side), group));
        groups
            .filter(|set| set.count() <= rules.royalty.royal_threshold)
            .fold(B::EMPTY, |a, b| a | b)
    }

    /// Whether a pseudo-royal piece on `square` could be taken. In atomic games it cannot while it
    /// touches one of `their_royals`, which would blow up with it.
    pub(crate) fn is_threatened(
        &self,
        rules: &Rules<B>,
        square: Square,
        by: Color,
        their_royals: B,
        occupied: B,
    ) -> bool {
        !(rules.def.blast_on_capture && (rules.lines.neighbours(square) & their_royals).any())
            && self.attacked_through(rules, square, by, occupied)
    }

    /// Whether a side's king or a pseudo-royal piece is attacked or, under `dupleCheck`, all of its
    /// candidates are. Always false in the fog, which has no check.
    pub fn is_in_check(&self, rules: &Rules<B>, side: Color) -> bool {
        if rules.has_fog() {
            return false;
        }
        let theirs = self.pseudo_royals(rules, !side);
        let threatened = |square| self.is_threatened(rules, square, !side, theirs, self.blockers());
        let all = self.pseudo_royal_candidates(rules, side);
        self.king_is_attacked(rules, side)
            || self.pseudo_royals(rules, side).squares().any(threatened)
            || rules.royalty.duple && all.any() && all.squares().all(threatened)
    }
}
