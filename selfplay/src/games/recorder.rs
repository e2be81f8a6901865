//! Runs the game loop for training, and makes a record of it.

use agoge_arena::{Halt, play_out};
use agoge_engine::random::Rng;
use agoge_engine::session::{Action, Session, Step};
use agoge_engine::{Bitboard, Game, Move, Reason};
use agoge_net::Net;
use agoge_search::{SearchResult, Stop};
use agoge_store::record::{GameRecord, Target, Turn};
use agoge_store::settings::Settings;
use rand::seq::IndexedRandom;

/// What one training game is played with.
pub struct TrainingGame<'a, B: Bitboard> {
    pub net: &'a Net<'a, B>,
    /// The frozen net that has one side, if the run is an exploiter.
    pub opponent: Option<&'a Net<'a, B>>,
    /// The moves that it repeats, if it branches off an earlier open game.
    pub branch: Option<&'a [Move]>,
    pub settings: &'a Settings,
    /// The simulations for each move.
    pub simulations: u32,
    pub stop: &'a Stop,
    /// A running total of simulations, to which this game's are added.
    pub spent: &'a mut u64,
}

/// What a seat does in a training game, and what is to be learned from it.
pub struct Choice {
    pub action: Action,
    pub target: Option<Target>,
    pub simulations: u64,
}

impl Choice {
    /// An opening move, which has no target.
    pub fn given(mv: Move) -> Self {
        Self { action: Action::Move(mv), target: None, simulations: 0 }
    }

    /// A random opening move, which varies the games.
    pub fn random<B: Bitboard>(game: &Game<B>, rng: &mut Rng) -> Option<Self> {
        game.legal_moves().choose(rng).copied().map(Self::given)
    }
}

impl From<SearchResult> for Choice {
    fn from(result: SearchResult) -> Self {
        Self {
            action: Action::Move(result.best),
            target: Some(Target::new(&result)),
            simulations: result.simulations.into(),
        }
    }
}

impl<B: Bitboard> TrainingGame<'_, B> {
    /// Plays a session out. `choose` is shown the turns so far, whose targets it may fill in, and
    /// gives `None` to resign. The result is `None` if the game was told to stop.
    pub fn record<'r, S: Session<'r, B>>(
        self,
        mut session: S,
        mut choose: impl FnMut(&S, &mut [Turn]) -> Option<Choice>,
    ) -> Option<GameRecord> {
        let mut turns = Vec::new();
        let outcome = play_out(&mut session, self.settings.max_plies as usize, |session| {
            if self.stop.is_due() {
                return Err(Halt::Leave(()));
            }
            let Choice { action, target, simulations } =
                choose(session, &mut turns).ok_or(Halt::Concede(Reason::Resignation))?;
            *self.spent += simulations;
            turns.push(Turn { seat: session.asked().0 as u8, action, target });
            Ok(Step::Act(action))
        });
        let outcome = outcome.ok()?;
        Some(GameRecord {
            start: None,
            turns,
            payoffs: session.payoffs(outcome),
            reason: outcome.reason,
        })
    }
}
