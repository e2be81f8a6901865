//! Which pieces must be kept out of check.

use super::{KindInfo, kinds};
use crate::definition::{Definition, Slot};
use crate::{Bitboard, Color, KindSet, Position};

/// The kinds that are royal, and the rule of check that applies to them.
pub struct Royalty {
    /// The `king`, of which a side has at most one.
    pub king: KindSet,
    /// Pseudo-royal types: each is royal while it is about to die out.
    pub groups: Vec<KindSet>,
    /// A group's pieces are royal when a side has this many of them or fewer.
    pub royal_threshold: u32,
    /// Whether it is check when all pseudo-royal pieces are attacked, however many they are.
    pub duple: bool,
    /// The king and every pseudo-royal kind.
    pub all: KindSet,
    /// Whether pins and checks alone decide which moves are legal.
    pub is_plain: bool,
    /// Whether a move is illegal only for exposing the `king`, to an attack or to the other king.
    pub guards_only_the_king: bool,
    /// The king and the pseudo-royal types in the fog, where there is no check and they are
    /// captured like any other piece. `groups` is then empty; outside the fog, this is.
    pub capturable: Vec<KindSet>,
}

/// A side in the fog loses when it has fewer than `count` pieces of a royal type.
pub struct RoyalMinimum {
    pub kinds: KindSet,
    pub count: u32,
}

impl Royalty {
    pub fn new(def: &Definition, kinds: &[KindInfo]) -> Self {
        let pseudo: &[Slot] =
            if def.extinction_pseudo_royal { &def.extinction_piece_types } else { &[] };
        let king = kinds::set(kinds, &[Slot::KING]);
        let groups = kinds::groups(kinds, pseudo);
        let all: KindSet = groups.iter().chain([&king]).flat_map(|group| group.iter()).collect();
        let one_type = match groups[..] {
            [] => true,
            [_] => king.is_empty() && def.extinction_piece_count == 0 && pseudo != [Slot::ANY],
            _ => false,
        };
        let changes_type = all.iter().map(|kind| &kinds[kind.index()]).any(|kind| {
            let promotes = |types: &Vec<Slot>| types.contains(&kind.slot);
            kind.turns_to.is_some()
                || kind.turned_from.is_some()
                || kind.slot == Slot::PAWN
                || def.promotion_pawn_types.0.iter().any(promotes)
        });
        let royal_threshold = u32::from(def.extinction_piece_count) + 1;
        if def.has_fog() {
            let is_plain = def.mutually_immune_types.is_empty();
            let capturable =
                groups.into_iter().chain([king]).filter(|set| !set.is_empty()).collect();
            return Self {
                king,
                groups: vec![],
                royal_threshold,
                duple: false,
                all,
                is_plain,
                guards_only_the_king: false,
                capturable,
            };
        }
        let bans_nothing_else = def.checking
            && def.drop_checks
            && def.mutually_immune_types.is_empty()
            && (all.is_empty() || !(def.blast_on_capture || def.petrifies() || def.leaves_walls()))
            && (!def.leaves_walls() || def.walling_region == Definition::default().walling_region)
            && (!def.places_walls() || def.wall_or_move);
        Self {
            royal_threshold,
            capturable: vec![],
            duple: def.duple_check && !groups.is_empty(),
            is_plain: one_type
                && !changes_type
                && bans_nothing_else
                && !(def.flying_general || def.bikjang_rule || def.makpong_rule),
            guards_only_the_king: groups.is_empty()
                && bans_nothing_else
                && !def.sittuyin_promotion
                && !kinds.iter().any(KindInfo::has_side_captures),
            king,
            groups,
            all,
        }
    }

    /// For each capturable royal type, the fewest pieces with which a side that began as in `start`
    /// can play on.
    pub fn min_royals<B: Bitboard>(&self, start: &Position<B>, side: Color) -> Vec<RoyalMinimum> {
        let fewest = |kinds: KindSet| {
            let royal_at = if kinds == self.king { 1 } else { self.royal_threshold };
            start.holding(start.own(side), kinds).count().min(royal_at)
        };
        self.capturable.iter().map(|&kinds| RoyalMinimum { kinds, count: fewest(kinds) }).collect()
    }
}
