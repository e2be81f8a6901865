//! How the side to move sees the board, so that like positions look alike to the net.

use agoge_engine::{Bitboard, Board, BySide, Color, Orientation, Piece, Position, Rules, Square};

/// A power of two, so that indexing by a square needs no test.
const TABLE: usize = Board::MAX_SQUARES.next_power_of_two();

/// One way of facing the board: where each square and each piece is in the net's numbering.
pub(crate) struct Perspective {
    squares: [u16; TABLE],
    /// Each piece's number among all the pieces of all armies' perspectives.
    slots: [u32; Piece::LIMIT],
    /// Which army's rows the side uses. It is 0 where both sides share their rows.
    pub army: u32,
    pub is_mirrored: bool,
}

impl Perspective {
    #[inline(always)]
    pub fn square(&self, square: Square) -> u32 {
        self.squares[square.index() % TABLE].into()
    }

    #[inline(always)]
    pub fn slot(&self, piece: Piece) -> u32 {
        self.slots[piece.index()]
    }
}

/// Each side's perspectives, and the rule that picks one for a position.
pub(crate) struct Perspectives<B> {
    /// Each side's two perspectives: as it faces the board, and mirrored.
    perspectives: BySide<[Perspective; 2]>,
    /// The right half of the board as each side faces it. It is empty unless the rules are the same
    /// on the left and the right.
    right_halves: BySide<B>,
    /// The number of sets of rows. Where the rules are the same for both sides, both share one set
    /// and learn from each other's games. Unequal armies get a set each.
    pub armies: usize,
    pub slots: usize,
}

impl<B: Bitboard> Perspectives<B> {
    pub fn new(rules: &Rules<B>) -> Self {
        let (board, symmetry) = (rules.board(), rules.symmetry());
        let armies = if symmetry.is_some() { 1 } else { 2 };
        let pieces_in_view = rules.army(Color::White).len() + rules.army(Color::Black).len();
        let turn = symmetry.unwrap_or(Orientation::Flipped);
        let facing = |us: Color, square| us.pick(square, turn.apply(board, square));
        let view = |us: Color, is_mirrored: bool| {
            let army = us.index() % armies;
            let mut view = Perspective {
                squares: [0; TABLE],
                slots: [0; Piece::LIMIT],
                army: army as u32,
                is_mirrored,
            };
            for square in board.squares() {
                let seen = facing(us, if is_mirrored { board.mirror(square) } else { square });
                view.squares[square.index()] = seen.index() as u16;
            }
            for (slot, piece) in rules.pieces_of(us).chain(rules.pieces_of(!us)).enumerate() {
                view.slots[piece.index()] = (army * pieces_in_view + slot) as u32;
            }
            view
        };
        let mirrors = rules.has_mirror_symmetry();
        let right_half = |us| {
            let is_right = |square| 2 * board.file(facing(us, square)) >= board.files;
            rules.squares().filter(|square| mirrors && is_right(square))
        };
        Self {
            perspectives: BySide::new(|us| [view(us, false), view(us, true)]),
            right_halves: BySide::new(right_half),
            armies,
            slots: armies * pieces_in_view,
        }
    }

    /// A side's two perspectives: as it faces the board, and mirrored.
    pub fn both(&self, side: Color) -> &[Perspective; 2] {
        &self.perspectives[side]
    }

    /// The side's perspective in a position: the one that keeps its king on the left, where the
    /// rules allow mirroring.
    #[inline(always)]
    pub fn of(&self, position: &Position<B>, side: Color) -> &Perspective {
        let (kings, right) = (position.royals(side), self.right_halves[side]);
        &self.perspectives[side][usize::from((kings & right).any() & (kings & !right).is_empty())]
    }
}
