//! One game in the browser, of any kind: what each seat is shown, and what it may do.

use std::time::Instant;

use agoge_arena::{Arrangement, Contestant, Decision, Entrant, Withdrawal, ending, suggest_set_up};
use agoge_engine::notation::{parse_move, pgn};
use agoge_engine::picture::Input;
use agoge_engine::random::{Rng, seeded};
use agoge_engine::session::{self, Seat, Session, Step};
use agoge_engine::{Bitboard, Color, Game, Outcome, Payoff, Reason, Rules};
use agoge_net::centipawns;
use agoge_search::Stop;
use serde_json::{Value, json};

use crate::messages::{Action, Ending, GameSettings, SeatView};

/// The tree of a longer search is not kept for the next move, which a person may never make.
const MAX_KEPT_SIMULATIONS: u64 = 2000;
const ILLEGAL: &str = "That is not one of your legal moves.";
const NO_HINTS: &str = "This game is played without hints.";
const IS_OVER: &str = "The game is over.";

/// The net of one seat. Its player takes megabytes, and so is built only when it is first asked.
struct Machine<'a, B: Bitboard> {
    entrant: &'a Entrant<'a, B>,
    rng: Rng,
    player: Option<Contestant<'a, B>>,
}

/// The truth of a game, and the nets that play or advise its seats.
pub struct HostedGame<'a, B: Bitboard> {
    session: Box<dyn Session<'a, B> + 'a>,
    resignation: Option<Outcome>,
    settings: GameSettings,
    /// The net that plays each seat, or that advises the person in it.
    machines: Vec<Machine<'a, B>>,
    /// What is left of the set-up that the person in each seat has given.
    arrangements: Vec<Arrangement>,
    /// The last advice and the steps that led up to it, so that asking again gives the same answer.
    advice: Option<(Vec<Step>, Value)>,
}

impl<'a, B: Bitboard> HostedGame<'a, B> {
    pub fn new(
        rules: &'a Rules<B>,
        opponent: &'a Entrant<B>,
        adviser: &'a Entrant<B>,
        settings: GameSettings,
    ) -> Self {
        let machine = |(seat, &is_person): (u64, &bool)| Machine {
            entrant: if is_person { adviser } else { opponent },
            rng: seeded(settings.seed, seat),
            player: None,
        };
        let machines = (0..).zip(&settings.people).map(machine).collect();
        Self {
            session: session::start(Game::from_seed(rules, settings.seed)),
            resignation: None,
            arrangements: settings.people.iter().map(|_| Arrangement::default()).collect(),
            settings,
            machines,
            advice: None,
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        let game = self.session.game();
        self.resignation.or_else(|| ending(game, game.rules().game_type().max_plies))
    }

    fn is_all_public(&self) -> bool {
        self.session.game().rules().game_type().perfect_information
    }

    /// Whether a seat has yet to give its set-up. Both sides may, whichever of them is asked.
    fn is_arranging(&self, seat: Seat) -> bool {
        let game = self.session.game();
        game.rules().game_type().has_secret_set_up
            && !game.position().hand_is_empty(seat.side())
            && self.arrangements[seat.0].is_done()
            && self.outcome().is_none()
    }

    fn check_turn(&self, seat: Seat) -> Result<(), &'static str> {
        match self.outcome() {
            Some(_) => Err(IS_OVER),
            None if self.session.asked() != seat || !self.arrangements[seat.0].is_done() => {
                Err("It is not your turn.")
            }
            None => Ok(()),
        }
    }

    /// The plies that would be left if the side took back its last act: its resignation, or else its move.
    fn undoable(&self, side: Color) -> Option<usize> {
        let (game, plies) = (self.session.game(), self.session.game().moves().len());
        let mut own = (usize::from(game.start().side_to_move() != side)..plies).step_by(2);
        let has_resigned = self.resignation.is_some_and(|outcome| outcome.winner == Some(!side));
        let left = if has_resigned { Some(plies) } else { own.next_back() };
        left.filter(|_| self.is_all_public() && !self.settings.has_a_person(!side))
    }

