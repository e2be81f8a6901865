//! Where a seat believes the pieces to be.

use super::{News, Note};
use crate::{Bitboard, Board, Color, Kind, Position, Square};

/// A piece that a [`Chart`] shows on a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark {
    pub color: Color,
    /// The piece's kind. For an unidentified contact it is a guess, or `None`.
    pub kind: Option<Kind>,
    /// The number of plies that had been played when it was last known to be there.
    pub ply: u16,
}

impl Mark {
    /// Whether `other` could be this piece: it has the same colour, and the same kind if this one's
    /// is known.
    fn covers(self, other: Self) -> bool {
        self.color == other.color && self.kind.is_none_or(|kind| other.kind == Some(kind))
    }
}

/// A general's or an officer's map of the board: where each piece was last seen or reported.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chart {
    board: Board,
    marks: Vec<Option<Mark>>,
    /// The pieces that are thought to be alive, wherever they are.
    census: Vec<Mark>,
}

impl Chart {
    /// The chart of the start position, which every seat knows.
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

    /// Records that a square was empty at this ply, unless the chart has later news of it.
    pub(super) fn clear(&mut self, square: Square, ply: u16) {
        self.marks[square.index()].take_if(|mark| mark.ply <= ply);
    }

    /// Records a piece on a square, unless the chart has later news of that square. If that makes
    /// more such pieces than are alive, the nearest older one is taken to have moved here.
    pub(super) fn place(&mut self, square: Square, mark: Mark) {
        let before = self.at(square);
        if before.is_some_and(|before| before.ply > mark.ply) {
            return;
        }
        self.marks[square.index()] = Some(mark);
        if !before.is_some_and(|before| mark.covers(before)) && self.shows_too_many(mark) {
            self.erase_nearest(square, mark);
        }
    }

    /// Whether the chart has more pieces like this one than are thought to be alive.
    fn shows_too_many(&self, mark: Mark) -> bool {
        let is_alike = |&&other: &&Mark| mark.covers(other);
        self.marks.iter().flatten().filter(is_alike).count()
            > self.census.iter().filter(is_alike).count()
    }

    fn erase_nearest(&mut self, square: Square, mark: Mark) {
        let older = self.marks().filter(|&(_, other)| mark.covers(other) && other.ply < mark.ply);
        if let Some((nearest, _)) =
            older.min_by_key(|&(other, _)| self.board.distance(other, square))
        {
            self.marks[nearest.index()] = None;
        }
    }

    /// Records that a piece like `mark` was captured on this square: one leaves the census, and the
    /// nearest older one leaves the chart, unless news of its captor has already put it out.
    pub(super) fn strike(&mut self, square: Square, mark: Mark) {
        if let Some(index) = self.census.iter().rposition(|&other| mark.covers(other)) {
            self.census.remove(index);
        }
        if self.at(square).is_some_and(|there| mark.covers(there) && there.ply < mark.ply)
            || self.shows_too_many(mark)
        {
            self.erase_nearest(square, mark);
        }
    }

    /// Enters a report from one of this side's officers, taking it to be true.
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
