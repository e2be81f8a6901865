//! Lists of squares in a rules file.

use std::fmt;
use std::str::FromStr;

use crate::{Bitboard, Board, Color, Square};

/// A set of squares named in a rules file, kept on the largest board. It does not adapt to the size
/// of a variant's board: `*8` is the eighth rank, not the last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Region(u128);

const GRID: Board = Board::LARGEST;

impl Region {
    pub const NOWHERE: Self = Self(0);

    pub fn everywhere() -> Self {
        Self::ranks(|_| true)
    }

    /// The whole ranks that `keep` accepts, counted from 0.
    pub fn ranks(keep: impl Fn(u8) -> bool) -> Self {
        Self(u128::from_squares(GRID.squares().filter(|&square| keep(GRID.rank(square)))))
    }

    /// The whole ranks of `board` that `keep` accepts, counted from 0 at the given side's end.
    pub fn own_ranks(board: Board, side: Color, keep: impl Fn(u8) -> bool) -> Self {
        Self::ranks(|rank| rank < board.ranks && keep(side.pick(rank, board.ranks - 1 - rank)))
    }

    fn file(file: u8) -> Self {
        Self(u128::from_squares(GRID.squares().filter(|&square| GRID.file(square) == file)))
    }

    pub fn has(self, board: Board, square: Square) -> bool {
        self.0.has(GRID.square(board.file(square), board.rank(square)))
    }

    /// The region's squares that lie on `board`, as a bitboard of that board.
    pub fn on<B: Bitboard>(self, board: Board) -> B {
        B::from_squares(board.squares().filter(|&square| self.has(board, square)))
    }
}

impl FromStr for Region {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text == "-" {
            return Ok(Self::NOWHERE);
        }
        let mut region = 0;
        for word in text.split_whitespace() {
            let part = match word.to_ascii_lowercase().as_bytes() {
                [b'*', ..] => GRID.parse_rank(&word[1..]).map(|n| Self::ranks(|rank| rank == n).0),
                [file @ b'a'..=b'l', b'*'] => Some(Self::file(file - b'a').0),
                _ => GRID.parse_square(&word.to_ascii_lowercase()).map(u128::of),
            };
            region |= part.ok_or_else(|| {
                format!("`{word}` is not a square (a1 to l10), a rank (`*8`) or a file (`e*`)")
            })?;
        }
        Ok(Self(region))
    }
}

impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut words = Vec::new();
        for number in 0..GRID.ranks {
            let rank = Self::ranks(|rank| rank == number).0;
            if self.0 & rank == rank {
                words.push(format!("*{}", number + 1));
            } else {
                words.extend((self.0 & rank).squares().map(|square| GRID.name(square)));
            }
        }
        if words.is_empty() { f.write_str("-") } else { f.write_str(&words.join(" ")) }
    }
}
