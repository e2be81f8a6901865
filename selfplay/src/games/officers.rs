//! A training game with officers. The seats act on their own views. A centralised critic, which
//! sees the true board, records what each of their choices was worth to them; nothing that it works
//! out reaches a seat.

use std::collections::VecDeque;

use agoge_arena::games::officers::Learned;
use agoge_engine::officers::{Briefing, Duty, Note};
use agoge_engine::random::{Rng, draw};
use agoge_engine::session::{Action, OfficersSession, Session};
use agoge_engine::{Bitboard, BySide, Color, Game, Move, Position};
use agoge_net::Evaluation;
use agoge_store::record::{GameRecord, Target, Turn};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::recorder::{Choice, TrainingGame};

/// How many of an officer's possible claims are sampled and valued, besides any that he sent.
const CLAIMS_SAMPLED: usize = 5;

/// What one officer would do on this turn if the general called on him.
struct Outlook<B: Bitboard> {
    briefing: Briefing<B>,
    policy: Vec<f32>,
    /// The value of each of his moves, to his side.
    values: Vec<f32>,
}

impl<B: Bitboard> Outlook<B> {
    fn value(&self) -> f32 {
        self.policy.iter().zip(&self.values).map(|(share, value)| share * value).sum()
    }
}

/// A report whose alternatives can only be valued once it is delivered.
struct PendingReport {
    /// The index of the report's turn in the game's record.
    index: usize,
    officer: usize,
    /// The general's turn on which the report arrives.
    delivery: u32,
    /// Each alternative, with what it is worth so far.
    notes: Vec<(Option<Note>, f32)>,
}

/// Asks the seats for their actions, and values the alternatives on the true board as targets.
struct Critic<'a, B: Bitboard> {
    seats: Learned<'a, B>,
    /// What each officer would do on this turn.
    outlooks: Vec<Outlook<B>>,
    pending_reports: BySide<VecDeque<PendingReport>>,
    /// The one officer whose report gets a target on this turn.
    sampled_officer: usize,
    inputs: Vec<u32>,
    /// How many positions have been evaluated for the present decision.
    evaluations: u64,
}

/// Plays one game from `start`. Gives `None` if it was told to stop.
pub fn play<B: Bitboard>(
    terms: TrainingGame<B>,
    start: Game<B>,
    rng: &mut Rng,
) -> Option<GameRecord> {
    let (outlooks, pending_reports, inputs) = Default::default();
    let seats = Learned::for_training(terms.net);
    let mut critic =
        Critic { seats, outlooks, pending_reports, sampled_officer: 0, inputs, evaluations: 0 };
    terms.record(OfficersSession::new(start), |session, turns| critic.choose(session, turns, rng))
}

