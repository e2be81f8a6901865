//! Which of XBoard's own variants and pieces stand in for those of a variant that it does not know.
//!
//! XBoard ties rules to the places of its piece table: only its Pawn and its Lance promote by choice, only
//! its King is guarded from check, and a piece's promoted form lies a fixed number of places further on.

use agoge_engine::language::{Region, Slot};
use agoge_engine::{Bitboard, BySide, Color, Kind, Payoff, Piece, Rules};

use super::betza::attacks_are_exact;

pub const PAWN: usize = 0;
pub const LANCE: usize = 18;
pub const KING: usize = 21;
const TO_PROMOTED: usize = 11;
/// The piece key that each of the first places has a picture of.
const PICTURES: [&str; 12] = [
    "pawn",
    "knight",
    "bishop",
    "rook",
    "queen",
    "fers",
    "alfil",
    "archbishop",
    "chancellor",
    "wazir",
    "commoner",
    "cannon",
];
/// The places for other pieces. Those that XBoard takes to be too weak to mate come last.
const SPARE: [usize; 19] = [8, 7, 10, 11, 12, 13, 14, 15, 16, 20, 17, 19, 4, 3, 9, 6, 5, 2, 1];
/// The ranks in which a Pawn promotes under [`Parent::Makruk`].
const MAKRUK_ZONE: u8 = 3;

/// The variant of XBoard's that lends its rules.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Parent {
    Fairy,
    /// Captures blast.
    Atomic,
    /// Pieces turn over, and stalemate loses.
    Shogi,
    /// Captures are forced, and stalemate wins.
    Giveaway,
    /// Pieces are dropped, but captured ones do not go to the hand.
    Bughouse,
    /// Pawns promote before the last rank.
    Makruk,
    /// A pawn's slanting move to an empty square is not taken for a capture en passant.
    Berolina,
}

/// How far XBoard can follow a variant, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Whole,
    /// It would refuse some legal moves.
    WithoutLegality,
    /// It has no way to make some moves on its board.
    None,
}

pub struct Lineup {
    pub parent: Parent,
    /// The kind in each place of each side's table.
    pub places: BySide<[Option<Kind>; KING + 1]>,
    pub fit: Fit,
}

/// The ranks before the far edge that these squares reach into.
fn depth<B: Bitboard>(rules: &Rules<B>, side: Color, squares: B) -> u8 {
    let board = rules.board();
    squares
        .squares()
        .map(|at| side.pick(board.ranks - board.rank(at), board.rank(at) + 1))
        .max()
        .unwrap_or(0)
}

fn promotes<B: Bitboard>(rules: &Rules<B>, piece: Piece) -> bool {
    let (def, kind) = (rules.definition(), rules.kind(piece.kind()));
    let is_pawn_like =
        kind.slot == Slot::PAWN || def.promotion_pawn_types[piece.color()].contains(&kind.slot);
    is_pawn_like
        && rules.promotions(piece.color()).next().is_some()
        && rules.promotion_squares(piece).any()
}

fn slants<B: Bitboard>(rules: &Rules<B>, piece: Piece) -> bool {
    rules.kind(piece.kind()).legs.iter().any(|leg| leg.moves && leg.step.0 != 0)
}

impl Parent {
    fn of<B: Bitboard>(rules: &Rules<B>) -> Self {
        let (def, ranks) = (rules.definition(), rules.board().ranks);
        let pawns = || rules.all_pieces().filter(|&piece| promotes(rules, piece));
        let zone = |side| depth(rules, side, def.promotion_region[side].on(rules.board()));
        let turns = rules.all_pieces().any(|piece| rules.kind(piece.kind()).turns_to.is_some());
        let has_shogis_zone =
            Color::BOTH.into_iter().all(|side| zone(side) <= ranks / 3 + u8::from(ranks == 8));
        let is_like_shogi =
            if turns { has_shogis_zone } else { def.stalemate_value == Payoff::Loss };
        let has_royals = rules.all_pieces().any(|piece| rules.is_royal(piece.kind()));
        if def.blast_on_capture {
            Self::Atomic
        } else if is_like_shogi && pawns().next().is_none() {
            Self::Shogi
        } else if pawns().any(|pawn| slants(rules, pawn)) {
            Self::Berolina
        } else if pawns().any(|pawn| zone(pawn.color()) > 1) {
            Self::Makruk
        } else if def.piece_drops && !def.captures_to_hand {
            Self::Bughouse
        } else if def.must_capture && def.stalemate_value == Payoff::Win && !has_royals {
            Self::Giveaway
        } else {
            Self::Fairy
        }
    }

