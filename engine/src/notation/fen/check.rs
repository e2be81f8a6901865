//! Refuses well-formed positions that no game could reach.

use crate::definition::{Region, Slot};
use crate::notation::{NotationError, refuse};
use crate::{Bitboard, Color, KindSet, Piece, Position, Rules};

/// Refuses a position that is unplayable even as a start: one with two kings of a side, or with the
/// side not to move in check.
#[inline(never)]
pub fn on_its_own<B: Bitboard>(
    rules: &Rules<B>,
    position: &Position<B>,
) -> Result<(), NotationError> {
    for side in Color::BOTH {
        let kings = owned(position, side, rules.royalty.king);
        if kings > 1 {
            return refuse(format!("{side} has {kings} kings, and a `king` comes only once"));
        }
    }
    // While the kings face each other, a side may pass even in check.
    if rules.has_fog() || position.is_bikjang(rules) {
        return Ok(());
    }
    let waiting = !position.side;
    // Under other rules a move can leave a pseudo-royal piece attacked: one that blows up the
    // other side's, or that changes which pieces are royal.
    if rules.royalty.is_plain && position.is_in_check(rules, waiting)
        || position.king_is_attacked(rules, waiting)
    {
        return refuse(format!("{waiting} is in check, but it is {}'s move", position.side));
    }
    Ok(())
}

/// Refuses a position that could not come from the variant's start, judging by its royal pieces and
/// by where its pawns stand.
#[inline(never)]
pub fn against_start<B: Bitboard>(
    rules: &Rules<B>,
    position: &Position<B>,
) -> Result<(), NotationError> {
    for side in Color::BOTH {
        for &group in rules
            .royalty
            .groups
            .iter()
            .chain(&rules.royalty.capturable)
            .chain([&rules.royalty.king])
        {
            royal_count(rules, position, side, group)?;
        }
    }
    if Color::BOTH
        .iter()
        .all(|&side| position.royals(side).is_empty() && !rules.min_royals[side].is_empty())
        && !rules.def.blast_on_capture
        && rules.start().royals(Color::White).any()
    {
        return refuse("neither side has a king");
    }
    if let Some(cause) = crate::ranks::conflicts::of_position(rules, position) {
        return refuse(cause);
    }
    let stray = position.pieces().find(|&(square, piece)| barred_squares(rules, piece).has(square));
    if let Some((square, piece)) = stray {
        let (symbol, square) = (rules.symbol(piece), rules.board.name(square));
        return refuse(format!("the pawn `{symbol}` can never stand on {square}"));
    }
    Ok(())
}

/// The number of a side's pieces of these kinds, on the board and in hand.
fn owned<B: Bitboard>(position: &Position<B>, side: Color, kinds: KindSet) -> u32 {
    let in_hand = position.hand(side).filter(|&(kind, _)| kinds.has(kind));
    position.holding(position.own(side), kinds).count()
        + in_hand.map(|(_, n)| u32::from(n)).sum::<u32>()
}

/// Refuses a position in which a side has more or fewer pieces of a royal type than it could.
fn royal_count<B: Bitboard>(
    rules: &Rules<B>,
    position: &Position<B>,
    side: Color,
    group: KindSet,
) -> Result<(), NotationError> {
    let Some(kind) = group.iter().next() else { return Ok(()) };
    let (count, at_start) = (owned(position, side, group), owned(rules.start(), side, group));
    let symbol = rules.symbol(Piece::new(side, kind));
    // Only a plain check rule promises that the last royal piece is never taken.
    let survives = !rules.has_fog() && (rules.royalty.is_plain || group == rules.royalty.king);
    if count == 0 && at_start > 0 && survives {
        return refuse(format!("{side} has no king (`{symbol}`)"));
    }
    let by_promotion = rules.promotions[side].iter().find(|choice| group.has(choice.kind));
    let most = match by_promotion {
        Some(choice) => choice.limit.map_or(u32::MAX, |limit| limit.max(at_start)),
        None if group.len() > 1 => u32::MAX,
        None => at_start,
    };
    if count > most && !rules.def.captures_to_hand {
        return refuse(format!(
            "{side} has {count} kings (`{symbol}`), but can have at most {most}"
        ));
    }
    Ok(())
}

/// The squares on which a pawn can never stand, because it must have promoted or could not have got
/// there. Empty for other pieces.
fn barred_squares<B: Bitboard>(rules: &Rules<B>, piece: Piece) -> B {
    let (def, info, kind) = (&rules.def, rules.info(piece), rules.kind(piece.kind()));
    let at_start = rules.start().own(piece.color()).filter(|at| rules.start().piece(at) == piece);
    let comes_by_promotion = rules.promotions(piece.color()).any(|new| new == piece.kind());
    if info.promotion_zone.is_empty()
        || at_start.is_empty()
        || comes_by_promotion
        || def.piece_demotion
    {
        return B::EMPTY;
    }
    let mut barred = B::EMPTY;
    // En passant never promotes, so a custom pawn can slip into the zone that way.
    if def.mandatory_pawn_promotion && (kind.slot == Slot::PAWN || !info.takes_en_passant) {
        barred |= info.promotion_zone;
    }
    let first_rank: B = Region::own_ranks(rules.board, piece.color(), |n| n == 0).on(rules.board);
    let dropped = if def.piece_drops { info.drop_region } else { B::EMPTY };
    if kind.legs.iter().all(|leg| leg.step.1 >= 0) && ((at_start | dropped) & first_rank).is_empty()
    {
        barred |= first_rank;
    }
    barred & !at_start & !dropped
}
