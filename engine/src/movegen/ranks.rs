//! The turns of a game with hidden ranks: the set-up, and then silent moves and meetings.

use super::MoveSink;
use super::generator::MoveGenerator;
use crate::{Bitboard, Move, MoveKind, Piece, Square};

impl<B: Bitboard, S: MoveSink<B>> MoveGenerator<'_, B, S> {
    pub(super) fn turns_with_hidden_ranks(&mut self) {
        if self.position.is_setting_up() { self.placements() } else { self.moves_and_meetings() }
    }

    fn placements(&mut self) {
        let (position, us, nowhere) = (self.position, self.position.side, Square::default());
        if position.waits_to_place(self.rules) {
            return self.sink.add(Move::new(MoveKind::Pass, nowhere, nowhere), B::of(nowhere));
        }
        for (kind, _) in position.hand(us) {
            let squares = self.rules.set_up_squares(Piece::new(us, kind)) & !position.blockers();
            self.sink.add(Move::drop(kind, nowhere), squares);
        }
    }

    fn moves_and_meetings(&mut self) {
        let (position, rules) = (self.position, self.rules);
        let (enemies, blockers) = (position.own(!position.side), position.blockers());
        for from in position.own(position.side).squares() {
            let piece = position.piece(from);
            let (steps, touched) = position.scope(rules, piece, from);
            let steps = position.escorted(rules, from, steps & !blockers);
            self.sink.add(Move::new(MoveKind::Plain, from, from), steps);
            let mut add_meetings = |to: Square, touched: B| {
                for target in (touched & enemies).squares() {
                    self.sink.add(Move::meeting(from, to, target), B::of(to));
                }
            };
            add_meetings(from, touched);
            if rules.def.move_and_meet {
                for to in steps.squares() {
                    let reach = rules.reach.of(piece, to);
                    let is_a_leaper =
                        reach.slide_capture.is_empty() && !rules.info(piece).has_paths;
                    add_meetings(
                        to,
                        if is_a_leaper {
                            reach.leap_capture
                        } else {
                            position.attacks_through(rules, piece, to, blockers ^ B::of(from))
                        },
                    );
                }
            }
            if self.done() {
                return;
            }
        }
    }
}