    /// The ranks in which XBoard takes a move of its Pawn or its Lance for a promotion.
    pub fn zone(self, place: usize) -> u8 {
        if self == Self::Makruk && place == PAWN { MAKRUK_ZONE } else { 1 }
    }
}

impl Lineup {
    pub fn new<B: Bitboard>(rules: &Rules<B>) -> Self {
        let def = rules.definition();
        let mut lineup = Self {
            parent: Parent::of(rules),
            places: BySide([[None; KING + 1]; 2]),
            fit: Fit::Whole,
        };
        for side in Color::BOTH {
            // A captured piece changes sides, and must keep its place.
            let kinds = if def.captures_to_hand { rules.kinds_in_play() } else { rules.army(side) };
            let plain = kinds.iter().filter(|&kind| rules.kind(kind).is_plain());
            let mut pieces: Vec<Piece> = plain.map(|kind| Piece::new(side, kind)).collect();
            // Those with the fewest places to choose from go first.
            pieces.sort_by_cached_key(|&piece| {
                (rules.kind(piece.kind()).slot != Slot::PAWN, lineup.choices(rules, piece).len())
            });
            pieces.into_iter().for_each(|piece| lineup.seat(rules, piece));
        }
        lineup.fit = lineup.fit.max(lineup.fit_of_rules(rules));
        lineup
    }

    /// How far XBoard can follow the rules that belong to no one piece.
    fn fit_of_rules<B: Bitboard>(&self, rules: &Rules<B>) -> Fit {
        let def = rules.definition();
        let for_a_side = |test: &dyn Fn(Color) -> bool| Color::BOTH.into_iter().any(test);
        let in_place =
            |side: Color, place: usize| self.places[side][place].map(|kind| rules.kind(kind));
        let has_odd_blast = !def.blast_immune_types.is_empty()
            || for_a_side(&|side| in_place(side, KING).is_none())
            || for_a_side(&|side| in_place(side, PAWN).is_some_and(|kind| kind.slot != Slot::PAWN));
        // A captured piece that was promoted goes to XBoard's hand as its Pawn.
        let has_odd_hands = def.blast_on_capture
            || rules.has_second_pawns()
            || for_a_side(&|side| in_place(side, PAWN).is_none())
                && rules.kinds_in_play().iter().any(|kind| rules.kind(kind).was_a_pawn());
        let keeps_its_own_pawn = self.parent.zone(PAWN) > 1;
        let mut routes = rules.kinds().iter().flat_map(|kind| &kind.routes);
        let shoots_like_a_knight = routes.any(|route| {
            route.end == (0, 0)
                && route.victim.is_some_and(|(x, y)| x != 0 && y != 0 && x.abs() != y.abs())
        });
        if def.has_passes()
            || def.piece_demotion
            || def.drop_promoted
            || def.builds_walls()
            || def.flip_enclosed_pieces.is_some()
            || def.free_drops
            || def.gating
            || def.chess960
            || def.cylinder && rules.kinds().iter().any(|kind| !kind.routes.is_empty())
            || def.castling_dropped_piece
            || def.sittuyin_promotion
            || def.diagonal_lines != Region::NOWHERE
            || def.blast_on_capture && has_odd_blast
            || def.captures_to_hand && has_odd_hands
            || rules.start().side_to_move() == Color::Black
        {
            Fit::None
        } else if keeps_its_own_pawn
            && for_a_side(&|side| def.triple_step_region[side].on::<B>(rules.board()).any())
            || def.piece_drops && self.parent != Parent::Bughouse && !def.captures_to_hand
            || shoots_like_a_knight
        {
            Fit::WithoutLegality
        } else {
            Fit::Whole
        }
    }

    /// Whether XBoard could end a game with the wrong result, or before its end.
    pub fn misjudges_endings<B: Bitboard>(&self, rules: &Rules<B>) -> bool {
        let def = rules.definition();
        let stalemate = match self.parent {
            Parent::Shogi => Payoff::Loss,
            Parent::Giveaway => Payoff::Win,
            _ => Payoff::Draw,
        };
        let lacks_a_king = self.places.0.iter().any(|places| places[KING].is_none());
        def.stalemate_value != stalemate
            || def.checkmate_value != Payoff::Loss
            || def.stalemate_piece_count
            || def.material_counting.is_some()
            || def.check_counting
            || def.shatar_mate_rule
            || def.flag_region.0.iter().any(|region| region.on::<B>(rules.board()).any())
            || self.parent != Parent::Giveaway && (lacks_a_king || def.extinction_value.is_some())
    }

    pub fn place_of(&self, piece: Piece) -> Option<usize> {
        self.places[piece.color()].iter().position(|&kind| kind == Some(piece.kind()))
    }

