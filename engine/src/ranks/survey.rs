//! How far each square is from the enemy, in steps along ranks and files.

use super::Knowledge;
use crate::{Bitboard, Board, Rules, Square};

/// Every square, and one more that stands for what is off the board.
const CELLS: usize = Board::MAX_SQUARES + 1;
/// An enemy is hunted if its chance of being vital is at least this share of the likeliest one's.
const SUSPICION: f32 = 0.8;

/// The steps from one square to another, if nothing were in the way.
#[inline]
pub fn steps_between<B: Bitboard>(rules: &Rules<B>, a: Square, b: Square) -> u8 {
    let [a, b] = [a, b].map(|square| rules.ranks.places[square.index()]);
    a[0].abs_diff(b[0]) + a[1].abs_diff(b[1])
}

/// Each square's steps to the nearest of some enemy pieces, and that piece's number.
pub struct Field {
    steps: [u8; CELLS],
    nearest: [u8; CELLS],
}

impl Field {
    /// The steps from a square that no way leads from.
    pub const CUT_OFF: u8 = u8::MAX;

    pub fn steps(&self, square: Square) -> u8 {
        self.steps[square.index()]
    }

    /// The number of the nearest piece. It is 0 for a square that is cut off.
    pub fn nearest(&self, square: Square) -> usize {
        self.nearest[square.index()].into()
    }
}

impl<B: Bitboard> Knowledge<'_, B> {
    /// The field of all the enemy's pieces.
    pub fn front(&self, rules: &Rules<B>) -> Field {
        self.field(rules, |_| true)
    }

    /// The field of the enemy's pieces that are the likeliest to be vital.
    pub fn quarry(&self, rules: &Rules<B>) -> Field {
        let chance = |number| self.chance_of(number, rules.ranks.vital);
        let most =
            self.dossier.standing(!self.side).map(|(number, _)| chance(number)).fold(0.0, f32::max);
        self.field(rules, |number| chance(number) >= SUSPICION * most)
    }

    /// A breadth-first search, which goes round walls and round the side's own pieces that never move.
    fn field(&self, rules: &Rules<B>, is_source: impl Fn(usize) -> bool) -> Field {
        let mut field = Field { steps: [Field::CUT_OFF; CELLS], nearest: [0; CELLS] };
        let (mut is_closed, mut queue, mut end) = ([false; CELLS], [0u16; CELLS], 0);
        let fixed = self
            .dossier
            .standing(self.side)
            .filter(|&(number, _)| !rules.ranks.mobile.has(self.own[number]));
        for square in self.dossier.walls.squares().chain(fixed.map(|(_, square)| square)) {
            is_closed[square.index()] = true;
        }
        is_closed[Board::MAX_SQUARES] = true;
        for (number, square) in
            self.dossier.standing(!self.side).filter(|&(number, _)| is_source(number))
        {
            let at = square.index();
            (field.steps[at], field.nearest[at], is_closed[at], queue[end]) =
                (0, number as u8, true, at as u16);
            end += 1;
        }
        let mut next = 0;
        while next < end {
            let from = usize::from(queue[next]);
            let (steps, nearest) = (field.steps[from].saturating_add(1), field.nearest[from]);
            // Whether a neighbour is new cannot be predicted, so this has no branch.
            for to in rules.ranks.beside[from].map(usize::from) {
                let is_new = !std::mem::replace(&mut is_closed[to], true);
                let cell = if is_new { to } else { Board::MAX_SQUARES };
                (field.steps[cell], field.nearest[cell], queue[end]) = (steps, nearest, to as u16);
                end += usize::from(is_new);
            }
            next += 1;
        }
        field
    }
}
