//! Squares and the size of the board.

use serde::{Deserialize, Serialize};

/// A square, numbered `rank * files + file` with a1 = 0.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Square(u16);

impl Square {
    #[inline(always)]
    pub const fn new(index: usize) -> Self {
        Self(index as u16)
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The size of a rectangular board, and the geometry of its squares. Files and ranks count from 0.
///
/// Its arithmetic, and a [`Move`](crate::Move), have room for 20 files, 20 ranks and 320 squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board {
    pub files: u8,
    pub ranks: u8,
}

impl Board {
    /// The largest board that rules may ask for. Its squares fit in the widest bitboard.
    pub const LARGEST: Self = Self { files: 20, ranks: 16 };
    /// The length of a table that has room for any board's squares.
    pub const MAX_SQUARES: usize = 320;

    #[inline(always)]
    pub fn area(self) -> usize {
        usize::from(self.files) * usize::from(self.ranks)
    }

    pub fn squares(self) -> impl DoubleEndedIterator<Item = Square> {
        (0..self.area()).map(Square::new)
    }

    pub fn square(self, file: u8, rank: u8) -> Square {
        Square(u16::from(rank) * u16::from(self.files) + u16::from(file))
    }

    pub fn file(self, square: Square) -> u8 {
        (square.0 % u16::from(self.files)) as u8
    }

    pub fn rank(self, square: Square) -> u8 {
        (square.0 / u16::from(self.files)) as u8
    }

    /// The square `right` files to the right of `from` and `up` ranks above it, if that is on the
    /// board.
    pub fn offset(self, from: Square, (right, up): (i8, i8)) -> Option<Square> {
        let file = self.file(from).checked_add_signed(right)?;
        let rank = self.rank(from).checked_add_signed(up)?;
        (file < self.files && rank < self.ranks).then(|| self.square(file, rank))
    }

    /// [`Board::offset`], on a cylinder if `wraps`: the first file then follows the last.
    pub fn offset_around(self, from: Square, (right, up): (i8, i8), wraps: bool) -> Option<Square> {
        let file = self.file(from) as i8;
        let around = (file + right).rem_euclid(self.files as i8) - file;
        self.offset(from, (if wraps { around } else { right }, up))
    }

    /// The squares met by repeating a step until the edge.
    pub fn ray(self, from: Square, step: (i8, i8)) -> impl Iterator<Item = Square> {
        std::iter::successors(self.offset(from, step), move |&square| self.offset(square, step))
    }

    /// The Chebyshev distance: the number of king steps from one square to the other.
    pub fn distance(self, a: Square, b: Square) -> u8 {
        self.file(a).abs_diff(self.file(b)).max(self.rank(a).abs_diff(self.rank(b)))
    }

    /// The square on the same rank, with left and right exchanged.
    pub fn mirror(self, square: Square) -> Square {
        self.square(self.files - 1 - self.file(square), self.rank(square))
    }

    pub fn file_letter(file: u8) -> char {
        char::from(b'a' + file)
    }

    pub fn name(self, square: Square) -> String {
        format!("{}{}", Self::file_letter(self.file(square)), self.rank(square) + 1)
    }

    /// Reads a square such as `e4` or `a10` off the front of `text`.
    pub fn take_square(self, text: &str) -> Option<(Square, &str)> {
        let file = text.bytes().next()?.checked_sub(b'a').filter(|&file| file < self.files)?;
        let digits = text[1..].bytes().take_while(u8::is_ascii_digit).count();
        let rank = self.parse_rank(&text[1..=digits])?;
        Some((self.square(file, rank), &text[1 + digits..]))
    }

    pub fn parse_square(self, text: &str) -> Option<Square> {
        self.take_square(text).filter(|(_, rest)| rest.is_empty()).map(|(square, _)| square)
    }

    /// Reads a rank as people number them, from 1, and gives it counted from 0.
    pub fn parse_rank(self, text: &str) -> Option<u8> {
        let number: u8 = text.parse().ok().filter(|_| !text.starts_with(['0', '+']))?;
        (number <= self.ranks).then(|| number - 1)
    }
}
