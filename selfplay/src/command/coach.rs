//! Training games. The seats act on their own views. The coach, who sees everything, writes down
//! what each of their choices was worth to them; nothing that it works out reaches a seat.

use std::collections::VecDeque;

use agoge_engine::command::{Action, Briefing, Campaign, Duty, Note};
use agoge_engine::{Bitboard, BySide, Color, Move, Outcome, Position};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::learned::{Learned, reports};
use super::{Staff, lessons};
use crate::net::{Encoder, Net};
use crate::record::{GameRecord, Target, Turn};
use crate::search::Prospects;
use crate::{Rng, Stop, draw};

/// Of an officer's many claims, so many are judged besides the one that he may have made.
const CLAIMS_JUDGED: usize = 5;

/// One officer's turn, if he were called.
struct Prospect<B: Bitboard> {
    briefing: Briefing<B>,
    policy: Vec<f32>,
    /// Of each move, to his side.
    values: Vec<f32>,
}

impl<B: Bitboard> Prospect<B> {
    fn value(&self) -> f32 {
        self.policy.iter().zip(&self.values).map(|(share, value)| share * value).sum()
    }
}

/// A report whose alternatives can be judged once it is delivered.
struct Study {
    /// Its place in the record.
    index: usize,
    officer: usize,
    delivery: u32,
    /// Each alternative, with what it is worth so far.
    notes: Vec<(Option<Note>, f32)>,
}

pub struct Coach<'a, B: Bitboard> {
    seats: Learned<'a, B>,
    campaign: Campaign<'a, B>,
    turns: Vec<Turn>,
    /// This turn's, for each officer.
    prospects: Vec<Prospect<B>>,
    studies: BySide<VecDeque<Study>>,
    inputs: Vec<u32>,
    /// Positions judged.
    pub evaluations: u64,
}

impl<'a, B: Bitboard> Coach<'a, B> {
    pub fn new(encoder: &'a Encoder<'a, B>, net: &'a Net, start: Position<B>) -> Self {
        let (turns, prospects, studies, inputs) = Default::default();
        let (seats, campaign) = (Learned::new(encoder, net), Campaign::new(encoder.rules(), start));
        Self { seats, campaign, turns, prospects, studies, inputs, evaluations: 0 }
    }

    /// Gives up on the game when told to stop. The record does not say where it started.
    pub fn play(&mut self, max_plies: usize, rng: &mut Rng, stop: &Stop) -> Option<GameRecord> {
        let (rules, mut studied) = (self.seats.encoder.rules(), 0);
        while self.campaign.game().moves().len() < max_plies {
            let is_new_turn = self.campaign.is_between_turns();
            if is_new_turn {
                self.judge_prizes();
            }
            let Some((side, duty)) = self.campaign.duty() else { break };
            if is_new_turn {
                (!stop.is_due()).then_some(())?;
                self.survey(side);
                self.judge_delivery(side);
                studied = rng.random_range(0..rules.commands());
            }
            let (action, target) = match duty {
                Duty::Order => self.order(side, rng),
                Duty::Move(officer) => self.choose_move(side, officer, rng),
                Duty::Report(officer) => {
                    (self.report(side, officer, officer == studied, rng), None)
                }
            };
            self.turns.push(Turn { seat: duty.seat(rules, side) as u8, action, target });
            self.campaign.perform(action).expect("a seat chooses among what it may do");
        }
        let outcome = self.campaign.game().outcome().unwrap_or(Outcome::UNFINISHED);
        let results = Color::BOTH.map(|side| outcome.payoff(side).value());
        let of_officer = |officer| {
            Color::BOTH
                .map(|side| self.campaign.quarters(side).payoff(officer, results[side.index()]))
        };
        let payoffs = results
            .into_iter()
            .chain((0..rules.definition().officers.len()).flat_map(of_officer))
            .collect();
        Some(GameRecord {
            start: None,
            turns: std::mem::take(&mut self.turns),
            payoffs,
            reason: outcome.reason,
        })
    }

    /// For the side to move. `commands` are the inputs for how the armies are shared out.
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

    /// What an officer's ambition is yet to bring him, if he had this command.
    fn ambition(&mut self, side: Color, officer: usize, command: B, position: &Position<B>) -> f32 {
        let Learned { encoder, evaluator, .. } = &mut self.seats;
        let (weight, view) = (
            encoder.rules().definition().ambition(),
            &self.campaign.quarters(side).officers()[officer],
        );
        if weight == 0.0 {
            0.0
        } else {
            weight * evaluator.value_of(&encoder.share_inputs(view, command, position))
        }
    }

    /// Looks one ply ahead on the true board, for every move of every officer.
    fn survey(&mut self, side: Color) {
        let (encoder, position) = (self.seats.encoder, *self.campaign.game().position());
        let commands = lessons::command_inputs(encoder, &self.campaign, !side, None);
        self.prospects.clear();
        for officer in 0..encoder.rules().commands() {
            let quarters = self.campaign.quarters(side);
            let briefing = quarters.briefing(officer);
            let has_a_move = !briefing.moves.is_empty();
            let policy = if has_a_move {
                self.seats.move_policy(&quarters.officers()[officer], &briefing)
            } else {
                Vec::new()
            };
            let value = |&mv: &Move| -self.value(&position.after(encoder.rules(), mv), &commands);
            let values = briefing.moves.iter().map(value).collect();
            self.prospects.push(Prospect { briefing, policy, values });
        }
    }

