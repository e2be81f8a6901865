//! What each seat knows.

use super::{Chart, Letter, News, Note, Track};
use crate::{Bitboard, Color, Kind, Move, Piece, Position, Rules, Square};

/// All that a general knows: his orders and his mail. He sees nothing of the board, not even his
/// own army.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GeneralView {
    pub side: Color,
    /// The number of his side's turns so far, this one included.
    pub turn: u32,
    /// The officer who moved on each turn.
    pub orders: Vec<usize>,
    /// The officers whom he has called on this turn, and who had no legal move.
    pub unanswered: Vec<usize>,
    /// The letters delivered so far, the oldest first.
    pub mail: Vec<Letter>,
    /// The start position, updated by the mail alone.
    pub chart: Chart,
}

/// All that an officer knows: his own pieces, what they see, and what he has noted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OfficerView<B: Bitboard> {
    pub side: Color,
    pub officer: usize,
    /// The number of plies played so far.
    pub plies: u16,
    /// The squares of his pieces.
    pub command: B,
    /// The squares that his pieces see.
    pub sight: B,
    /// The pieces in his sight, and where he last saw the others.
    pub chart: Chart,
    /// The kind that he takes a contact for when he has no better guess: the enemy's commonest at
    /// the start.
    pub usual_enemy: Kind,
    /// The square and the track of each contact that has just moved into or within his sight.
    pub tracks: Vec<(Square, Track)>,
    /// The notes that he has not sent, the oldest first.
    pub notebook: Vec<Note>,
    /// His latest move, and the plies that had then been played.
    pub last_move: Option<(Move, u16)>,
    /// The squares on which he has made a capture that he has not yet claimed.
    pub captures: B,
    /// The pieces that advancement has given him or taken from him, the oldest first.
    pub transfers: Vec<Transfer>,
}

/// A piece's passing into an officer's command, or out of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transfer {
    /// The side's turn, counted from 1.
    pub turn: u32,
    pub kind: Kind,
    pub square: Square,
    pub is_gain: bool,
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
    /// A position with the pieces in his sight, his side to move, and his guess in the place of
    /// each contact.
    pub fn board(&self, rules: &Rules<B>) -> Position<B> {
        let mut board = Position::empty();
        board.side = self.side;
        for square in self.sight.squares() {
            if let Some(mark) = self.chart.at(square) {
                board.put_piece(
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

    /// The captures that he may claim, true or not: one of each claimable kind on each square that
    /// he holds.
    pub fn claims(&self, rules: &Rules<B>) -> impl Iterator<Item = Note> {
        let claim =
            |square, kind| Note { ply: self.plies, news: News::Took { kind: Some(kind), square } };
        rules
            .claimable(self.side)
            .flat_map(move |kind| self.command.squares().map(move |square| claim(square, kind)))
    }
}
