//! The ways in which a position, taken alone, ends the game. Repetition is in `history`.

use crate::definition::{MaterialCounting, Slot};
use crate::{
    Bitboard, BySide, Color, KindSet, Move, MoveKind, Outcome, Payoff, Position, Reason, Rules,
};

/// The checks by one side that count towards the n-move rule, under a `chasingRule`.
const COUNTED_CHECKS: u8 = 10;
const JANGGI_POINTS: [(Slot, u32); 6] = [
    (Slot::ROOK, 13),
    (Slot::JANGGI_CANNON, 7),
    (Slot::HORSE, 5),
    (Slot::JANGGI_ELEPHANT, 3),
    (Slot::WAZIR, 3),
    (Slot::SOLDIER, 2),
];

impl<B: Bitboard> Position<B> {
    /// How the game has ended in this position, if it has. [`Game::outcome`](crate::Game::outcome)
    /// adds repetition.
    #[inline]
    pub fn outcome(&self, rules: &Rules<B>) -> Option<Outcome> {
        if self.open_walls().any() {
            // Of all the endings, only this one cannot depend on the wall that is still to come.
            return self.with_turn_skipped().extinction(rules);
        }
        if let Some(outcome) = self.immediate_end(rules) {
            return Some(outcome);
        }
        if !self.can_move(rules) {
            return Some(self.mate_or_stalemate(rules));
        }
        let limit = rules.def.n_move_rule;
        if limit > 0 && self.clock >= 2 * (limit + self.uncounted_checks()) {
            let reason = if limit == 50 { Reason::FiftyMove } else { Reason::NMove };
            return Some(self.drawn(rules, reason));
        }
        let reason = match self.count_left() {
            Some(0) => Reason::Counting,
            _ if rules.def.sittuyin_promotion && self.can_only_promote(rules) => Reason::Stalemate,
            _ if self.occupied().count() <= 3 => self.dead_material(rules)?,
            _ => return None,
        };
        Some(Outcome { winner: None, reason })
    }

    fn uncounted_checks(&self) -> u16 {
        self.quiet_checks[Color::White]
            .max(self.quiet_checks[Color::Black])
            .saturating_sub(COUNTED_CHECKS)
            .into()
    }

    /// Whether a king and a pawn, out of check, have no move but a promotion, which sittuyin never forces.
    #[cold]
    fn can_only_promote(&self, rules: &Rules<B>) -> bool {
        self.own(self.side).count() == 2
            && self.of_slot(rules, self.side, Slot::PAWN).is_single()
            && !self.king_is_attacked(rules, self.side)
            && self.legal_moves(rules).iter().all(|mv| mv.kind() == MoveKind::Promotion)
    }

    /// A draw, unless the rules settle draws by material or by colour.
    pub(crate) fn drawn(&self, rules: &Rules<B>, reason: Reason) -> Outcome {
        let winner = rules.def.material_counting.and_then(|rule| match rule {
            MaterialCounting::DrawOdds(side) => Some(side),
            MaterialCounting::Janggi => {
                let points = |side| -> u32 {
                    JANGGI_POINTS
                        .iter()
                        .map(|&(slot, each)| each * self.of_slot(rules, side, slot).count())
                        .sum()
                };
                Some(if points(Color::White) > points(Color::Black) + 1 {
                    Color::White
                } else {
                    Color::Black
                })
            }
            MaterialCounting::MorePieces => {
                let everything = rules.kinds_in(&[Slot::ANY]);
                let pieces = |side| self.holding(self.own(side), everything).count();
                Color::BOTH.into_iter().find(|&side| pieces(side) > pieces(!side))
            }
        });
        Outcome { winner, reason }
    }