    /// All that a seat may know, and no more.
    pub fn view(&self, seat: Seat) -> SeatView {
        let (outcome, is_arranging) = (self.outcome(), self.is_arranging(seat));
        let is_asked = is_arranging || self.check_turn(seat).is_ok();
        let choice = (is_asked && !is_arranging).then(|| self.session.move_choice()).flatten();
        SeatView {
            asked: is_asked.then(|| self.session.asked_for()),
            moves: choice
                .iter()
                .flat_map(|choice| choice.moves.iter().map(|&mv| choice.offer(mv)))
                .collect(),
            set_up_squares: self.session.set_up_squares(seat).filter(|_| is_arranging),
            black_began: self.session.game().start().side_to_move() == Color::Black,
            story: self.session.story(seat, outcome.is_some()),
            ending: outcome.map(Ending::from),
            may_undo: self.undoable(seat.side()).is_some(),
            may_ask_advice: self.settings.allows_advice,
        }
    }

    /// Carries out a person's action. A refusal leaves the game as it was.
    pub fn act(&mut self, seat: Seat, action: Action) -> Result<Value, String> {
        let input = match action {
            Action::Advice => return Ok(self.advise(seat)?),
            Action::Evaluate { plies } => return Ok(self.evaluate(seat, plies)?),
            Action::Pgn => return Ok(self.pgn()?),
            Action::Undo => return Ok(self.take_back(seat.side()).map(|()| json!({}))?),
            Action::Resign => return Ok(self.resign(seat.side()).map(|()| json!({}))?),
            Action::SetUp { .. } | Action::SuggestSetUp if !self.is_arranging(seat) => {
                return Err("You have nothing to set up.".to_owned());
            }
            Action::SetUp { placements } => {
                self.arrangements[seat.0] = Arrangement::parse(&*self.session, seat, &placements)
                    .map_err(|cause| cause + ".")?;
                return Ok(json!({}));
            }
            Action::SuggestSetUp => return Ok(self.suggest(seat)),
            Action::Type { text } => Input::Move(self.spell(seat, &text)?),
            Action::Move { uci } => Input::Move(uci),
            Action::Order { officer } => Input::Order(officer),
            Action::Report { item } => Input::Report(item),
            Action::Claim { square, piece } => Input::Claim { square, piece },
            Action::Silence => Input::Silence,
        };
        self.check_turn(seat)?;
        self.session.apply(Step::Act(self.session.read(&input)?));
        Ok(json!({}))
    }

    /// A typed move in UCI. It is read on the board as the seat knows it, so a refusal gives nothing away.
    fn spell(&self, seat: Seat, text: &str) -> Result<String, String> {
        self.check_turn(seat)?;
        let choice = self.session.move_choice().ok_or(ILLEGAL)?;
        match parse_move(choice.rules, &choice.board, text.trim()) {
            Ok(mv) => Ok(choice.offer(mv).uci),
            // With hidden ranks the notation draws its causes from the mover's knowledge alone.
            Err(cause) if self.is_all_public() || choice.rules.definition().hidden_ranks => {
                Err(format!("{cause}."))
            }
            Err(_) => Err(ILLEGAL.to_owned()),
        }
    }

    fn suggest(&mut self, seat: Seat) -> Value {
        let machine = &mut self.machines[seat.0];
        let mut adviser = machine.entrant.contestant(machine.rng.clone());
        let placements = suggest_set_up(&mut adviser, self.session.game(), seat);
        machine.rng = adviser.into_rng();
        json!({ "placements": placements })
    }

