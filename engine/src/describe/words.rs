//! Phrases for pieces, squares and sides.

use crate::definition::{Region, Slot};
use crate::{Bitboard, Color, Kind, Piece, Rules};

/// Joins items as a sentence does: `a`, `a or b`, `a, b or c`.
pub fn list(items: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    match &items.into_iter().collect::<Vec<_>>()[..] {
        [] => "nothing".to_owned(),
        [only] => only.clone(),
        [most @ .., last] => format!("{} {conjunction} {last}", most.join(", ")),
    }
}

/// A piece's name and symbol: `knight (N)`.
pub fn piece<B: Bitboard>(rules: &Rules<B>, piece: Piece) -> String {
    format!("{} ({})", name(rules, piece.kind()), rules.symbol(piece))
}

pub fn name<B: Bitboard>(rules: &Rules<B>, kind: Kind) -> String {
    rules.name_of(kind).unwrap_or("custom piece".to_owned())
}

/// The pieces that a key lists, as alternatives.
pub fn any_of<B: Bitboard>(rules: &Rules<B>, slots: &[Slot]) -> String {
    if slots.contains(&Slot::ANY) {
        return "piece".to_owned();
    }
    let plain = rules.kinds_in(slots).iter().filter(|&kind| rules.kind(kind).is_plain());
    list(plain.map(|kind| piece(rules, Piece::new(Color::White, kind))), "or")
}

/// The kinds in a side's army that a key lists.
pub fn owned<B: Bitboard>(rules: &Rules<B>, side: Color, slots: &[Slot]) -> Vec<Kind> {
    rules.kinds_in(slots).iter().filter(|&kind| rules.army(side).has(kind)).collect()
}

/// The part of a region that is on the board: `rank 8`, `d4 or e4`.
#[inline(never)]
pub fn squares<B: Bitboard>(rules: &Rules<B>, region: Region) -> String {
    let board = rules.board();
    let mut rest: B = region.on(board);
    if rest.is_empty() {
        return "no square".to_owned();
    }
    if rest.count() as usize == board.area() {
        return "any square".to_owned();
    }
    let mut ranks = Vec::new();
    for number in 0..board.ranks {
        let rank: B = Region::ranks(|rank| rank == number).on(board);
        if rest & rank == rank {
            ranks.push((number + 1).to_string());
            rest ^= rank;
        }
    }
    let ranks = (!ranks.is_empty()).then(|| format!("rank {}", list(ranks, "or")));
    list(ranks.into_iter().chain(rest.squares().map(|square| board.name(square))), "or")
}

/// One phrase if it is the same for both sides, else each with its side's name.
pub fn by_side(sides: &[Color], phrase: impl Fn(Color) -> String) -> String {
    match *sides {
        [first, second] if phrase(first) != phrase(second) => {
            format!("{} for {first}, {} for {second}", phrase(first), phrase(second))
        }
        _ => sides.first().map(|&side| phrase(side)).unwrap_or_default(),
    }
}

/// A list of sentences, to which one can be added on a condition.
#[derive(Default)]
pub struct Sentences(pub Vec<String>);

impl Sentences {
    pub fn add(&mut self, sentence: impl Into<String>) {
        self.0.push(sentence.into());
    }

    pub fn add_if(&mut self, holds: bool, sentence: impl Into<String>) {
        self.0.extend(holds.then(|| sentence.into()));
    }
}