    /// The outcome when the side to move has no legal move: some form of mate, or stalemate.
    #[cold]
    #[inline(never)]
    fn mate_or_stalemate(&self, rules: &Rules<B>) -> Outcome {
        let (us, def) = (self.side, &rules.def);
        if self.is_in_check(rules, us) {
            if def.shogi_pawn_drop_mate_illegal && self.just_dropped && self.only_pawns_check(rules)
            {
                return Outcome::new(us, Payoff::Win, Reason::PawnDropMate);
            }
            let checkers = def.shatar_mate_rule.then(|| self.checkers(rules, us));
            if let Some(checkers) = checkers.filter(|checkers| checkers.any()) {
                if (checkers & !self.of_slot(rules, !us, Slot::KNIGHT)).is_empty() {
                    return Outcome::new(us, Payoff::Win, Reason::VoidMate);
                } else if !self.is_in_shak_series(rules, us) {
                    return Outcome::new(us, Payoff::Draw, Reason::VoidMate);
                }
            }
            let duple = rules.royalty.duple && self.royals(us).count() > 1;
            let reason = if duple { Reason::DupleMate } else { Reason::Checkmate };
            return Outcome::new(us, def.checkmate_value, reason);
        }
        let payoff = match self.own(us).count().cmp(&self.own(!us).count()) {
            _ if !def.stalemate_piece_count => def.stalemate_value,
            std::cmp::Ordering::Less => def.stalemate_value,
            std::cmp::Ordering::Equal => Payoff::Draw,
            std::cmp::Ordering::Greater => -def.stalemate_value,
        };
        match payoff {
            Payoff::Draw => self.drawn(rules, Reason::Stalemate),
            _ => Outcome::new(us, payoff, Reason::Stalemate),
        }
    }

    /// Whether every piece that attacks the king of the side to move is a shogi pawn.
    fn only_pawns_check(&self, rules: &Rules<B>) -> bool {
        let checkers = self.checkers(rules, self.side);
        self.king(rules, self.side).is_some()
            && (checkers & !self.of_slot(rules, !self.side, Slot::SHOGI_PAWN)).is_empty()
    }

    /// The reason for a draw if neither side can ever mate. There must be at most three pieces on
    /// the board.
    #[cold]
    fn dead_material(&self, rules: &Rules<B>) -> Option<Reason> {
        let kings_alone = |side| self.royals(side).is_single() && self.hand_is_empty(side);
        if !rules.dead.bare_kings || !Color::BOTH.into_iter().all(kings_alone) {
            return None;
        }
        match self.pieces().find(|(_, piece)| !rules.is_royal(piece.kind())) {
            None => Some(Reason::BareKings),
            Some((_, piece)) => rules.dead.harmless[piece.color()]
                .has(piece.kind())
                .then_some(Reason::InsufficientMaterial),
        }
    }

    /// An ending that takes effect even if moves remain, as Fairy-Stockfish's
    /// `is_immediate_game_end` finds them.
    #[inline(always)]
    pub(crate) fn immediate_end(&self, rules: &Rules<B>) -> Option<Outcome> {
        if rules.has_immediate_ends { self.find_immediate_end(rules) } else { None }
    }

    #[inline(never)]
    fn find_immediate_end(&self, rules: &Rules<B>) -> Option<Outcome> {
        let (mover, def) = (!self.side, &rules.def);
        let ending = self.king_capture(rules).or_else(|| self.extinction(rules));
        ending.or_else(|| self.flag(rules)).or_else(|| self.castling_race(rules)).or_else(|| {
            if def.check_counting && self.checks_left[mover] == 0 {
                Some(Outcome::new(mover, Payoff::Win, Reason::CheckCount))
            } else if rules.has_connections && self.is_connected(rules, mover) {
                Some(Outcome::new(mover, def.connect_value, Reason::Connection))
            } else if self.passes > 0 && self.is_bikjang(rules) {
                Some(self.drawn(rules, Reason::Bikjang))
            } else if def.adjudicate_full_board && self.blockers() == rules.squares {
                Some(self.drawn(rules, Reason::FullBoard))
            } else {
                (self.passes >= 2).then(|| self.drawn(rules, Reason::DoublePass))
            }
        })
    }

    /// The ending under `castlingWins`: a side wins by such a castling, and loses with its last right to one.
    #[inline(always)]
    fn castling_race(&self, rules: &Rules<B>) -> Option<Outcome> {
        if rules.def.castling_wins == BySide::default() {
            return None;
        } else if self.just_castled_to_win {
            return Some(Outcome::new(self.side, Payoff::Loss, Reason::Castling));
        }
        let has_failed = |&side: &Color| {
            let wanted = rules.def.castling_wins[side];
            wanted != [false; 2]
                && !wanted
                    .into_iter()
                    .zip(self.castling_wings(side))
                    .any(|(wanted, held)| wanted && held)
        };
        let loser = [!self.side, self.side].into_iter().find(has_failed)?;
        Some(Outcome::new(loser, Payoff::Loss, Reason::Castling))
    }

