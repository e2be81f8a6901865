//! A game with officers or contacts: the board, and both sides' headquarters.

use super::{Action, FogSession, Seat, Session, SideView, Step, View};
use crate::officers::{Duty, Headquarters, Request};
use crate::{Bitboard, BySide, Color, Game, Outcome};

/// The true game, and what each general and officer has been told of it.
#[derive(Clone)]
pub struct OfficersSession<'r, B: Bitboard> {
    game: Game<'r, B>,
    quarters: BySide<Headquarters<'r, B>>,
    /// Who is to act. It is `None` once the game is over.
    duty: Option<(Color, Duty)>,
    steps: Vec<Step>,
}

impl<'r, B: Bitboard> OfficersSession<'r, B> {
    pub fn new(opening: Game<'r, B>) -> Self {
        let (rules, start) = (opening.rules(), *opening.start());
        let mut session = Self {
            game: opening.rewound(0),
            quarters: BySide::new(|side| Headquarters::new(rules, start, side)),
            duty: None,
            steps: Vec::new(),
        };
        session.find_next_duty();
        opening.moves().iter().for_each(|&mv| session.apply(Step::Impose(mv)));
        session
    }

    /// A side's headquarters. It holds the truth, so no player may be given it.
    pub fn quarters(&self, side: Color) -> &Headquarters<'r, B> {
        &self.quarters[side]
    }

    /// Who is to act, or `None` once the game is over.
    pub fn duty(&self) -> Option<(Color, Duty)> {
        self.duty
    }

    pub(super) fn asked_duty(&self) -> (Color, Duty) {
        self.duty.expect("no seat is asked once the game is over")
    }

    /// The side that has just moved sends its reports before the other opens its mail.
    fn find_next_duty(&mut self) {
        let mover = self.game.position().side_to_move();
        self.duty = match self.game.outcome() {
            Some(_) => None,
            None => [!mover, mover]
                .into_iter()
                .find_map(|side| Some((side, self.quarters[side].duty()?))),
        };
    }

    /// Takes a step that may be illegal. If it is, nothing changes.
    pub fn try_apply(&mut self, step: Step) -> Result<(), &'static str> {
        let (side, _) = self.duty.ok_or("The game is over.")?;
        match step {
            Step::Act(action) => self.quarters[side].perform(action)?,
            Step::Impose(mv) => self.quarters[side].impose(mv),
        }
        if let Some(mv) = step.as_move() {
            self.game.play(mv);
            self.quarters[!side].observe(mv);
        }
        self.steps.push(step);
        self.find_next_duty();
        Ok(())
    }

    /// Shows `visit` the session before each step, with that step and whose duty it is. Steps after
    /// the end of the game are passed over.
    pub fn replay(
        &mut self,
        steps: impl IntoIterator<Item = Step>,
        mut visit: impl FnMut(&Self, Color, Duty, Step),
    ) -> Result<(), &'static str> {
        for step in steps {
            let Some((side, duty)) = self.duty else { break };
            visit(self, side, duty, step);
            self.try_apply(step)?;
        }
        Ok(())
    }

    /// What the asked seat is shown.
    pub fn request(&self) -> Request<'_, B> {
        let (side, duty) = self.asked_duty();
        self.quarters[side].request(duty)
    }
}

impl<'r, B: Bitboard> Session<'r, B> for OfficersSession<'r, B> {
    fn game(&self) -> &Game<'r, B> {
        &self.game
    }

    fn asked(&self) -> Seat {
        let (side, duty) = self.asked_duty();
        Seat(duty.seat(self.game.rules(), side))
    }

    fn view(&self) -> View<'_, B> {
        View::Officers(self.request())
    }

    fn legal_actions(&self) -> Vec<Action> {
        let rules = self.game.rules();
        match self.request() {
            Request::Order(view) => {
                let officers = (0..rules.commands()).filter(|nth| !view.unanswered.contains(nth));
                officers.map(|officer| Action::Order(officer as u8)).collect()
            }
            Request::Move(_, briefing) => briefing.moves.into_iter().map(Action::Move).collect(),
            Request::Report(view) => view.reports(rules).into_iter().map(Action::Report).collect(),
        }
    }

    fn apply(&mut self, step: Step) {
        self.try_apply(step).expect("the step is legal");
    }

    fn side_view(&self) -> Option<SideView<B>> {
        let is_new_turn = match self.asked_duty() {
            (side, Duty::Order) => self.quarters[side].general().unanswered.is_empty(),
            (_, Duty::Move(_)) => self.game.rules().definition().officers.is_empty(),
            (_, Duty::Report(_)) => false,
        };
        is_new_turn.then(|| FogSession::new(self.game.clone()).side_view())?
    }

    fn steps(&self) -> Vec<Step> {
        self.steps.clone()
    }

    fn payoffs(&self, outcome: Outcome) -> Vec<f32> {
        let payoff = |seat: Seat| {
            let result = outcome.payoff(seat.side()).value();
            let officer = (seat.0 / 2).checked_sub(1);
            officer.map_or(result, |officer| self.quarters[seat.side()].payoff(officer, result))
        };
        Seat::all(self.game.rules().definition()).map(payoff).collect()
    }
}
