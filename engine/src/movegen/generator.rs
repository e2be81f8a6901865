//! Goes through a side's pieces and hands their legal moves to a sink.

use super::MoveSink;
use super::masks::LegalityMasks;
use crate::definition::Slot;
use crate::rules::PromotionChoice;
use crate::{Bitboard, Kind, Move, MoveKind, Piece, Position, Rules, Square};

/// One pass of move generation over a position.
pub struct MoveGenerator<'a, B: Bitboard, S> {
    pub(super) position: &'a Position<B>,
    pub(super) rules: &'a Rules<B>,
    pub(super) sink: &'a mut S,
    masks: LegalityMasks<B>,
    /// Whether moves have to be tried on a copy, because masks cannot decide legality here.
    tries_moves: bool,
    /// If so, the squares that a move must leave or enter to need trying.
    critical: B,
}

impl<'a, B: Bitboard, S: MoveSink<B>> MoveGenerator<'a, B, S> {
    #[inline(always)]
    pub fn new(position: &'a Position<B>, rules: &'a Rules<B>, sink: &'a mut S) -> Self {
        let masks = LegalityMasks::new(position, rules);
        Self {
            position,
            rules,
            sink,
            tries_moves: masks.is_none(),
            critical: if masks.is_none() { position.critical_squares(rules) } else { B::ALL },
            masks: masks.unwrap_or_default(),
        }
    }

    #[inline(always)]
    pub fn run(mut self) {
        if self.rules.has_unusual_moves { self.with_unusual_moves() } else { self.all_moves() }
    }

    #[inline(always)]
    pub(super) fn done(&self) -> bool {
        S::STOPS_EARLY && self.sink.found_any()
    }

    #[inline(always)]
    fn all_moves(&mut self) {
        let position = self.position;
        self.board_moves(!position.blockers());
        if self.done() {
            return;
        }
        if position.en_passant.any() {
            self.en_passant();
        }
        if (position.castling & position.own(position.side)).any() {
            self.castling();
        }
        if self.rules.def.piece_drops {
            self.drops(&[Slot::ANY]);
        }
    }

    /// Generates moves where some are compulsory, or the rules add moves of their own. Compulsory
    /// moves shut out the others, and a pass comes last.
    #[inline(never)]
    fn with_unusual_moves(&mut self) {
        let (def, us) = (&self.rules.def, self.position.side);
        if def.hidden_ranks {
            return self.turns_with_hidden_ranks();
        }
        if def.must_capture {
            self.board_moves(B::EMPTY);
            self.en_passant();
            self.side_captures();
        }
        if def.must_drop && def.piece_drops && !self.sink.found_any() {
            self.drops(&def.must_drop_type);
        }
        if self.sink.found_any() {
            return;
        }
        self.all_moves();
        self.side_captures();
        if def.wall_or_move {
            self.walls();
        }
        if def.seirawan_gating {
            self.gatings();
        }
        if def.cambodian_moves {
            self.cambodian_leaps();
        }
        if def.sittuyin_promotion {
            self.sittuyin_promotions();
        }
        let may_pass =
            if def.pass_on_stalemate[us] { !self.sink.found_any() } else { def.pass[us] };
        let passer = self.position.king(self.rules, us).or(self.position.own(us).squares().next());
        if let Some(square) = passer.filter(|_| may_pass) {
            self.add_if_legal(Move::new(MoveKind::Pass, square, square), B::of(square));
        }
    }

    /// Adds moves that are already within the masks. Where there are no masks, each is tried first.
    #[inline(always)]
    fn add(&mut self, template: Move, targets: B) {
        if self.tries_moves {
            self.add_if_legal_or_harmless(template, targets)
        } else {
            self.sink.add(template, targets)
        }
    }

    /// [`Self::add_if_legal`], with no trial of the moves that stay off the critical squares.
    #[inline(never)]
    fn add_if_legal_or_harmless(&mut self, template: Move, targets: B) {
        let leaves_one = template.kind() != MoveKind::Drop && self.critical.has(template.from());
        let doubtful = if leaves_one { targets } else { targets & self.critical };
        if S::STOPS_EARLY && doubtful != targets {
            return self.sink.add(template, targets ^ doubtful);
        } else if S::STOPS_EARLY {
            return self.add_if_legal(template, targets);
        }
        let illegal =
            doubtful.filter(|to| !self.position.is_legal(self.rules, template.aimed_at(to)));
        self.sink.add(template, targets ^ illegal);
    }

    /// Adds each pseudo-legal move that proves legal when tried on a copy.
    #[inline(never)]
    pub(super) fn add_if_legal(&mut self, template: Move, targets: B) {
        for to in targets.squares() {
            if !self.done() && self.position.is_legal(self.rules, template.aimed_at(to)) {
                self.sink.add(template, B::of(to));
            }
        }
    }

    /// Adds all captures, and the quiet moves onto `open` squares.
    #[inline(always)]
    fn board_moves(&mut self, open: B) {
        let (position, rules) = (self.position, self.rules);
        let enemies = position.own(!position.side);
        for from in position.own(position.side).squares() {
            let piece = position.piece(from);
            let (quiet, attacks) = position.scope(rules, piece, from);
            let targets = quiet & open | attacks & enemies;
            let safe = self.masks.safe(position, rules, from, targets);
            let info = rules.info(piece);
            let zones = info.promotion_zone | info.turn_zone;
            if (zones & (targets | B::of(from))).any() {
                self.promotions(piece, from, targets, safe);
            } else {
                self.add(Move::new(MoveKind::Plain, from, from), safe & info.may_land);
            }
            if self.done() {
                return;
            }
        }
    }

