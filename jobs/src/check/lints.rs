//! Likely mistakes that show in the rules alone.

use agoge_engine::describe::words::{self, Sentences};
use agoge_engine::language::betza::Leg;
use agoge_engine::language::{Definition, Region, Slot};
use agoge_engine::{Bitboard, Color, Kind, Piece, Rules};

/// A warning for each likely mistake.
#[inline(never)]
pub fn find<B: Bitboard>(rules: &Rules<B>) -> Vec<String> {
    let mut warnings = Sentences::default();
    for side in Color::BOTH {
        promotion(rules, side, &mut warnings);
        double_step(rules, side, &mut warnings);
        flag(rules, side, &mut warnings);
    }
    lopsided_pieces(rules, &mut warnings);
    idle_keys(rules, &mut warnings);
    warnings.0
}

/// Warns of a region that names squares, none of which exists.
fn off_board<B: Bitboard>(
    rules: &Rules<B>,
    key: &str,
    region: Region,
    effect: &str,
    warnings: &mut Sentences,
) {
    let board = rules.board();
    warnings.add_if(
        region != Region::NOWHERE && region.on::<B>(board).is_empty(),
        format!(
            "{key} is `{}`, which is off the {}x{} board: {effect}",
            region.text(rules.definition().grid()),
            board.files,
            board.ranks
        ),
    );
}

fn promotion<B: Bitboard>(rules: &Rules<B>, side: Color, warnings: &mut Sentences) {
    let def = rules.definition();
    let pawns =
        words::owned(rules, side, &[&def.promotion_pawn_types[side][..], &[Slot::PAWN]].concat());
    let has_choices = rules.promotions(side).next().is_some();
    let turns = |kind: Kind| rules.kind(kind).turns_to.is_some();
    if !pawns.is_empty() && has_choices || rules.army(side).iter().any(turns) {
        let (key, effect) = (format!("promotionRegion{side}"), format!("{side} can never promote"));
        off_board(rules, &key, def.promotion_region[side], &effect, warnings);
        warnings.add_if(
            side == Color::White
                && rules.board().ranks > 8
                && def.promotion_region == Definition::default().promotion_region,
            format!("{key} is still `*8`, short of the last rank, while Black's is `*1`"),
        );
    }
    let is_stuck =
        |&kind: &Kind| !turns(kind) && rules.promotion_squares(Piece::new(side, kind)).any();
    warnings.add_if(
        def.mandatory_pawn_promotion && !has_choices && pawns.iter().any(is_stuck),
        format!(
            "{side}'s pawns have nothing to promote to (promotionPieceTypes), so they can never \
             move to {}",
            words::squares(rules, def.promotion_region[side])
        ),
    );
}

fn double_step<B: Bitboard>(rules: &Rules<B>, side: Color, warnings: &mut Sentences) {
    let (def, start, board) = (rules.definition(), rules.start(), rules.board());
    let steppers = |side| {
        start.own(side).filter(|square| {
            let kind = rules.kind(start.piece(square).kind());
            kind.slot == Slot::PAWN || kind.legs.iter().any(|leg| leg.initial)
        })
    };
    if !def.double_step || steppers(side).is_empty() {
        return;
    }
    let (key, region) = (format!("doubleStepRegion{side}"), def.double_step_region[side]);
    let effect = format!("{side} has no double step (`doubleStep = false` removes it for both)");
    off_board(rules, &key, region, &effect, warnings);
    let starts_inside = |side| (steppers(side) & def.double_step_region[side].on(board)).any();
    warnings.add_if(
        board.ranks != 8
            && region == Definition::default().double_step_region[side]
            && region.on::<B>(board).any()
            && !starts_inside(side)
            && starts_inside(!side),
        format!(
            "{key} is still `{}`, where none of {side}'s pawns starts",
            region.text(def.grid())
        ),
    );
}

fn flag<B: Bitboard>(rules: &Rules<B>, side: Color, warnings: &mut Sentences) {
    let def = rules.definition();
    let (region, effect) = (def.flag_region[side], format!("{side} can never win by the flag"));
    off_board(rules, &format!("flagRegion{side}"), region, &effect, warnings);
    let can_carry = |side| !words::owned(rules, side, &def.flag_piece[side]).is_empty();
    // A game may give both sides one region, and only one side the piece.
    let is_shared = region == def.flag_region[!side] && can_carry(!side);
    warnings.add_if(
        region != Region::NOWHERE && !can_carry(side) && !is_shared,
        format!("{side} has no flagPiece, so {effect}"),
    );
}

/// Warns of a piece whose left and right differ, though each of its terms names both ways or neither.
fn lopsided_pieces<B: Bitboard>(rules: &Rules<B>, warnings: &mut Sentences) {
    let def = rules.definition();
    for kind in rules.kinds_in_play().iter().filter(|&kind| rules.kind(kind).is_plain()) {
        let (legs, betza) = (&rules.kind(kind).legs, &def.pieces[&rules.kind(kind).slot].betza);
        let mut modifiers = betza.split(|c: char| !c.is_ascii_lowercase());
        let is_meant = modifiers.any(|letters| letters.contains('l') != letters.contains('r'));
        let lacks_its_mirror_image =
            |&&leg: &&Leg| !legs.contains(&Leg { step: (-leg.step.0, leg.step.1), ..leg });
        if let Some(leg) = legs.iter().find(lacks_its_mirror_image).filter(|_| !is_meant) {
            let (has, lacks) = if leg.step.0 < 0 { ("left", "right") } else { ("right", "left") };
            warnings.add(format!(
                "the {} is lopsided: `{betza}` gives it a move to its {has} that it lacks to its {lacks}. \
                 Neighbouring letters pair up, as `lb` does; `s` means both sides",
                words::piece(rules, Piece::new(Color::White, kind)),
            ));
        }
    }
}

/// Warns of keys that do nothing without another key.
fn idle_keys<B: Bitboard>(rules: &Rules<B>, warnings: &mut Sentences) {
    let def = rules.definition();
    let has_types = !rules.kinds_in(&def.extinction_piece_types).is_empty();
    warnings.add_if(
        def.extinction_value.is_some() && !has_types,
        "extinctionValue does nothing: extinctionPieceTypes lists no piece",
    );
    warnings.add_if(
        has_types && def.extinction_value.is_none() && !def.extinction_pseudo_royal,
        "extinctionPieceTypes does nothing without extinctionValue",
    );
    warnings.add_if(
        def.captures_to_hand && !def.piece_drops,
        "captured pieces go to the hand, but stay there without `pieceDrops = true`",
    );
    let starts_empty = |side| rules.start().hand_is_empty(side);
    warnings.add_if(
        def.piece_drops
            && !def.captures_to_hand
            && !def.free_drops
            && Color::BOTH.into_iter().all(starts_empty),
        "there is never a piece to drop: set capturesToHand, or put pieces in startFen's `[]`",
    );
}