    /// What the turn is worth to the side; with `instead`, had the general read that.
    fn worth_of_turn(&mut self, side: Color, instead: Option<(usize, Option<Note>)>) -> f32 {
        let (view, prospects) = (self.campaign.quarters(side).general(), &self.prospects);
        let calls =
            self.seats.order_policy(view, instead, |officer| !prospects[officer].policy.is_empty());
        calls.iter().zip(prospects).map(|(share, prospect)| share * prospect.value()).sum()
    }

    fn order(&mut self, side: Color, rng: &mut Rng) -> (Action, Option<Target>) {
        let view = self.campaign.quarters(side).general();
        let able = (0..).zip(&self.prospects).filter(|(_, prospect)| !prospect.policy.is_empty());
        let values: Vec<_> =
            able.map(|(officer, prospect)| (Action::Order(officer), prospect.value())).collect();
        let is_a_choice = view.unanswered.is_empty() && values.len() > 1;
        (
            Action::Order(self.seats.order(view, rng) as u8),
            is_a_choice.then(|| Target::of_values(Prospects::default(), &values)),
        )
    }

    fn choose_move(
        &mut self,
        side: Color,
        officer: usize,
        rng: &mut Rng,
    ) -> (Action, Option<Target>) {
        let (rules, position) = (self.seats.encoder.rules(), *self.campaign.game().position());
        let Prospect { briefing, policy, values } = &self.prospects[officer];
        let (chosen, value) = (briefing.moves[draw(policy, rng)], self.prospects[officer].value());
        let mut values: Vec<_> =
            briefing.moves.iter().copied().zip(values.iter().copied()).collect();
        let command = self.campaign.quarters(side).officers()[officer].command;
        for (mv, value) in values.iter_mut().filter(|_| rules.definition().ambition_hundredths > 0)
        {
            let (after, moved) = (
                position.after(rules, *mv),
                command & !B::of(mv.from()) | B::of(rules.landing(*mv)),
            );
            // When the game ends, his average share stays what it is, and the move changes nothing.
            if after.outcome(rules).is_none() {
                *value += self.ambition(side, officer, moved, &after)
                    - self.ambition(side, officer, command, &position);
            }
        }
        let values: Vec<_> =
            values.into_iter().map(|(mv, value)| (Action::Move(mv), value)).collect();
        (Action::Move(chosen), Some(Target::of_values(Prospects { value, draw: 0.0 }, &values)))
    }

    fn report(&mut self, side: Color, officer: usize, is_studied: bool, rng: &mut Rng) -> Action {
        let (encoder, quarters) = (self.seats.encoder, self.campaign.quarters(side));
        let view = &quarters.officers()[officer];
        let sent = self.seats.report(view, rng);
        if is_studied {
            let mut notes = reports(encoder, view);
            let claims = notes.split_off(1 + view.notebook.len());
            notes.extend(claims.sample(rng, CLAIMS_JUDGED));
            notes.extend(Some(sent).filter(|sent| !notes.contains(sent)));
            self.studies[side].push_back(Study {
                index: self.turns.len(),
                officer,
                delivery: quarters.general().turn
                    + 1
                    + u32::from(encoder.rules().definition().report_delay),
                notes: notes.into_iter().map(|note| (note, 0.0)).collect(),
            });
        }
        Action::Report(sent)
    }

    /// Before the mail is opened: what the piece that each alternative would win is worth to its
    /// sender, in ambition and in his side's chances.
    fn judge_prizes(&mut self) {
        let (encoder, position) = (self.seats.encoder, *self.campaign.game().position());
        let side = position.side_to_move();
        let turn = self.campaign.quarters(side).general().turn + 1;
        let is_due =
            |study: &Study| study.delivery == turn && encoder.rules().definition().advancement;
        if !self.studies[side].front().is_some_and(is_due) {
            return;
        }
        let Some(mut study) = self.studies[side].pop_front() else { return };
        let command = self.campaign.quarters(side).officers()[study.officer].command;
        let mut known: Vec<(B, f32)> = Vec::new();
        for (note, value) in &mut study.notes {
            let prize = note
                .and_then(|note| self.campaign.quarters(side).prize(study.officer, note))
                .map_or(B::EMPTY, B::of);
            *value = known
                .iter()
                .find(|(other, _)| *other == prize)
                .map(|&(_, value)| value)
                .unwrap_or_else(|| {
                    let commands = lessons::command_inputs(
                        encoder,
                        &self.campaign,
                        side,
                        Some((study.officer, prize)),
                    );
                    self.value(&position, &commands)
                        + self.ambition(side, study.officer, command | prize, &position)
                });
            known.push((prize, *value));
        }
        self.studies[side].push_front(study);
    }

    /// Once it is open: what the general would have done on reading each alternative.
    fn judge_delivery(&mut self, side: Color) {
        let turn = self.campaign.quarters(side).general().turn;
        if self.studies[side].front().is_some_and(|study| study.delivery == turn)
            && let Some(Study { index, officer, notes, .. }) = self.studies[side].pop_front()
        {
            let judged = |(note, value)| {
                (Action::Report(note), value + self.worth_of_turn(side, Some((officer, note))))
            };
            let values: Vec<(Action, f32)> = notes.into_iter().map(judged).collect();
            self.turns[index].target = Some(Target::of_values(Prospects::default(), &values));
        }
    }
}
