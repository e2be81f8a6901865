//! Teams that learn nothing, to measure the others against.

use agoge_engine::command::{Briefing, GeneralView, News, Note, OfficerView};
use agoge_engine::{Bitboard, Color, Move, Piece, Rules};
use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};

use super::Staff;
use crate::Rng;
use crate::material::Worth;
use crate::player::{HAS_A_MOVE, king_capture_or_any};

/// Those who may yet be called this turn, starting after the one who moved last.
fn in_turn<B: Bitboard>(rules: &Rules<B>, view: &GeneralView) -> impl Iterator<Item = usize> {
    let (count, first) = (rules.commands(), view.orders.last().map_or(0, |last| last + 1));
    (first..first + count)
        .map(move |officer| officer % count)
        .filter(|officer| !view.unanswered.contains(officer))
}

/// Does everything at random, but takes a king that it sees, and claims nothing.
pub struct Random<'r, B: Bitboard>(pub &'r Rules<B>);

impl<B: Bitboard> Staff<B> for Random<'_, B> {
    fn order(&mut self, view: &GeneralView, rng: &mut Rng) -> usize {
        in_turn(self.0, view).choose(rng).expect(HAS_A_MOVE)
    }

    fn choose_move(
        &mut self,
        _: &OfficerView<B>,
        Briefing { moves, board }: &Briefing<B>,
        rng: &mut Rng,
    ) -> Move {
        king_capture_or_any(self.0, board, moves, rng)
    }

    fn report(&mut self, view: &OfficerView<B>, rng: &mut Rng) -> Option<Note> {
        view.notebook.choose(rng).copied()
    }
}

/// Its officers count material on what they see, and report the most valuable sighting or loss.
/// Its general calls the sender of the most urgent report, and else each officer in turn.
pub struct Greedy<'r, B: Bitboard> {
    rules: &'r Rules<B>,
    worth: Worth,
}

impl<'r, B: Bitboard> Greedy<'r, B> {
    pub fn new(rules: &'r Rules<B>) -> Self {
        Self { rules, worth: Worth::new(rules) }
    }

    /// `None` for news that is neither a sighting nor a loss. A contact counts as the least piece.
    fn urgency(&self, side: Color, note: Note) -> Option<i32> {
        match note.news {
            News::Lost { kind, .. } => Some(self.worth.of(Piece::new(side, kind))),
            News::Seen { kind, .. } => {
                Some(kind.map_or(0, |kind| self.worth.of(Piece::new(!side, kind))))
            }
            News::Moved { .. } | News::Took { .. } => None,
        }
    }
}

impl<B: Bitboard> Staff<B> for Greedy<'_, B> {
    fn order(&mut self, view: &GeneralView, _: &mut Rng) -> usize {
        let urgency = |officer: &usize| {
            let mut fresh = view.mail.iter().rev().take_while(|letter| letter.turn == view.turn);
            fresh
                .find(|letter| letter.officer == *officer)
                .and_then(|letter| self.urgency(view.side, letter.note))
        };
        in_turn(self.rules, view)
            .min_by_key(|officer| std::cmp::Reverse(urgency(officer)))
            .expect(HAS_A_MOVE)
    }

    fn choose_move(&mut self, _: &OfficerView<B>, briefing: &Briefing<B>, rng: &mut Rng) -> Move {
        let mut moves = briefing.moves.clone();
        moves.shuffle(rng);
        moves
            .into_iter()
            .max_by_key(|&mv| self.worth.net_gain(self.rules, &briefing.board, mv))
            .expect(HAS_A_MOVE)
    }

    fn report(&mut self, view: &OfficerView<B>, _: &mut Rng) -> Option<Note> {
        let urgent =
            view.notebook.iter().filter_map(|&note| Some((self.urgency(view.side, note)?, note)));
        urgent.max_by_key(|&(urgency, _)| urgency).map(|(_, note)| note)
    }
}