    fn take_back(&mut self, side: Color) -> Result<(), &'static str> {
        let ply = self.undoable(side).ok_or("There is no move that you may take back.")?;
        (self.session, self.resignation) = (session::start(self.session.game().rewound(ply)), None);
        Ok(())
    }

    fn resign(&mut self, side: Color) -> Result<(), &'static str> {
        if self.outcome().is_some() {
            return Err(IS_OVER);
        }
        self.resignation = Some(Outcome::new(side, Payoff::Loss, Reason::Resignation));
        Ok(())
    }

    fn stop(&self) -> Stop {
        Stop::default().at(self.settings.longest_search.map(|time| Instant::now() + time))
    }

    fn think(&mut self) -> Result<Decision, Withdrawal> {
        let (has_no_beliefs, stop) = (self.is_all_public(), self.stop());
        let machine = &mut self.machines[self.session.asked().0];
        let mut player = machine
            .player
            .take()
            .unwrap_or_else(|| machine.entrant.contestant(machine.rng.clone()));
        player.prepare(self.session.game(), &stop)?;
        let decision = player.decide(&*self.session)?;
        if has_no_beliefs && decision.simulations > MAX_KEPT_SIMULATIONS {
            machine.rng = player.into_rng();
        } else {
            machine.player = Some(player);
        }
        Ok(decision)
    }

    fn advise(&mut self, seat: Seat) -> Result<Value, &'static str> {
        if !self.settings.allows_advice {
            return Err(NO_HINTS);
        }
        self.check_turn(seat)?;
        let steps = self.session.steps();
        if let Some((_, advice)) = self.advice.as_ref().filter(|(old, _)| *old == steps) {
            return Ok(advice.clone());
        }
        let Ok(Decision { step: Step::Act(action), value, .. }) = self.think() else {
            return Err("There is no advice.");
        };
        let mut advice = match self.session.move_choice().zip(action.as_move()) {
            Some((choice, mv)) => json!({ "hint": choice.offer(mv) }),
            None => json!({ "words": self.session.describe(action) }),
        };
        if let Some(for_white) = value.map(|value| value * seat.side().pick(1.0, -1.0)) {
            (advice["value"], advice["centipawns"]) =
                (json!(for_white), json!(centipawns(for_white)));
        }
        self.advice = Some((steps, advice.clone()));
        Ok(advice)
    }

    /// The adviser's value, for White, of an earlier position of an open game or the present one.
    fn evaluate(&self, seat: Seat, plies: usize) -> Result<Value, &'static str> {
        if !self.settings.allows_advice {
            return Err(NO_HINTS);
        } else if !self.is_all_public() || plies > self.session.game().moves().len() {
            return Err("There is no such position.");
        }
        let (game, mut adviser) = (
            self.session.game().rewound(plies),
            self.machines[seat.0].entrant.contestant(seeded(self.settings.seed, 0)),
        );
        let value = match game.outcome() {
            Some(outcome) => outcome.payoff(Color::White).value(),
            None => {
                let decision =
                    adviser.prepare(&game, &self.stop()).and_then(|()| adviser.decide(&game));
                let value = decision
                    .ok()
                    .and_then(|decision| decision.value)
                    .ok_or("There is no advice.")?;
                value * game.position().side_to_move().pick(1.0, -1.0)
            }
        };
        Ok(json!({ "value": value, "centipawns": centipawns(value) }))
    }

    fn pgn(&self) -> Result<Value, &'static str> {
        if !self.is_all_public() && self.outcome().is_none() {
            return Err("A game with something hidden can be saved once it is over.");
        }
        let [white, black] = Color::BOTH.map(|side| {
            if self.settings.has_a_person(side) { "Human" } else { &self.settings.machine }
        });
        let (date, variant) = (&self.settings.date, &self.settings.variant);
        let header = pgn::Header { event: "Casual game", date, round: 1, white, black, variant };
        Ok(pgn::write(&header, self.session.game(), self.outcome().unwrap_or(Outcome::UNFINISHED))
            .into())
    }

    /// Whether the next step needs no person: a net is asked, or a set-up that has been given goes on.
    pub fn awaits_a_machine(&self) -> bool {
        let is_waited_for =
            |Seat(seat)| self.settings.people[seat] && self.arrangements[seat].is_done();
        self.outcome().is_none() && !is_waited_for(self.session.asked())
    }

    /// Takes the next step that needs no person.
    pub fn run_machine(&mut self) {
        if let Some(step) = self.arrangements[self.session.asked().0].next_step(&*self.session) {
            return self.session.apply(step);
        }
        match self.think() {
            Ok(decision) => self.session.apply(decision.step),
            Err(_) => drop(self.resign(self.session.asked().side())),
        }
    }
}
