//! What every player does, whatever the kind of game.

use agoge_engine::random::Rng;
use agoge_engine::session::{Action, Step, View};
use agoge_engine::{Bitboard, Game, Move, Reason};
use agoge_search::{SearchResult, Stop};

/// What a player chose, and the simulations that the choice took.
#[derive(Clone, Copy, Debug)]
pub struct Decision {
    pub step: Step,
    pub simulations: u64,
    /// The player's evaluation from its own side, from -1 to 1, if it has one.
    pub value: Option<f32>,
}

impl From<Step> for Decision {
    fn from(step: Step) -> Self {
        Self { step, simulations: 0, value: None }
    }
}

impl From<Action> for Decision {
    fn from(action: Action) -> Self {
        Step::Act(action).into()
    }
}

impl From<Move> for Decision {
    fn from(mv: Move) -> Self {
        Action::Move(mv).into()
    }
}

impl From<SearchResult> for Decision {
    fn from(result: SearchResult) -> Self {
        Self {
            simulations: result.simulations.into(),
            value: Some(result.evaluation.value),
            ..result.best.into()
        }
    }
}

/// Why a player has no move to give.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Withdrawal {
    #[error("resigned")]
    Resigns,
    #[error("ran out of time")]
    OutOfTime,
    /// The cause, in words that follow the player's name.
    #[error("{0}")]
    Forfeits(String),
}

impl Withdrawal {
    /// How the game's record says that it ended.
    pub fn reason(&self) -> Reason {
        match self {
            Self::Resigns => Reason::Resignation,
            Self::OutOfTime => Reason::TimeForfeit,
            Self::Forfeits(_) => Reason::Forfeit,
        }
    }
}

/// Plays one game, for any seats of one side. It is given views, and never a hidden game.
pub trait Player<B: Bitboard>: Send {
    /// Called before the game and off the clock, with its opening if nothing is hidden. From then on,
    /// a long think is cut short when `stop` falls due.
    fn prepare(&mut self, _opening: Option<&Game<B>>, _stop: &Stop) -> Result<(), Withdrawal> {
        Ok(())
    }

    /// Chooses one of the asked seat's legal actions. The view is of the player's own kind of game.
    fn decide(&mut self, view: View<B>, rng: &mut Rng) -> Result<Decision, Withdrawal>;
}

pub(crate) const HAS_A_MOVE: &str = "a player is asked only while it has a move";
