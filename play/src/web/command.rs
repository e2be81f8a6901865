//! A game with officers or contacts, in which a person may take any seat.

use agoge_engine::command::{self, Campaign, Duty, Truth};
use agoge_engine::notation::san;
use agoge_engine::{Bitboard, BySide, Color, Outcome, Rules};
use agoge_selfplay::command::{Staff, ask, staff};
use agoge_selfplay::net::Encoder;
use agoge_selfplay::player::Style;
use agoge_selfplay::{Rng, seeded};
use serde_json::{Value, json};

use super::desk::{self, Desk};
use super::duel::true_history;
use super::picture::{Frame, LegalMove, Moment, SeatView, find_move};
use super::table::{
    Action, IS_OVER, NO_HINTS, NO_UNDO, NOT_YOUR_TURN, Table, Terms, outcome, resignation,
};

pub struct Command<'a, B: Bitboard> {
    campaign: Campaign<'a, B>,
    /// Who is to act, by the rules.
    duty: Option<(Color, Duty)>,
    resignation: Option<Outcome>,
    terms: Terms,
    machine: Box<dyn Staff<B> + Send + 'a>,
    adviser: Box<dyn Staff<B> + Send + 'a>,
    /// One for each seat.
    rngs: Vec<Rng>,
    /// For each person in an officer's seat, a moment for each ply.
    histories: Vec<Vec<Moment>>,
    /// For after the game: at each ply, the general's map with its lies marked, and that turn's mail.
    beliefs: BySide<Vec<(Frame, Vec<String>)>>,
}

impl<'a, B: Bitboard> Command<'a, B> {
    pub fn new(
        encoder: &'a Encoder<'a, B>,
        machine: Style<'a>,
        adviser: Style<'a>,
        terms: Terms,
    ) -> Self {
        let seats = terms.people.len();
        let mut table = Self {
            campaign: Campaign::new(encoder.rules(), *encoder.rules().start()),
            duty: None,
            resignation: None,
            machine: staff(machine, encoder),
            adviser: staff(adviser, encoder),
            rngs: (0..seats).map(|seat| seeded(terms.seed, seat as u64)).collect(),
            histories: vec![Vec::new(); seats],
            beliefs: BySide::default(),
            terms,
        };
        table.record(None);
        table
    }

