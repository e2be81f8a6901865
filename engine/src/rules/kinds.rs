//! The kinds of piece in a variant. Game files store their numbers, so the order is fixed.

use std::collections::BTreeSet;

use super::Conflict;
use crate::definition::betza::{self, Leg, Route};
use crate::definition::{Definition, Slot};
use crate::{BySide, Color, Kind, KindSet};

/// The most routes of all kinds together. Each takes up to 50 kB of tables.
const MAX_ROUTES: usize = 6000;

/// What the rules say about one [`Kind`], for both colours: its name, its moves and its other
/// forms.
#[derive(Clone, Debug)]
pub struct KindInfo {
    /// The piece key whose moves and rules it has. A promoted form has the key of what it became.
    pub slot: Slot,
    /// The letter of that piece key, in lower case.
    pub letter: char,
    /// How FEN writes a black piece of this kind: `q`, `+p` (a turned `p`) or `q~` (once a pawn).
    pub symbol: String,
    /// Its moves, one for each direction.
    pub legs: Vec<Leg>,
    /// The ways of those of its moves that have several legs.
    pub routes: Vec<Route>,
    /// Its promoted form, if it promotes by turning over.
    pub turns_to: Option<Kind>,
    /// The kind that it was before it turned over, if it is a promoted form.
    pub turned_from: Option<Kind>,
    /// The kind that its captor gets in hand, indexed by the captured piece's colour.
    pub in_hand: BySide<Kind>,
}

impl KindInfo {
    /// Whether FEN writes it as a bare letter, with no `+` or `~`.
    pub fn is_plain(&self) -> bool {
        self.symbol.len() == 1
    }

    /// Whether it has just the moves of this Betza string.
    pub fn moves_as(&self, moves: &str) -> bool {
        let set = |legs: &[Leg]| legs.iter().copied().collect::<BTreeSet<_>>();
        let ways = |routes: &[Route]| routes.iter().cloned().collect::<BTreeSet<_>>();
        betza::parse(moves).is_ok_and(|legs| set(&legs) == set(&self.legs))
            && betza::routes(moves).is_ok_and(|routes| ways(&routes) == ways(&self.routes))
    }

    /// Whether each of its routes has a mirror image among them.
    pub(crate) fn has_even_routes(&self) -> bool {
        let routes: BTreeSet<&Route> = self.routes.iter().collect();
        routes.iter().all(|route| routes.contains(&route.mirrored()))
    }

    /// Whether it can capture on a square that it does not end on.
    pub fn has_side_captures(&self) -> bool {
        self.routes.iter().any(|route| route.victim.is_some())
    }

    /// Whether it is a promoted pawn, such as crazyhouse's `q~`. Such a kind differs from the plain
    /// one only in what its captor gets.
    pub fn was_a_pawn(&self) -> bool {
        self.symbol.ends_with('~')
    }
}

