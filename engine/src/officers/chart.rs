//! Where a seat believes the pieces to be.

use super::{News, Note};
use crate::{Bitboard, Board, Color, Kind, Position, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    pub color: Color,
    /// For a contact this is a guess, or absent.
    pub kind: Option<Kind>,
    /// When it was known to be there.
    pub ply: u16,
}

impl Mark {
    fn covers(self, other: Self) -> bool {
        self.color == other.color && self.kind.is_none_or(|kind| other.kind == Some(kind))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chart {
    board: Board,
    marks: Vec<Option<Mark>>,
    /// The pieces that are thought to be alive, wherever they are.
    census: Vec<Mark>,
}

impl Chart {
    /// Everybody knows the start.
    pub(super) fn new<B: Bitboard>(board: Board, start: &Position<B>) -> Self {
        let mark = |square| {
            start.at(square).map(|piece| Mark {
                color: piece.color(),
                kind: Some(piece.kind()),
                ply: 0,
            })
        };
        let marks: Vec<_> = board.squares().map(mark).collect();
        Self { board, census: marks.iter().flatten().copied().collect(), marks }
    }

    pub fn at(&self, square: Square) -> Option<Mark> {
        self.marks[square.index()]
    }

    pub fn marks(&self) -> impl Iterator<Item = (Square, Mark)> {
        self.board.squares().filter_map(|square| Some((square, self.at(square)?)))
    }

    /// The square was empty at this ply. Later knowledge stands.
    pub(super) fn clear(&mut self, square: Square, ply: u16) {
        self.marks[square.index()].take_if(|mark| mark.ply <= ply);
    }

    /// If that makes one too many of its kind, the nearest older one is taken to have moved here.
    pub(super) fn place(&mut self, square: Square, mark: Mark) {
        let before = self.at(square);
        if before.is_some_and(|before| before.ply > mark.ply) {
            return;
        }
        self.marks[square.index()] = Some(mark);
        let count = |marks: &mut dyn Iterator<Item = &Mark>| {
            marks.filter(|&&other| mark.covers(other)).count()
        };
        if !before.is_some_and(|before| mark.covers(before))
            && count(&mut self.marks.iter().flatten()) > count(&mut self.census.iter())
        {
            self.erase_nearest(square, mark);
        }
    }

    fn erase_nearest(&mut self, square: Square, mark: Mark) {
        let older = self.marks().filter(|&(_, other)| mark.covers(other) && other.ply < mark.ply);
        if let Some((nearest, _)) =
            older.min_by_key(|&(other, _)| self.board.distance(other, square))
        {
            self.marks[nearest.index()] = None;
        }
    }

    /// Such a piece was taken on this square.
    pub(super) fn strike(&mut self, square: Square, mark: Mark) {
        self.erase_nearest(square, mark);
        if let Some(index) = self.census.iter().rposition(|&other| mark.covers(other)) {
            self.census.remove(index);
        }
    }

    /// Believes a report from one of this side's officers.
    pub(super) fn read(&mut self, side: Color, Note { ply, news }: Note) {
        let mark = |color| Mark { color, kind: news.kind(), ply };
        match news {
            News::Moved { from, to, .. } => {
                self.clear(from, ply);
                self.place(to, mark(side));
            }
            News::Took { square, .. } => self.strike(square, mark(!side)),
            News::Lost { square, .. } => self.strike(square, mark(side)),
            News::Seen { square, .. } => self.place(square, mark(!side)),
        }
    }
}