    fn rules(&self) -> &'a Rules<B> {
        self.campaign.game().rules()
    }

    fn has_officers(&self) -> bool {
        !self.rules().definition().officers.is_empty()
    }

    /// A seat's side and, unless it is a general's, its officer.
    fn post(&self, seat: usize) -> (Color, Option<usize>) {
        (
            Color::BOTH[seat % 2],
            if self.has_officers() { (seat / 2).checked_sub(1) } else { Some(0) },
        )
    }

    fn outcome(&self) -> Option<Outcome> {
        self.resignation.or_else(|| outcome(self.campaign.game()))
    }

    /// The seat that is to act, and what it is to do.
    fn awaited(&self) -> Option<(usize, Duty)> {
        self.duty
            .filter(|_| self.outcome().is_none())
            .map(|(side, duty)| (duty.seat(self.rules(), side), duty))
    }

    fn duty_of(&self, seat: usize) -> Result<Duty, &'static str> {
        let (awaited, duty) = self.awaited().ok_or(IS_OVER)?;
        if awaited == seat { Ok(duty) } else { Err(NOT_YOUR_TURN) }
    }

    fn perform(&mut self, seat: usize, action: command::Action) -> Result<(), &'static str> {
        let (rules, (side, officer)) = (self.rules(), self.post(seat));
        let quarters = self.campaign.quarters(side);
        let board = officer
            .filter(|_| action.as_move().is_some())
            .map(|officer| quarters.briefing(officer).board);
        self.campaign.perform(action)?;
        self.record(
            board.zip(action.as_move()).map(|(board, mv)| (seat, san::write(rules, &board, mv))),
        );
        Ok(())
    }

    /// Goes on to the next duty, and brings the histories up to date. A move comes with its seat.
    fn record(&mut self, moved: Option<(usize, String)>) {
        self.duty = self.campaign.duty();
        let (rules, plies) = (self.rules(), self.campaign.game().moves().len());
        for seat in (0..self.histories.len()).filter(|&seat| self.terms.people[seat]) {
            let ((side, Some(officer)), history) = (self.post(seat), &mut self.histories[seat])
            else {
                continue;
            };
            if plies == history.len() {
                let own_move =
                    moved.clone().filter(|(mover, _)| *mover == seat).map(|(_, san)| san);
                history.push(Moment {
                    san: own_move.unwrap_or("?".to_owned()),
                    boards: Vec::new(),
                    words: Vec::new(),
                });
            }
            history[plies].boards =
                vec![desk::board(rules, &self.campaign.quarters(side).officers()[officer])];
        }
        for side in Color::BOTH {
            let (general, truths) =
                (self.campaign.quarters(side).general(), self.campaign.quarters(side).truths());
            let fresh =
                general.mail.iter().zip(truths).filter(|(letter, _)| letter.turn == general.turn);
            let words = fresh.map(|(letter, &truth)| {
                format!(
                    "{}{}",
                    if truth == Truth::True { "" } else { "False: " },
                    desk::letter_words(rules, side, letter)
                )
            });
            self.beliefs[side].truncate(plies);
            self.beliefs[side].push((desk::map(rules, general, truths), words.collect()));
        }
    }

    /// The truth, beside what the side's general believed and what its officer saw.
    fn replay(&self, seat: usize) -> (Vec<String>, Vec<Moment>) {
        let ((side, officer), mut history) = (self.post(seat), true_history(self.campaign.game()));
        let mut captions = vec!["The truth".to_owned()];
        let has_room = |whose: Color| whose == side || officer.is_none();
        for whose in
            [side, !side].into_iter().filter(|&whose| self.has_officers() && has_room(whose))
        {
            captions.push(format!("What {whose}'s general believed"));
            for (moment, (map, words)) in history.iter_mut().zip(&self.beliefs[whose]) {
                moment.boards.push(map.clone());
                moment.words.extend(words.iter().filter(|_| whose == side).cloned());
            }
        }
        if officer.is_some() {
            captions.push("What you saw".to_owned());
            for (moment, seen) in history.iter_mut().zip(&self.histories[seat]) {
                moment.boards.extend(seen.boards.iter().cloned());
            }
        }
        (captions, history)
    }

    fn read(
        &self,
        seat: usize,
        duty: Duty,
        action: Action,
    ) -> Result<command::Action, &'static str> {
        let (rules, quarters) = (self.rules(), self.campaign.quarters(self.post(seat).0));
        let note = match (duty, action) {
            (Duty::Order, Action::Order { officer }) => return Ok(command::Action::Order(officer)),
            (Duty::Move(officer), Action::Move { uci }) => {
                let briefing = quarters.briefing(officer);
                return find_move(rules, &briefing.board, &briefing.moves, &uci)
                    .map(command::Action::Move);
            }
            (Duty::Report(_), Action::Silence) => return Ok(command::Action::Report(None)),
            (Duty::Report(officer), Action::Report { item }) => {
                quarters.officers()[officer].notebook.get(item).copied()
            }
            (Duty::Report(officer), Action::Claim { square, piece }) => {
                quarters.officers()[officer].claims(rules).find(|claim| {
                    rules.board().name(claim.news.square()) == square
                        && claim.news.kind().is_some_and(|kind| {
                            rules.kind(kind).symbol.eq_ignore_ascii_case(&piece)
                        })
                })
            }
            _ => return Err("That is not what is asked for."),
        };
        note.map(|note| command::Action::Report(Some(note))).ok_or("You cannot send that.")
    }

    fn advise(&mut self, seat: usize) -> Result<Value, &'static str> {
        if !self.terms.allows_advice {
            return Err(NO_HINTS);
        }
        let (rules, duty, side) = (self.rules(), self.duty_of(seat)?, self.post(seat).0);
        let quarters = self.campaign.quarters(side);
        Ok(match (duty, ask(&mut *self.adviser, quarters, duty, &mut self.rngs[seat])) {
            (Duty::Move(officer), command::Action::Move(mv)) => {
                json!({ "hint": LegalMove::new(rules, &quarters.briefing(officer).board, mv) })
            }
            (_, command::Action::Order(officer)) => {
                json!({ "words": format!("calling {}", rules.definition().officers[usize::from(officer)].name) })
            }
            (_, command::Action::Report(Some(note))) => {
                json!({ "words": format!("sending: {}", desk::note_words(rules, side, note)) })
            }
            _ => json!({ "words": "sending nothing" }),
        })
    }
}