impl<B: Bitboard> Critic<'_, B> {
    fn choose(
        &mut self,
        session: &OfficersSession<B>,
        turns: &mut [Turn],
        rng: &mut Rng,
    ) -> Option<Choice> {
        let ((side, duty), last) = (session.duty()?, turns.last());
        if last.is_none_or(|last| last.side() != side) {
            self.look_ahead(session, side);
            self.value_delivery(session, side, turns);
            self.sampled_officer = rng.random_range(0..session.game().rules().commands());
        } else if last.is_some_and(|last| last.action.as_move().is_some()) {
            // The move has been made, and the enemy has yet to open his mail.
            self.value_prizes(session);
        }
        let (action, target) = match duty {
            Duty::Order => self.order(session, side, rng),
            Duty::Move(officer) => self.choose_move(session, side, officer, rng),
            Duty::Report(officer) => (self.report(session, side, officer, turns.len(), rng), None),
        };
        Some(Choice { action, target, simulations: std::mem::take(&mut self.evaluations) })
    }

    /// The value of `position` to the side to move. `commands` are the inputs that say which
    /// officer commands which pieces.
    fn value(&mut self, position: &Position<B>, commands: &[u32]) -> f32 {
        let Learned { encoder, evaluator, threats, .. } = &mut self.seats;
        if let Some(outcome) = position.outcome(encoder.rules()) {
            return outcome.payoff(position.side_to_move()).value();
        }
        self.evaluations += 1;
        encoder.inputs(position, threats, &mut self.inputs);
        self.inputs.extend(commands);
        evaluator.value_of(&self.inputs)
    }

    /// The pay-off that an officer can still expect from his ambition, if he commanded the pieces
    /// on `command`.
    fn ambition(
        &mut self,
        session: &OfficersSession<B>,
        side: Color,
        officer: usize,
        command: B,
        position: &Position<B>,
    ) -> f32 {
        let Learned { encoder, evaluator, .. } = &mut self.seats;
        let (weight, view) =
            (encoder.rules().definition().ambition(), &session.quarters(side).officers()[officer]);
        if weight == 0.0 {
            0.0
        } else {
            weight * evaluator.value_of(&encoder.share_inputs(view, command, position))
        }
    }

    /// Looks one ply ahead on the true board, for every move of every officer.
    fn look_ahead(&mut self, session: &OfficersSession<B>, side: Color) {
        let (encoder, position) = (self.seats.encoder, *session.game().position());
        let commands = encoder.command_inputs(session, !side, None);
        self.outlooks.clear();
        for officer in 0..encoder.rules().commands() {
            let quarters = session.quarters(side);
            let briefing = quarters.briefing(officer);
            let has_a_move = !briefing.moves.is_empty();
            let policy = if has_a_move {
                self.seats.move_policy(&quarters.officers()[officer], &briefing)
            } else {
                Vec::new()
            };
            let value = |&mv: &Move| -self.value(&position.after(encoder.rules(), mv), &commands);
            let values = briefing.moves.iter().map(value).collect();
            self.outlooks.push(Outlook { briefing, policy, values });
        }
    }

    /// The side's expected value for this turn, under the general's policy. `instead` replaces one
    /// officer's report with another.
    fn worth_of_turn(
        &mut self,
        session: &OfficersSession<B>,
        side: Color,
        instead: Option<(usize, Option<Note>)>,
    ) -> f32 {
        let (view, outlooks) = (session.quarters(side).general(), &self.outlooks);
        let calls =
            self.seats.order_policy(view, instead, |officer| !outlooks[officer].policy.is_empty());
        calls.iter().zip(outlooks).map(|(share, outlook)| share * outlook.value()).sum()
    }

    fn order(
        &mut self,
        session: &OfficersSession<B>,
        side: Color,
        rng: &mut Rng,
    ) -> (Action, Option<Target>) {
        let view = session.quarters(side).general();
        let able = (0..).zip(&self.outlooks).filter(|(_, outlook)| !outlook.policy.is_empty());
        let values: Vec<_> =
            able.map(|(officer, outlook)| (Action::Order(officer), outlook.value())).collect();
        let is_a_choice = view.unanswered.is_empty() && values.len() > 1;
        (
            Action::Order(self.seats.order(view, rng) as u8),
            is_a_choice.then(|| Target::of_values(Evaluation::default(), &values)),
        )
    }

    fn choose_move(
        &mut self,
        session: &OfficersSession<B>,
        side: Color,
        officer: usize,
        rng: &mut Rng,
    ) -> (Action, Option<Target>) {
        let (rules, position) = (self.seats.encoder.rules(), *session.game().position());
        let Outlook { briefing, policy, values } = &self.outlooks[officer];
        let (chosen, value) = (briefing.moves[draw(policy, rng)], self.outlooks[officer].value());
        let mut values: Vec<_> =
            briefing.moves.iter().copied().zip(values.iter().copied()).collect();
        let command = session.quarters(side).officers()[officer].command;
        for (mv, value) in values.iter_mut().filter(|_| rules.definition().ambition_hundredths > 0)
        {
            let (after, moved) = (
                position.after(rules, *mv),
                command & !B::of(mv.from()) | B::of(rules.landing(*mv)),
            );
            // A move that ends the game leaves his average share of the army as it is.
            if after.outcome(rules).is_none() {
                *value += self.ambition(session, side, officer, moved, &after)
                    - self.ambition(session, side, officer, command, &position);
            }
        }
        let values: Vec<_> =
            values.into_iter().map(|(mv, value)| (Action::Move(mv), value)).collect();
        (Action::Move(chosen), Some(Target::of_values(Evaluation { value, draw: 0.0 }, &values)))
    }

    fn report(
        &mut self,
        session: &OfficersSession<B>,
        side: Color,
        officer: usize,
        index: usize,
        rng: &mut Rng,
    ) -> Action {
        let (encoder, quarters) = (self.seats.encoder, session.quarters(side));
        let view = &quarters.officers()[officer];
        let sent = self.seats.report(view, rng);
        if officer == self.sampled_officer {
            let mut notes = view.reports(encoder.rules());
            let claims = notes.split_off(1 + view.notebook.len());
            notes.extend(claims.sample(rng, CLAIMS_SAMPLED));
            notes.extend(Some(sent).filter(|sent| !notes.contains(sent)));
            self.pending_reports[side].push_back(PendingReport {
                index,
                officer,
                delivery: quarters.general().turn
                    + 1
                    + u32::from(encoder.rules().definition().report_delay),
                notes: notes.into_iter().map(|note| (note, 0.0)).collect(),
            });
        }
        Action::Report(sent)
    }

    /// Values the alternatives to a report that is due, before the mail is opened: what the piece
    /// that each would win for its sender is worth to him, in ambition and in his side's chances.
    fn value_prizes(&mut self, session: &OfficersSession<B>) {
        let (encoder, position) = (self.seats.encoder, *session.game().position());
        let side = position.side_to_move();
        let turn = session.quarters(side).general().turn + 1;
        let is_due = |report: &PendingReport| {
            report.delivery == turn && encoder.rules().definition().advancement
        };
        if !self.pending_reports[side].front().is_some_and(is_due) {
            return;
        }
        let Some(mut report) = self.pending_reports[side].pop_front() else { return };
        let command = session.quarters(side).officers()[report.officer].command;
        let mut known: Vec<(B, f32)> = Vec::new();
        for (note, value) in &mut report.notes {
            let prize = note
                .and_then(|note| session.quarters(side).prize(report.officer, note))
                .map_or(B::EMPTY, B::of);
            *value = known
                .iter()
                .find(|(other, _)| *other == prize)
                .map(|&(_, value)| value)
                .unwrap_or_else(|| {
                    let commands =
                        encoder.command_inputs(session, side, Some((report.officer, prize)));
                    self.value(&position, &commands)
                        + self.ambition(session, side, report.officer, command | prize, &position)
                });
            known.push((prize, *value));
        }
        self.pending_reports[side].push_front(report);
    }

    /// Completes a report's target once the mail is open, by adding the value of what the general
    /// would have done on reading each alternative.
    fn value_delivery(&mut self, session: &OfficersSession<B>, side: Color, turns: &mut [Turn]) {
        let turn = session.quarters(side).general().turn;
        if self.pending_reports[side].front().is_some_and(|report| report.delivery == turn)
            && let Some(PendingReport { index, officer, notes, .. }) =
                self.pending_reports[side].pop_front()
        {
            let judged = |(note, value)| {
                (
                    Action::Report(note),
                    value + self.worth_of_turn(session, side, Some((officer, note))),
                )
            };
            let values: Vec<(Action, f32)> = notes.into_iter().map(judged).collect();
            turns[index].target = Some(Target::of_values(Evaluation::default(), &values));
        }
    }
}
