//! A person's secret set-up, which is given whole though a session takes it a piece at a time.

use std::collections::VecDeque;

use agoge_engine::session::{self, Action, Seat, Session, Step};
use agoge_engine::{Bitboard, Game, MoveKind};

use crate::entrant::Contestant;

/// The placements that a person has given, and that the session has yet to take.
#[derive(Default)]
pub struct Arrangement(VecDeque<Action>);

impl Arrangement {
    /// Reads the placements of all the pieces that the seat has left.
    pub fn parse<B: Bitboard>(
        session: &dyn Session<B>,
        seat: Seat,
        text: &str,
    ) -> Result<Self, String> {
        session.parse_set_up(seat, text).map(|actions| Self(actions.into()))
    }

    pub fn is_done(&self) -> bool {
        self.0.is_empty()
    }

    /// The step of its seat, which is being asked: the next placement, unless the rules have it pass first.
    pub fn next_step<B: Bitboard>(&mut self, session: &dyn Session<B>) -> Option<Step> {
        let is_a_pass =
            |action: &Action| action.as_move().is_some_and(|mv| mv.kind() == MoveKind::Pass);
        self.0.front()?;
        session
            .legal_actions()
            .into_iter()
            .find(is_a_pass)
            .or_else(|| self.0.pop_front())
            .map(Step::Act)
    }
}

/// The placements that a player would make of a seat's remaining pieces, as [`Arrangement::parse`] reads them.
/// It goes on from the true game, but a side that is setting up is shown nothing of the other.
pub fn suggest_set_up<B: Bitboard>(
    player: &mut Contestant<B>,
    game: &Game<B>,
    seat: Seat,
) -> String {
    let (mut session, mut placements) = (session::start(game.clone()), Vec::new());
    while session.is_setting_up() && session.game().outcome().is_none() {
        let is_ours = session.asked() == seat;
        // The other side's placements are not left to the player, whose generator would then depend on them.
        let own =
            is_ours.then(|| player.decide(&*session).ok()).flatten().map(|decision| decision.step);
        let step = own.unwrap_or_else(|| Step::Act(session.legal_actions()[0]));
        if let Some(mv) = step.as_move().filter(|mv| is_ours && mv.kind() == MoveKind::Drop) {
            placements.push(session.name(Action::Move(mv)));
        }
        session.apply(step);
    }
    placements.join(" ")
}