/// Every kind, in the order of its index: plain letters, then turned forms, then promoted pawns.
pub fn list(def: &Definition) -> Result<Vec<KindInfo>, Conflict> {
    let mut plain: Vec<_> = def.pieces.iter().collect();
    plain.sort_by_key(|(_, piece)| piece.letter);
    let mut kinds: Vec<KindInfo> = Vec::new();
    for (index, &(&slot, piece)) in plain.iter().enumerate() {
        kinds.push(KindInfo {
            slot,
            letter: piece.letter,
            symbol: piece.letter.to_string(),
            // Faulty moves have been reported where they were read.
            legs: betza::parse(&piece.betza).unwrap_or_default(),
            routes: betza::routes(&piece.betza).unwrap_or_default(),
            turns_to: None,
            turned_from: None,
            in_hand: BySide::new(|_| Kind::new(index)),
        });
    }
    let plain_index = |slot: &Slot| plain.iter().position(|(other, _)| *other == slot);

    for from in 0..plain.len() {
        let promoted = def.promoted_piece_type.get(&kinds[from].slot);
        let Some(to) = promoted.and_then(plain_index) else { continue };
        kinds.push(KindInfo {
            symbol: format!("+{}", kinds[from].letter),
            turned_from: Some(Kind::new(from)),
            in_hand: BySide::new(|_| Kind::new(if def.drop_loop { to } else { from })),
            ..kinds[to].clone()
        });
    }
    for index in 0..kinds.len() {
        let plain = plain_index(&kinds[index].slot).map(Kind::new);
        kinds[index].turns_to = kinds.iter().position(|k| k.turned_from == plain).map(Kind::new);
    }

    if def.captures_to_hand && !def.drop_loop {
        let pawn_of = |side: Color| {
            let named = def.promotion_pawn_types[side].iter().rev().filter(|&&s| s != Slot::KING);
            named.chain([&Slot::PAWN]).find_map(plain_index).map(Kind::new)
        };
        for index in 0..plain.len() {
            let offered = |side| def.promotion_piece_types[side].contains(&kinds[index].slot);
            if Color::BOTH.into_iter().any(|side| offered(side) && pawn_of(side).is_some()) {
                kinds.push(KindInfo {
                    symbol: format!("{}~", kinds[index].letter),
                    in_hand: BySide::new(|side| pawn_of(side).unwrap_or(Kind::new(index))),
                    ..kinds[index].clone()
                });
            }
        }
    }
    if kinds.len() > Kind::LIMIT {
        let message = format!("pieces and their promoted forms number at most {}", Kind::LIMIT);
        return Err(Conflict::new("promotedPieceType", message));
    } else if kinds.iter().map(|kind| kind.routes.len()).sum::<usize>() > MAX_ROUTES {
        let message =
            format!("the pieces' moves of several legs have at most {MAX_ROUTES} ways in all");
        return Err(Conflict::new("customPiece1", message));
    }
    Ok(kinds)
}

/// The kinds that promote as a side's pawns, besides the one that its promoted pieces count as by default.
pub fn other_pawns(def: &Definition, kinds: &[KindInfo], side: Color) -> Vec<Kind> {
    let choices = promotions(def, kinds, side);
    let marked =
        choices.iter().map(|choice| &kinds[choice.kind.index()]).find(|kind| kind.was_a_pawn());
    let Some(usual) = marked.map(|kind| kind.in_hand[side]) else { return Vec::new() };
    let slots = [&def.promotion_pawn_types[side][..], &[Slot::PAWN]].concat();
    let is_other = |&kind: &Kind| {
        kind != usual && kinds[kind.index()].is_plain() && kinds[kind.index()].slot != Slot::KING
    };
    set(kinds, &slots).iter().filter(is_other).collect()
}

/// The kinds that have one of these piece keys.
pub fn set(kinds: &[KindInfo], slots: &[Slot]) -> KindSet {
    let listed = |&index: &usize| slots.contains(&Slot::ANY) || slots.contains(&kinds[index].slot);
    (0..kinds.len()).filter(listed).map(Kind::new).collect()
}

/// One set of kinds for each of these piece keys that the variant has.
pub fn groups(kinds: &[KindInfo], slots: &[Slot]) -> Vec<KindSet> {
    slots.iter().map(|&slot| set(kinds, &[slot])).filter(|group| !group.is_empty()).collect()
}

/// A kind that a pawn may promote to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct PromotionChoice {
    pub kind: Kind,
    /// The most such pieces that a side may have on the board, if `promotionLimit` says.
    pub limit: Option<u32>,
}

/// What a side's pawns may promote to, in the order of the kinds.
pub fn promotions(def: &Definition, kinds: &[KindInfo], side: Color) -> Vec<PromotionChoice> {
    let mut choices: Vec<_> = def.promotion_piece_types[side]
        .iter()
        .filter_map(|&slot| {
            let once_a_pawn = kinds.iter().position(|k| k.slot == slot && k.was_a_pawn());
            let index = once_a_pawn.or_else(|| kinds.iter().position(|k| k.slot == slot))?;
            let limit = def.promotion_limit.get(&slot).map(|&limit| limit.into());
            Some(PromotionChoice { kind: Kind::new(index), limit })
        })
        .collect();
    choices.sort();
    choices
}