    /// Whether XBoard's rule of check, applied to this piece, forbids no legal move.
    fn may_be_guarded<B: Bitboard>(&self, rules: &Rules<B>, piece: Piece) -> bool {
        let (def, kind, start) = (rules.definition(), rules.kind(piece.kind()), rules.start());
        let is_alone = start.pieces().filter(|&(_, other)| other == piece).count() == 1;
        if self.parent == Parent::Atomic {
            return is_alone && def.extinction_piece_types == [kind.slot];
        }
        if self.parent == Parent::Giveaway {
            // It guards nothing there, and would take any other piece's castling for a forced capture.
            let castles = start.castling_squares().squares().any(|at| start.piece(at) == piece);
            return is_alone && castles && !def.captures_to_hand;
        }
        // XBoard takes a long step sideways for castling.
        let strides =
            kind.legs.iter().any(|leg| leg.step.1 == 0 && (leg.step.0.abs() > 1 || leg.range > 1));
        is_alone
            && kind.slot == Slot::KING
            && kind.turns_to.is_none()
            && !strides
            && rules.pieces_of(!piece.color()).all(|enemy| attacks_are_exact(rules, enemy))
    }

    /// The form that must lie in the place of a piece's promoted one.
    fn second_form<B: Bitboard>(rules: &Rules<B>, kind: Kind) -> Option<Kind> {
        let is_shadow = |&other: &Kind| {
            rules.kind(other).was_a_pawn() && rules.kind(other).slot == rules.kind(kind).slot
        };
        rules.kind(kind).turns_to.or(rules.kinds_in_play().iter().find(is_shadow))
    }

    /// The places that would suit a piece, best first.
    fn choices<B: Bitboard>(&self, rules: &Rules<B>, piece: Piece) -> Vec<usize> {
        let (def, kind) = (rules.definition(), rules.kind(piece.kind()));
        let drops_freely =
            def.piece_drops && (def.first_rank_pawn_drops || kind.slot != Slot::PAWN);
        if self.may_be_guarded(rules, piece) {
            return vec![KING];
        } else if promotes(rules, piece) {
            // XBoard's record of a Pawn's step does not say which of two made it.
            let retreats = kind.legs.iter().any(|leg| leg.step.1 < 0);
            return if self.parent == Parent::Berolina || drops_freely || retreats {
                vec![LANCE]
            } else {
                vec![PAWN, LANCE]
            };
        }
        let key = kind.slot.key();
        let picture = match (self.parent, key.as_str()) {
            (Parent::Shogi, "shogiPawn")
                if def.immobility_illegal && def.drop_no_doubled == [kind.slot] =>
            {
                Some(PAWN)
            }
            (Parent::Shogi, "shogiKnight") if def.immobility_illegal => Some(1),
            (Parent::Shogi, "lance") if def.immobility_illegal => Some(4),
            (Parent::Shogi, "pawn" | "knight" | "queen") => None,
            _ => PICTURES.iter().position(|&name| name == key),
        };
        let has_second_forms =
            rules.kinds_in_play().iter().any(|kind| !rules.kind(kind).is_plain());
        let last = match Self::second_form(rules, piece.kind()) {
            Some(_) => 8,
            None if has_second_forms => TO_PROMOTED - 1,
            None => KING,
        };
        let is_free_of_rules =
            |place: &usize| self.parent != Parent::Shogi || ![1, 4].contains(place);
        let fits = |place: &usize| *place <= last && (last > 8 || place + TO_PROMOTED != LANCE);
        picture.into_iter().chain(SPARE.into_iter().filter(is_free_of_rules)).filter(fits).collect()
    }

    fn seat<B: Bitboard>(&mut self, rules: &Rules<B>, piece: Piece) {
        let (side, choices) = (piece.color(), self.choices(rules, piece));
        let is_free = |place: &usize| self.places[side][*place].is_none();
        let (suited, second) =
            (choices.into_iter().find(is_free), Self::second_form(rules, piece.kind()));
        let Some(place) = suited.or(SPARE.into_iter().find(is_free).filter(|_| second.is_none()))
        else {
            self.fit = Fit::None;
            return;
        };
        self.places[side][place] = Some(piece.kind());
        if let Some(promoted) =
            self.places[side].get_mut(place + TO_PROMOTED).filter(|_| second.is_some())
        {
            *promoted = second;
        }
        let is_plain_pawn = rules.kind(piece.kind()).slot == Slot::PAWN;
        let zone = if is_plain_pawn { self.parent.zone(place) } else { 1 };
        let promotes_early =
            promotes(rules, piece) && depth(rules, side, rules.promotion_squares(piece)) > zone;
        if self.fit == Fit::Whole && (suited.is_none() || promotes_early) {
            self.fit = Fit::WithoutLegality;
        }
    }
}