    /// Whether the side to move has fewer pieces like `kind` than its `promotionLimit`.
    pub(super) fn is_under_limit(&self, kind: Kind, limit: Option<u32>) -> bool {
        limit.is_none_or(|limit| {
            let alike = self.rules.kinds_in(&[self.rules.kind(kind).slot]);
            self.position.holding(self.position.own(self.position.side), alike).count() < limit
        })
    }

    /// Adds all moves of a piece that stands in its promotion zone or can reach it. `targets` are
    /// its pseudo-legal targets, and `safe` those of them within the masks.
    #[inline(never)]
    fn promotions(&mut self, piece: Piece, from: Square, targets: B, safe: B) {
        let (rules, def) = (self.rules, &self.rules.def);
        let (info, kind) = (rules.info(piece), rules.kind(piece.kind()));
        let mut plain = safe & info.may_land;

        let promotion = Move::new(MoveKind::Promotion, from, from);
        if (targets & info.promotion_zone).any() {
            for &PromotionChoice { kind: new, limit } in &rules.promotions[piece.color()] {
                if !self.is_under_limit(new, limit) {
                    continue;
                }
                // A new king changes what check means, so the masks cannot judge it.
                if rules.is_royal(new) {
                    self.add_if_legal(promotion.becoming(new), targets & info.promotion_zone);
                } else {
                    self.add(promotion.becoming(new), safe & info.promotion_zone);
                }
            }
            if def.mandatory_pawn_promotion {
                plain &= !info.promotion_zone;
            }
        }

        let mut turning = match info.turn_zone {
            _ if info.is_pawn => safe & info.promotion_zone,
            zone if zone.has(from) => safe,
            zone => safe & zone,
        };
        if def.piece_promotion_on_capture {
            turning &= self.position.occupied();
        }
        let limit = |new: Kind| def.promotion_limit.get(&rules.kind(new).slot).map(|&n| n.into());
        let promoted =
            kind.turns_to.filter(|&new| info.is_pawn || self.is_under_limit(new, limit(new)));
        let demoted = kind.turned_from.filter(|_| def.piece_demotion && !info.is_pawn);
        for new in promoted.into_iter().chain(demoted) {
            self.add(Move::new(MoveKind::Turn, from, from).becoming(new), turning);
            if def.mandatory_piece_promotion && !info.is_pawn {
                plain &= !turning;
            }
        }
        self.add(Move::new(MoveKind::Plain, from, from), plain);
    }

    #[inline(never)]
    fn en_passant(&mut self) {
        let (position, rules) = (self.position, self.rules);
        for from in position.own(position.side).squares() {
            let targets = position.en_passant_from(rules, from);
            self.add_if_legal(Move::new(MoveKind::EnPassant, from, from), targets);
        }
    }

    #[inline(always)]
    fn castling(&mut self) {
        let (position, rules) = (self.position, self.rules);
        let king = position.castling_king[position.side];
        for rook in (position.castling & position.own(position.side) ^ B::of(king)).squares() {
            let mv = Move::new(MoveKind::Castling, king, rook);
            if position.may_castle(rules, mv) {
                self.sink.add(mv, B::of(rook));
            }
        }
    }

    #[inline(never)]
    fn drops(&mut self, slots: &[Slot]) {
        let (position, rules, us) = (self.position, self.rules, self.position.side);
        for held in position.droppable(rules).iter() {
            let kind = rules.kind(held);
            if slots != [Slot::ANY] && !slots.contains(&kind.slot) {
                continue;
            }
            let mut targets = rules.info(Piece::new(us, held)).drop_region & !position.blockers();
            if rules.def.drop_no_doubled.contains(&kind.slot) {
                targets &= !self.full_files(kind.slot);
            }
            if rules.def.enclosing_drop.is_some() {
                targets = position.enclosing_drops(rules, targets);
            }
            if rules.def.drop_opposite_colored_bishop {
                targets &= self.leaving_bishops_apart(kind.slot);
            }
            for new in [held].into_iter().chain(kind.turns_to.filter(|_| rules.def.drop_promoted)) {
                let targets = targets & rules.info(Piece::new(us, new)).may_land;
                let template = Move::drop(new, Square::default());
                if rules.is_royal(new) {
                    self.add_if_legal(template, targets);
                } else {
                    self.add(template, targets & self.masks.safe_drops());
                }
            }
        }
    }

    /// The files that hold as many of a piece as `dropNoDoubled` allows.
    fn full_files(&self, slot: Slot) -> B {
        let (position, rules) = (self.position, self.rules);
        let placed = position.holding(position.own(position.side), rules.kinds_in(&[slot]));
        let most = u32::from(rules.def.drop_no_doubled_count);
        let files = placed.squares().map(|square| rules.lines.file(square));
        let none_allowed = if most == 0 { B::ALL } else { B::EMPTY };
        files.filter(|&file| (file & placed).count() >= most).fold(none_allowed, |a, b| a | b)
    }
}
