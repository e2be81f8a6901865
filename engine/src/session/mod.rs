//! A game under way, for any number of seats and whatever is hidden from them.
//!
//! A [`Session`] says which seat is asked, gives that seat its [`View`], and takes its action, as
//! OpenSpiel's `State` does. Each kind of game implements it once, in a file of its own.

mod fog;
mod officers;
mod officers_presentation;
mod open;
mod ranks;
mod ranks_presentation;
mod seat;
mod traits;

pub use fog::FogSession;
pub use officers::OfficersSession;
pub use ranks::RanksSession;
pub use seat::Seat;
pub use traits::{Presentation, Session, SideView, Step, View};

pub use crate::officers::Action;
use crate::{Bitboard, Game, GameKind};

/// Starts a session of the rules' kind of game. The moves of the `opening` count as imposed: see
/// [`Step::Impose`].
pub fn start<'r, B: Bitboard>(opening: Game<'r, B>) -> Box<dyn Session<'r, B> + 'r> {
    crate::compiled_once!(
        of_its_kind::<B> as for<'a> fn(Game<'a, B>) -> Box<dyn Session<'a, B> + 'a>
    )(opening)
}

fn of_its_kind<'r, B: Bitboard>(opening: Game<'r, B>) -> Box<dyn Session<'r, B> + 'r> {
    match opening.rules().game_type().kind {
        GameKind::Open => Box::new(opening),
        GameKind::Fog => Box::new(FogSession::new(opening)),
        GameKind::Officers => Box::new(OfficersSession::new(opening)),
        GameKind::Ranks => Box::new(RanksSession::new(opening)),
    }
}