impl<B: Bitboard> Table for Command<'_, B> {
    fn view(&mut self, seat: usize) -> SeatView {
        let (rules, (side, officer), outcome) = (self.rules(), self.post(seat), self.outcome());
        let (quarters, duty) = (self.campaign.quarters(side), self.duty_of(seat).ok());
        let (captions, history) = match officer {
            _ if outcome.is_some() => self.replay(seat),
            Some(_) => (vec![String::new()], self.histories[seat].clone()),
            None => (
                vec!["Your map, drawn from reports. A number is a mark's age in moves.".to_owned()],
                vec![Moment {
                    san: String::new(),
                    boards: vec![desk::map(rules, quarters.general(), &[])],
                    words: Vec::new(),
                }],
            ),
        };
        let briefing = if let Some(Duty::Move(officer)) = duty {
            Some(quarters.briefing(officer))
        } else {
            None
        };
        let desk = match officer.filter(|_| outcome.is_none()) {
            Some(officer) => Desk::of_officer(rules, &quarters.officers()[officer]),
            None => Desk::of_general(
                rules,
                quarters.general(),
                if outcome.is_some() { quarters.truths() } else { &[] },
            ),
        };
        SeatView {
            asked: duty.map(|duty| match duty {
                Duty::Order => "order",
                Duty::Move(_) => "move",
                Duty::Report(_) => "report",
            }),
            moves: briefing
                .iter()
                .flat_map(|told| {
                    told.moves.iter().map(|&mv| LegalMove::new(rules, &told.board, mv))
                })
                .collect(),
            black_began: rules.start().side_to_move() == Color::Black,
            captions,
            history,
            ending: outcome.map(Into::into),
            may_undo: false,
            may_ask_advice: self.terms.allows_advice,
            desk: Some(if self.has_officers() { desk } else { Desk::default() }),
        }
    }

    fn act(&mut self, seat: usize, action: Action) -> Result<Value, &'static str> {
        match action {
            Action::Undo => return Err(NO_UNDO),
            Action::Resign => {
                self.resignation = Some(resignation(self.post(seat).0, self.outcome())?)
            }
            Action::Advice => return self.advise(seat),
            Action::Pgn => return self.terms.pgn(self.campaign.game(), self.outcome()),
            action => self.perform(seat, self.read(seat, self.duty_of(seat)?, action)?)?,
        }
        Ok(json!({}))
    }

    fn awaits_a_machine(&self) -> bool {
        self.awaited().is_some_and(|(seat, _)| !self.terms.people[seat])
    }

    fn run_machine(&mut self) {
        let Some((seat, duty)) = self.awaited() else { return };
        let side = self.post(seat).0;
        let action =
            ask(&mut *self.machine, self.campaign.quarters(side), duty, &mut self.rngs[seat]);
        self.perform(seat, action).expect("a net chooses among what it may do");
    }
}
