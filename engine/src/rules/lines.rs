//! Ranks, files and diagonals.
//!
//! Sliders use the obstruction difference of each line. Unlike magics or PEXT it needs no
//! search for each size of board, works on several words as on one, and its few KB of tables leave the
//! cache to the net.

use crate::{Bitboard, Board, Square};

/// Steps towards higher squares, in files to the right and ranks up: along the rank, the file and
/// the two diagonals.
const UPWARDS: [(i8, i8); 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];
const NOT_IN_LINE: u8 = 8;

/// The eight rays from one square.
#[derive(Clone, Copy, Default)]
struct Rays<B> {
    /// For each line, the ray below the square and the ray above it.
    rays: [B; 8],
    straight: B,
    diagonal: B,
}

/// Tables of the board's geometry, whatever the pieces: rays, neighbours and files.
pub struct Lines<B> {
    rays_from: Box<[Rays<B>; Board::MAX_SQUARES]>,
    /// For each pair of squares, the index of the ray from the first that meets the second, or
    /// [`NOT_IN_LINE`].
    directions: Vec<u8>,
    neighbours: Vec<B>,
    files: Vec<B>,
}

impl<B: Bitboard> Lines<B> {
    pub fn new(board: Board) -> Self {
        let mut rays_from = super::boxed_table::<Rays<B>, { Board::MAX_SQUARES }>();
        let mut directions = vec![NOT_IN_LINE; board.area() * B::CAPACITY];
        let mut neighbours = vec![B::EMPTY; board.area()];
        for from in board.squares() {
            let origin = &mut rays_from[from.index()];
            let steps = UPWARDS.into_iter().flat_map(|(x, y)| [(-x, -y), (x, y)]);
            for (ray, step) in steps.enumerate() {
                neighbours[from.index()] |= B::from_squares(board.offset(from, step));
                for to in board.ray(from, step) {
                    origin.rays[ray] |= B::of(to);
                    directions[from.index() * B::CAPACITY + to.index()] = ray as u8;
                }
                *(if ray < 4 { &mut origin.straight } else { &mut origin.diagonal }) |=
                    origin.rays[ray];
            }
        }
        let file = |file| B::from_squares((0..board.ranks).map(|rank| board.square(file, rank)));
        let files = board.squares().map(|square| file(board.file(square))).collect();
        Self { rays_from, directions, neighbours, files }
    }

    /// The squares of `wanted` that a queen on `from` would attack, with `occupied` as the
    /// blockers.
    #[inline(always)]
    pub fn slide(&self, from: Square, wanted: B, occupied: B) -> B {
        let origin = &self.rays_from[from.index() % B::CAPACITY];
        let line = |first: usize| {
            let (below, above) = (origin.rays[first], origin.rays[first + 1]);
            B::span(below & occupied, above & occupied) & (below | above)
        };
        let mut seen = B::EMPTY;
        if (wanted & origin.straight).any() {
            seen |= line(0) | line(2);
        }
        if (wanted & origin.diagonal).any() {
            seen |= line(4) | line(6);
        }
        seen & wanted
    }

    #[inline(always)]
    fn direction(&self, from: Square, to: Square) -> usize {
        usize::from(self.directions[from.index() * B::CAPACITY + to.index()])
    }

    #[inline(always)]
    fn ray(&self, from: Square, direction: usize) -> B {
        self.rays_from[from.index() % B::CAPACITY].rays.get(direction).copied().unwrap_or_default()
    }

    /// The half-line from one square through another; empty if they share no line.
    #[inline(always)]
    pub fn through(&self, from: Square, to: Square) -> B {
        self.ray(from, self.direction(from, to))
    }

    /// The squares strictly between two; empty if they share no line.
    #[inline(always)]
    pub fn between(&self, a: Square, b: Square) -> B {
        let direction = self.direction(a, b);
        self.ray(a, direction) & self.ray(b, direction ^ 1)
    }

    /// The other squares on a square's rank and file.
    pub fn straight(&self, from: Square) -> B {
        self.rays_from[from.index() % B::CAPACITY].straight
    }

    #[inline(always)]
    pub fn neighbours(&self, square: Square) -> B {
        self.neighbours[square.index()]
    }

    #[inline(always)]
    pub fn file(&self, square: Square) -> B {
        self.files[square.index()]
    }
}
