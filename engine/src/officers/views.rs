//! What each seat knows.

use super::{Chart, Letter, News, Note, Track};
use crate::{Bitboard, Color, Kind, Move, Piece, Position, Rules, Square};

/// He sees nothing, not even his own army.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GeneralView {
    pub side: Color,
    /// His side's turns so far, this one included.
    pub turn: u32,
    /// The officer who moved on each turn.
    pub orders: Vec<usize>,
    /// Those who have had no move this turn.
    pub unanswered: Vec<usize>,
    pub mail: Vec<Letter>,
    /// Drawn from the mail alone.
    pub chart: Chart,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OfficerView<B: Bitboard> {
    pub side: Color,
    pub officer: usize,
    pub plies: u16,
    /// Where his pieces stand.
    pub command: B,
    /// What they see.
    pub sight: B,
    /// What is in sight, and where the others were last seen.
    pub chart: Chart,
    /// What he takes a contact for when he has no better guess.
    pub usual_enemy: Kind,
    /// Of the contacts that have just moved.
    pub tracks: Vec<(Square, Track)>,
    /// The oldest first.
    pub notebook: Vec<Note>,
    /// His latest move, and the plies that had then been played.
    pub last_move: Option<(Move, u16)>,
    /// Where he has captured, and has not yet claimed it.
    pub captures: B,
}

/// What an officer is told when he is called.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Briefing<B: Bitboard> {
    pub moves: Vec<Move>,
    /// [`OfficerView::board`], with what the list of moves gives away.
    pub board: Position<B>,
}

/// What a seat is asked to decide, with all that it knows.
pub enum Request<'a, B: Bitboard> {
    /// The general is to call an officer.
    Order(&'a GeneralView),
    /// The officer who was called is to move.
    Move(&'a OfficerView<B>, Briefing<B>),
    /// An officer is to send a note, a claim or nothing.
    Report(&'a OfficerView<B>),
}

impl<B: Bitboard> OfficerView<B> {
    /// What is in sight, with his side to move, and with his guess in the place of each contact.
    pub fn board(&self, rules: &Rules<B>) -> Position<B> {
        let mut board = Position::empty();
        board.side = self.side;
        for square in self.sight.squares() {
            if let Some(mark) = self.chart.at(square) {
                board.put(
                    rules,
                    Piece::new(mark.color, mark.kind.unwrap_or(self.usual_enemy)),
                    square,
                );
            }
        }
        board
    }

    /// All that he may send: nothing, then each item of his notebook, then each claim.
    pub fn reports(&self, rules: &Rules<B>) -> Vec<Option<Note>> {
        let notes = self.notebook.iter().copied().chain(self.claims(rules));
        [None].into_iter().chain(notes.map(Some)).collect()
    }

    /// Each square that he holds, with each kind that he could name.
    pub fn claims(&self, rules: &Rules<B>) -> impl Iterator<Item = Note> {
        let claim =
            |square, kind| Note { ply: self.plies, news: News::Took { kind: Some(kind), square } };
        rules
            .claimable(self.side)
            .flat_map(move |kind| self.command.squares().map(move |square| claim(square, kind)))
    }
}
