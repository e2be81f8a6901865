//! Teams that learn nothing, to measure the others against.

use agoge_engine::officers::{Briefing, GeneralView, News, Note, OfficerView, Request};
use agoge_engine::random::Rng;
use agoge_engine::session::{Action, View};
use agoge_engine::{Bitboard, Color, Move, Piece, Rules};
use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};

use super::decision_rng;
use crate::games::material::{PieceValues, king_capture_or_any};
use crate::player::{Decision, HAS_A_MOVE, Player, Withdrawal};
use crate::spec::Baseline;

pub fn baseline<'r, B: Bitboard>(
    rules: &'r Rules<B>,
    baseline: Baseline,
) -> Box<dyn Player<B> + 'r> {
    match baseline {
        Baseline::Random => Box::new(Random(rules)),
        Baseline::Greedy | Baseline::Belief => {
            Box::new(Greedy { rules, piece_values: PieceValues::new(rules) })
        }
    }
}

/// The officers who may yet be called this turn, starting after the one who moved last.
fn in_turn<B: Bitboard>(rules: &Rules<B>, view: &GeneralView) -> impl Iterator<Item = usize> {
    let (count, first) = (rules.commands(), view.orders.last().map_or(0, |last| last + 1));
    (first..first + count)
        .map(move |officer| officer % count)
        .filter(|officer| !view.unanswered.contains(officer))
}

/// Does everything at random, but takes a king that it sees, and claims nothing.
struct Random<'r, B: Bitboard>(pub &'r Rules<B>);

impl<B: Bitboard> Player<B> for Random<'_, B> {
    fn decide(&mut self, view: View<B>, rng: &mut Rng) -> Result<Decision, Withdrawal> {
        let rng = &mut decision_rng(rng);
        Ok(Decision::from(match view.officers() {
            Request::Order(view) => {
                Action::Order(in_turn(self.0, view).choose(rng).expect(HAS_A_MOVE) as u8)
            }
            Request::Move(_, Briefing { moves, board }) => {
                Action::Move(king_capture_or_any(self.0, &board, &moves, rng))
            }
            Request::Report(view) => Action::Report(view.notebook.choose(rng).copied()),
        }))
    }
}

/// Its officers count material on what they see, and report the most valuable sighting or loss.
/// Its general calls the sender of the most urgent report, and else each officer in turn.
struct Greedy<'r, B: Bitboard> {
    rules: &'r Rules<B>,
    piece_values: PieceValues,
}

impl<B: Bitboard> Player<B> for Greedy<'_, B> {
    fn decide(&mut self, view: View<B>, rng: &mut Rng) -> Result<Decision, Withdrawal> {
        let rng = &mut decision_rng(rng);
        Ok(Decision::from(match view.officers() {
            Request::Order(view) => Action::Order(self.order(view) as u8),
            Request::Move(_, briefing) => Action::Move(self.choose_move(briefing, rng)),
            Request::Report(view) => Action::Report(self.report(view)),
        }))
    }
}

impl<B: Bitboard> Greedy<'_, B> {
    /// The material at stake in a note, or `None` if it is neither a sighting nor a loss. A contact
    /// counts as 0.
    fn urgency(&self, side: Color, note: Note) -> Option<i32> {
        match note.news {
            News::Lost { kind, .. } => Some(self.piece_values.of(Piece::new(side, kind))),
            News::Seen { kind, .. } => {
                Some(kind.map_or(0, |kind| self.piece_values.of(Piece::new(!side, kind))))
            }
            News::Moved { .. } | News::Took { .. } => None,
        }
    }

    fn order(&self, view: &GeneralView) -> usize {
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

    fn choose_move(&self, Briefing { mut moves, board }: Briefing<B>, rng: &mut Rng) -> Move {
        moves.shuffle(rng);
        moves
            .into_iter()
            .max_by_key(|&mv| self.piece_values.net_gain(self.rules, &board, mv))
            .expect(HAS_A_MOVE)
    }

    fn report(&self, view: &OfficerView<B>) -> Option<Note> {
        let urgent =
            view.notebook.iter().filter_map(|&note| Some((self.urgency(view.side, note)?, note)));
        urgent.max_by_key(|&(urgency, _)| urgency).map(|(_, note)| note)
    }
}
