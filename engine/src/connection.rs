//! The patterns of pieces that end a game: rows, blocks, lines and chains.

use crate::definition::Definition;
use crate::{Bitboard, Color, Position, Rules, Square};

/// One way along each kind of line that counts.
fn steps(def: &Definition) -> impl Iterator<Item = (i8, i8)> {
    let directions = [
        ((1, 0), def.connect_horizontal),
        ((0, 1), def.connect_vertical),
        ((1, 1), def.connect_diagonal),
        ((-1, 1), def.connect_diagonal),
    ];
    directions.into_iter().filter_map(|(step, counts)| counts.then_some(step))
}

impl<B: Bitboard> Position<B> {
    /// Whether a side's pieces make any of the patterns that the rules ask for.
    pub(crate) fn is_connected(&self, rules: &Rules<B>, side: Color) -> bool {
        let (def, board) = (&rules.def, rules.board);
        let pieces = self.holding(self.own(side), rules.kinds_in(&def.connect_piece_types));
        let has = |at: &Square| pieces.has(*at);
        let row = |first, step| 1 + board.ray(first, step).take_while(has).count();
        let line = |first, step| 1 + board.ray(first, step).filter(has).count();
        let has_enough = |least: u16, count: &dyn Fn(Square, (i8, i8)) -> usize| {
            least > 0
                && steps(def)
                    .any(|step| pieces.squares().any(|first| count(first, step) >= least.into()))
        };
        let width = usize::from(def.connect_nxn);
        let begins_a_block = |corner| {
            row(corner, (0, 1)) >= width
                && [corner]
                    .into_iter()
                    .chain(board.ray(corner, (0, 1)))
                    .take(width)
                    .all(|first| row(first, (1, 0)) >= width)
        };
        has_enough(def.connect_n, &row)
            || has_enough(def.collinear_n, &line)
            || width > 0 && pieces.squares().any(begins_a_block)
            || joins(rules, pieces, rules.connect_regions[side])
    }
}

/// Whether a chain of neighbouring pieces runs from one region to the other.
fn joins<B: Bitboard>(rules: &Rules<B>, pieces: B, [first, second]: [B; 2]) -> bool {
    let neighbours = |at| {
        let both_ways = steps(&rules.def).flat_map(|(right, up)| [(right, up), (-right, -up)]);
        B::from_squares(both_ways.filter_map(|step| rules.board.offset(at, step)))
    };
    let (mut edge, mut unreached) = (pieces & first, pieces & !first);
    while edge.any() && (edge & second).is_empty() {
        edge = edge.squares().fold(B::EMPTY, |all, at| all | neighbours(at)) & unreached;
        unreached &= !edge;
    }
    edge.any()
}