    /// Whether a rule has ended the game at once, whatever moves remain.
    #[inline]
    pub fn is_decided(&self, rules: &Rules<B>) -> bool {
        self.immediate_end(rules).is_some()
    }

    /// The ending in the fog, where a side loses by having its last royal piece taken.
    #[inline(always)]
    fn king_capture(&self, rules: &Rules<B>) -> Option<Outcome> {
        let has_fallen = |&side: &Color| {
            let left = |kinds| self.holding(self.royals(side), kinds).count();
            rules.min_royals[side].iter().any(|minimum| left(minimum.kinds) < minimum.count)
        };
        let side = [!self.side, self.side].into_iter().find(has_fallen)?;
        Some(Outcome::new(side, rules.def.checkmate_value, Reason::KingCapture))
    }

    #[inline(never)]
    fn extinction(&self, rules: &Rules<B>) -> Option<Outcome> {
        let def = &rules.def;
        let count = |side, group: KindSet, enough: u32| {
            let in_hand = || self.hand(side).filter(|&(kind, _)| group.has(kind));
            let on_board = self.own(side).squares().filter(|&at| group.has(self.piece(at).kind()));
            let on_board = on_board.take(enough as usize).count() as u32;
            on_board >= enough
                || on_board + in_hand().map(|(_, n)| u32::from(n)).sum::<u32>() >= enough
        };
        let dies_out = |side: Color| {
            // A bared side that may still bare the other gets its move first.
            let reprieve = def.extinction_claim && side == self.side;
            let rivals = u32::from(def.extinction_opponent_piece_count) + u32::from(reprieve);
            rules.extinction_groups.iter().any(|&group| {
                !count(side, group, u32::from(def.extinction_piece_count) + 1)
                    && count(!side, group, rivals)
            })
        };
        let side = [!self.side, self.side].into_iter().find(|&side| dies_out(side))?;
        if def.hidden_ranks && dies_out(!side) {
            return Some(Outcome::new(side, def.mutual_extinction_value, Reason::Extinction));
        }
        Some(Outcome::new(side, def.extinction_value?, Reason::Extinction))
    }

    /// Whether a side has enough flag pieces in its flag region, safe if the rules demand it.
    fn holds_flag(&self, rules: &Rules<B>, side: Color) -> bool {
        let (def, region) = (&rules.def, rules.flag_region[side]);
        let arrived = self.holding(region & self.own(side), rules.flag_kinds[side]);
        let (count, needed) = (arrived.count(), u32::from(def.flag_piece_count));
        let is_full = def.flag_piece_blocked_win && (region & !self.blockers()).is_empty();
        let must_be_safe =
            def.flag_piece_safe && count == needed && (!def.flag_move || side != self.side);
        count > 0
            && (count >= needed || is_full)
            && !(must_be_safe && arrived.squares().any(|at| self.is_attacked(rules, at, !side)))
    }

    fn flag(&self, rules: &Rules<B>) -> Option<Outcome> {
        let (us, def) = (self.side, &rules.def);
        let races_king = |side| def.flag_move && def.flag_piece[side] == [Slot::KING];
        let theirs = self.holds_flag(rules, !us);
        let payoff = if (def.flag_move || def.flag_piece_safe) && self.holds_flag(rules, us) {
            // In a race of kings, Black ties by arriving on the very next move.
            let can_tie = !def.flag_move || us == Color::White && races_king(!us);
            if theirs && can_tie { Payoff::Draw } else { Payoff::Win }
        } else if theirs && (!def.flag_move || def.flag_piece_safe || races_king(us)) {
            if us == Color::Black && races_king(us) && self.king_can_reach_flag(rules) {
                return None;
            }
            Payoff::Loss
        } else {
            return None;
        };
        Some(Outcome::new(us, payoff, Reason::Flag))
    }

    fn king_can_reach_flag(&self, rules: &Rules<B>) -> bool {
        let us = self.side;
        let king = self.king(rules, us).filter(|_| !self.king_is_attacked(rules, us));
        king.is_some_and(|from| {
            let (quiet, attacks) = self.scope(rules, self.piece(from), from);
            let targets =
                (quiet & !self.blockers() | attacks & self.own(!us)) & rules.flag_region[us];
            targets.squares().any(|to| self.is_legal(rules, Move::new(MoveKind::Plain, from, to)))
        })
    }
}
