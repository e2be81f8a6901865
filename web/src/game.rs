//! One game in the browser, of any kind: what each seat is shown, and what it may do.

use std::time::{Duration, Instant};

use agoge_arena::{Contestant, Decision, Entrant, MAX_PLIES, Withdrawal, ending};
use agoge_engine::notation::pgn;
use agoge_engine::picture::Input;
use agoge_engine::random::{Rng, seeded};
use agoge_engine::session::{self, Seat, Session, Step};
use agoge_engine::{Bitboard, Color, Game, Outcome, Payoff, Reason, Rules};
use agoge_net::centipawns;
use agoge_search::Stop;
use serde_json::{Value, json};

use crate::messages::{Action, Ending, GameSettings, SeatView};

/// The limit on one search. A large residual net would take minutes at the strongest level.
const LONGEST_SEARCH: Duration = Duration::from_secs(10);
/// The tree of a longer search is not kept for the next move, which a person may never make.
const MAX_KEPT_SIMULATIONS: u64 = 2000;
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
            settings,
            machines,
            advice: None,
        }
    }

    fn outcome(&self) -> Option<Outcome> {
        self.resignation.or_else(|| ending(self.session.game(), MAX_PLIES))
    }

    fn is_all_public(&self) -> bool {
        self.session.game().rules().game_type().perfect_information
    }

    fn check_turn(&self, seat: Seat) -> Result<(), &'static str> {
        match self.outcome() {
            Some(_) => Err(IS_OVER),
            None if self.session.asked() != seat => Err("It is not your turn."),
            None => Ok(()),
        }
    }

    /// The ply of the side's last move, if it may be taken back.
    fn undoable(&self, side: Color) -> Option<usize> {
        let game = self.session.game();
        let mut own =
            (usize::from(game.start().side_to_move() != side)..game.moves().len()).step_by(2);
        own.next_back().filter(|_| self.is_all_public() && !self.settings.has_a_person(!side))
    }

    /// All that a seat may know, and no more.
    pub fn view(&self, seat: Seat) -> SeatView {
        let (outcome, is_asked) = (self.outcome(), self.check_turn(seat).is_ok());
        let choice = is_asked.then(|| self.session.move_choice()).flatten();
        SeatView {
            asked: is_asked.then(|| self.session.asked_for()),
            moves: choice
                .iter()
                .flat_map(|choice| choice.moves.iter().map(|&mv| choice.offer(mv)))
                .collect(),
            black_began: self.session.game().start().side_to_move() == Color::Black,
            story: self.session.story(seat, outcome.is_some()),
            ending: outcome.map(Ending::from),
            may_undo: self.undoable(seat.side()).is_some(),
            may_ask_advice: self.settings.allows_advice,
        }
    }

    /// Carries out a person's action. A refusal leaves the game as it was.
    pub fn act(&mut self, seat: Seat, action: Action) -> Result<Value, &'static str> {
        let input = match action {
            Action::Advice => return self.advise(seat),
            Action::Pgn => return self.pgn(),
            Action::Undo => return self.take_back(seat.side()).map(|()| json!({})),
            Action::Resign => return self.resign(seat.side()).map(|()| json!({})),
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

    fn think(&mut self) -> Result<Decision, Withdrawal> {
        let (has_no_beliefs, machine) =
            (self.is_all_public(), &mut self.machines[self.session.asked().0]);
        let mut player = machine
            .player
            .take()
            .unwrap_or_else(|| machine.entrant.contestant(machine.rng.clone()));
        player.prepare(
            self.session.game(),
            &Stop::default().at(Some(Instant::now() + LONGEST_SEARCH)),
        )?;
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
            return Err("This game is played without hints.");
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

    fn pgn(&self) -> Result<Value, &'static str> {
        if !self.is_all_public() && self.outcome().is_none() {
            return Err("A game in the fog can be saved once it is over.");
        }
        let [white, black] = Color::BOTH.map(|side| {
            if self.settings.has_a_person(side) { "Human" } else { &self.settings.machine }
        });
        let (date, variant) = (&agoge_jobs::today(), &self.settings.variant);
        let header = pgn::Header { event: "Casual game", date, round: 1, white, black, variant };
        Ok(pgn::write(&header, self.session.game(), self.outcome().unwrap_or(Outcome::UNFINISHED))
            .into())
    }

    pub fn awaits_a_machine(&self) -> bool {
        self.outcome().is_none() && !self.settings.people[self.session.asked().0]
    }

    /// Lets the net in the seat that is asked take one decision.
    pub fn run_machine(&mut self) {
        match self.think() {
            Ok(decision) => self.session.apply(decision.step),
            Err(_) => drop(self.resign(self.session.asked().side())),
        }
    }
}
