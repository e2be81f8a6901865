//! Lists of squares in a rules file.

use std::str::FromStr;

use crate::{Bitboard, Board, Color, Square, U320};

/// A set of squares named in a rules file, kept on the largest board. It does not adapt to the size
/// of a variant's board: `*8` is the eighth rank, not the last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Region(U320);

const GRID: Board = Board::LARGEST;

impl Region {
    pub const NOWHERE: Self = Self(U320::EMPTY);

    pub fn everywhere() -> Self {
        Self::ranks(|_| true)
    }

    /// The whole ranks that `keep` accepts, counted from 0.
    pub fn ranks(keep: impl Fn(u8) -> bool) -> Self {
        Self(U320::from_squares(GRID.squares().filter(|&square| keep(GRID.rank(square)))))
    }

    /// The whole ranks of `board` that `keep` accepts, counted from 0 at the given side's end.
    pub fn own_ranks(board: Board, side: Color, keep: impl Fn(u8) -> bool) -> Self {
        Self::ranks(|rank| rank < board.ranks && keep(side.pick(rank, board.ranks - 1 - rank)))
    }

    fn file(file: u8) -> Self {
        Self(U320::from_squares(GRID.squares().filter(|&square| GRID.file(square) == file)))
    }

    pub fn has(self, board: Board, square: Square) -> bool {
        self.0.has(GRID.square(board.file(square), board.rank(square)))
    }

    /// The region as a rules file names it, less the squares that are off `board`.
    pub fn text(self, board: Board) -> String {
        let mut words = Vec::new();
        for rank in 0..board.ranks {
            let squares = (0..board.files).map(|file| board.square(file, rank));
            let held = squares.filter(|&square| self.has(board, square));
            match held.map(|square| board.name(square)).collect::<Vec<_>>() {
                names if names.len() == board.files.into() => words.push(format!("*{}", rank + 1)),
                names => words.extend(names),
            }
        }
        if words.is_empty() { "-".to_owned() } else { words.join(" ") }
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
        let mut region = U320::EMPTY;
        for word in text.split_whitespace() {
            let part = match word.to_ascii_lowercase().as_bytes() {
                [b'*', ..] => GRID.parse_rank(&word[1..]).map(|n| Self::ranks(|rank| rank == n).0),
                [file @ b'a'..=b't', b'*'] => Some(Self::file(file - b'a').0),
                _ => GRID.parse_square(&word.to_ascii_lowercase()).map(U320::of),
            };
            region |= part.ok_or_else(|| {
                format!("`{word}` is not a square (a1 to t16), a rank (`*8`) or a file (`e*`)")
            })?;
        }
        Ok(Self(region))
    }
}
