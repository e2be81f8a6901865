//! Which pieces must be kept out of check.

use super::{KindInfo, kinds};
use crate::language::{Definition, Slot};
use crate::{Bitboard, Color, KindSet, Position};

pub struct Royalty {
    /// The `king`, of which a side has at most one.
    pub king: KindSet,
    /// Pseudo-royal types: each is royal while it is about to die out.
    pub groups: Vec<KindSet>,
    /// A group is royal when it has this many pieces or fewer.
    pub last_few: u32,
    /// Whether it is check when all pseudo-royal pieces are attacked, however many they are.
    pub duple: bool,
    pub all: KindSet,
    /// Whether pins and checks alone decide which moves are legal.
    pub is_plain: bool,
    /// In the fog there is no check: the king and the groups are taken like any other piece.
    pub mortal: Vec<KindSet>,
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
        let last_few = u32::from(def.extinction_piece_count) + 1;
        if def.has_fog() {
            let is_plain = def.mutually_immune_types.is_empty();
            let mortal = groups.into_iter().chain([king]).filter(|set| !set.is_empty()).collect();
            return Self { king, groups: vec![], last_few, duple: false, all, is_plain, mortal };
        }
        Self {
            last_few,
            mortal: vec![],
            duple: def.duple_check && !groups.is_empty(),
            is_plain: one_type
                && !changes_type
                && def.checking
                && def.drop_checks
                && !def.flying_general
                && def.mutually_immune_types.is_empty()
                && (all.is_empty() || !def.blast_on_capture),
            king,
            groups,
            all,
        }
    }

    /// For each mortal type, the fewest that a side which began as in `start` can play on with.
    pub fn lives<B: Bitboard>(&self, start: &Position<B>, side: Color) -> Vec<(KindSet, u32)> {
        let fewest = |kinds: KindSet| {
            let royal_at = if kinds == self.king { 1 } else { self.last_few };
            start.holding(start.own(side), kinds).count().min(royal_at)
        };
        self.mortal.iter().map(|&kinds| (kinds, fewest(kinds))).collect()
    }
}
