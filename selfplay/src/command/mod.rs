//! Players for games with officers or contacts. `docs/officers.md` explains the method.
//!
//! A [`Staff`] answers for any seat, from that seat's view alone, and remembers nothing: so one
//! can serve a whole side without its seats learning anything from one another.

mod baselines;
mod coach;
mod learned;
mod lessons;

use agoge_engine::command::{Action, Briefing, Duty, GeneralView, Headquarters, Note, OfficerView};
use agoge_engine::{Bitboard, Game, Move, Rules};
pub(crate) use coach::Coach;
pub use lessons::{Lesson, Lessons};
use rand::{RngExt, SeedableRng};

use crate::Rng;
use crate::net::Encoder;
use crate::player::{Decision, Player, Style, Withdrawal};

pub trait Staff<B: Bitboard> {
    /// One who has not been called in vain this turn.
    fn order(&mut self, view: &GeneralView, rng: &mut Rng) -> usize;
    fn choose_move(&mut self, view: &OfficerView<B>, briefing: &Briefing<B>, rng: &mut Rng)
    -> Move;
    fn report(&mut self, view: &OfficerView<B>, rng: &mut Rng) -> Option<Note>;
}

pub fn staff<'a, B: Bitboard>(
    style: Style<'a>,
    encoder: &'a Encoder<'a, B>,
) -> Box<dyn Staff<B> + Send + 'a> {
    match style {
        Style::Random => Box::new(baselines::Random(encoder.rules())),
        Style::Search(net, options) => {
            Box::new(learned::Learned::new(encoder, net).for_play(options.temperature))
        }
        Style::Unread(net) => {
            Box::new(learned::Learned::new(encoder, net).for_play(1.0).without_mail())
        }
        _ => Box::new(baselines::Greedy::new(encoder.rules())),
    }
}

/// The one place where a seat meets the referee, who hands it its view and no more.
pub fn ask<B: Bitboard>(
    staff: &mut dyn Staff<B>,
    quarters: &Headquarters<B>,
    duty: Duty,
    rng: &mut Rng,
) -> Action {
    match duty {
        Duty::Order => Action::Order(staff.order(quarters.general(), rng) as u8),
        Duty::Move(officer) => Action::Move(staff.choose_move(
            &quarters.officers()[officer],
            &quarters.briefing(officer),
            rng,
        )),
        Duty::Report(officer) => Action::Report(staff.report(&quarters.officers()[officer], rng)),
    }
}

/// A whole side as one player.
pub(crate) struct Team<'a, B: Bitboard> {
    rules: &'a Rules<B>,
    quarters: Option<Headquarters<'a, B>>,
    staff: Box<dyn Staff<B> + Send + 'a>,
}

impl<'a, B: Bitboard> Team<'a, B> {
    pub fn new(style: Style<'a>, encoder: &'a Encoder<'a, B>) -> Self {
        Self { rules: encoder.rules(), quarters: None, staff: staff(style, encoder) }
    }
}

impl<B: Bitboard> Player<B> for Team<'_, B> {
    fn decide(&mut self, game: &Game<B>, rng: &mut Rng) -> Result<Decision, Withdrawal> {
        let side = game.position().side_to_move();
        let quarters =
            self.quarters.get_or_insert_with(|| Headquarters::new(self.rules, *game.start(), side));
        quarters.follow(game);
        let mut actions = Vec::new();
        while let Some(duty) = quarters.duty() {
            // How many numbers one seat draws must not shift another's.
            let action =
                ask(&mut *self.staff, quarters, duty, &mut Rng::seed_from_u64(rng.random()));
            quarters.perform(action).map_err(|cause| Withdrawal::Forfeits(cause.to_owned()))?;
            actions.push(action);
        }
        let mv = actions.iter().find_map(|action| action.as_move()).expect("a turn has a move");
        Ok(Decision { actions, ..Decision::offhand(mv) })
    }
}
