//! Each piece of the game: its moves, and the rules that are its own.

use serde::Serialize;

use super::move_diagram;
use super::words::{self, Sentences};
use crate::definition::Slot;
use crate::definition::betza::Leg;
use crate::{Bitboard, Color, Kind, Piece, Rules};

/// One kind of piece in plain text: how it moves, and the rules that are its own.
#[derive(Clone, Debug, Serialize)]
pub struct PieceDescription {
    /// The piece's name, such as `shogi pawn` or `custom piece`.
    pub name: String,
    /// The piece's FEN symbols: `N/n` if both sides can own one, else `N` or `n`.
    pub symbol: String,
    pub betza: String,
    /// A drawing of the moves, in which `@` is the piece and [`LEGEND`](super::LEGEND) explains the
    /// rest.
    pub diagram: String,
    pub notes: Vec<String>,
}

/// Describes every kind that can appear in a game. A promoted pawn is described with the piece that
/// it has become.
pub fn describe_all<B: Bitboard>(rules: &Rules<B>) -> Vec<PieceDescription> {
    let kinds = (0..rules.kinds().len()).map(Kind::new);
    kinds
        .filter(|&kind| !rules.kind(kind).was_a_pawn())
        .filter_map(|kind| describe(rules, kind))
        .collect()
}

#[inline(never)]
fn describe<B: Bitboard>(rules: &Rules<B>, kind: Kind) -> Option<PieceDescription> {
    let (def, info) = (rules.definition(), rules.kind(kind));
    let is_it = |other| {
        other == kind
            || info.is_plain()
                && rules.kind(other).was_a_pawn()
                && rules.kind(other).slot == info.slot
    };
    let owners: Vec<Color> =
        Color::BOTH.into_iter().filter(|&side| rules.army(side).iter().any(is_it)).collect();
    if owners.is_empty() {
        return None;
    }
    let symbols = owners.iter().map(|&side| rules.symbol(Piece::new(side, kind)));
    let legs = legs(rules, kind, &owners);
    let mut notes = Sentences(move_diagram::notes(&legs));
    notes.add_if(legs.is_empty(), "never moves");
    notes.add_if(
        info.routes.iter().any(|route| !route.over.is_empty()),
        "some of them must hop over a piece",
    );
    let victims = || info.routes.iter().filter(|route| route.victim.is_some());
    notes.add_if(victims().any(|route| route.end == (0, 0)), "captures without moving");
    notes.add_if(
        victims().any(|route| route.end != (0, 0)),
        "captures a piece on its way, and ends on another square",
    );
    notes.add_if(victims().any(|route| route.captures), "may capture two pieces in one move");
    regions(rules, kind, &owners, &legs, &mut notes);
    promotion(rules, kind, &owners, &mut notes);
    if def.hidden_ranks {
        super::ranks::notes(rules, kind, &owners, &mut notes);
    }
    Some(PieceDescription {
        name: words::name(rules, kind),
        symbol: symbols.collect::<Vec<_>>().join("/"),
        betza: def.pieces[&info.slot].betza.clone(),
        diagram: move_diagram::draw(&legs),
        notes: notes.0,
    })
}

/// The piece's Betza moves, with the long steps that keys give or take away.
fn legs<B: Bitboard>(rules: &Rules<B>, kind: Kind, owners: &[Color]) -> Vec<Leg> {
    let (def, info) = (rules.definition(), rules.kind(kind));
    let mut legs = info.legs.clone();
    let stays_on_the_board = |&side: &Color, (right, up): (i8, i8)| {
        let (board, step) = (rules.board(), side.pick((right, up), (-right, -up)));
        def.double_step_region[side]
            .on::<B>(board)
            .squares()
            .any(|from| board.offset(from, step).is_some())
    };
    legs.retain(|leg| {
        !leg.initial
            || def.double_step && owners.iter().any(|side| stays_on_the_board(side, leg.step))
    });
    if info.slot == Slot::PAWN {
        let has_triple = |&side: &Color| def.triple_step_region[side].on::<B>(rules.board()).any();
        legs.extend(def.double_step.then(|| Leg::pawn_push(2)));
        legs.extend(owners.iter().any(has_triple).then(|| Leg::pawn_push(3)));
    }
    legs
}

fn regions<B: Bitboard>(
    rules: &Rules<B>,
    kind: Kind,
    owners: &[Color],
    legs: &[Leg],
    notes: &mut Sentences,
) {
    let (def, slot) = (rules.definition(), rules.kind(kind).slot);
    if def.double_step && legs.iter().any(|leg| leg.initial) {
        let from =
            words::by_side(owners, |side| words::squares(rules, def.double_step_region[side]));
        notes.add(format!("initial move from {from}"));
    }
    if slot == Slot::PAWN && legs.iter().any(|leg| leg.step == (0, 3)) {
        let from =
            words::by_side(owners, |side| words::squares(rules, def.triple_step_region[side]));
        notes.add(format!("triple step from {from}"));
    }
    for &side in owners {
        if let Some(&region) = def.mobility.get(&(slot, side)) {
            notes.add(format!("{side}'s moves only to {}", words::squares(rules, region)));
        }
    }
    notes.add_if(
        slot == Slot::SOLDIER && def.soldier_promotion_rank > 0,
        format!("steps sideways only from its own rank {} on", def.soldier_promotion_rank + 1),
    );
    notes.add_if(slot == Slot::JANGGI_CANNON, "neither hops over nor captures its like");
}

fn promotion<B: Bitboard>(rules: &Rules<B>, kind: Kind, owners: &[Color], notes: &mut Sentences) {
    let (def, info) = (rules.definition(), rules.kind(kind));
    let zone = |side| words::squares(rules, def.promotion_region[side]);
    let duty = |mandatory| if mandatory { "must" } else { "may" };
    for &side in owners {
        let choices = rules.promotions(side).map(|new| {
            let symbol = rules.symbol(Piece::new(side, new)).replace('~', "");
            match def.promotion_limit.get(&rules.kind(new).slot) {
                Some(limit) => format!("{symbol} (at most {limit})"),
                None => symbol,
            }
        });
        notes.add_if(
            rules.promotion_squares(Piece::new(side, kind)).any()
                && rules.promotions(side).next().is_some(),
            format!(
                "{side}'s {} promote on {} to {}",
                duty(def.mandatory_pawn_promotion),
                zone(side),
                words::list(choices, "or")
            ),
        );
    }
    let demoted = info.turned_from.filter(|_| def.piece_demotion);
    if let Some(new) = info.turns_to.or(demoted) {
        let is_pawn = info.slot == Slot::PAWN;
        notes.add(format!(
            "{} turn into {} on a {} {} {}",
            duty(if is_pawn {
                def.mandatory_pawn_promotion
            } else {
                def.mandatory_piece_promotion
            }),
            words::piece(rules, Piece::new(owners[0], new)),
            if def.piece_promotion_on_capture { "capture" } else { "move" },
            if is_pawn { "to" } else { "to or from" },
            words::by_side(owners, zone),
        ));
    }
}
