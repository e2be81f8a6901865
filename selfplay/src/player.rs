//! Who can sit at the board.

use std::time::Instant;

use agoge_engine::command::Action;
use agoge_engine::{Bitboard, Game, Move, Position, Rules};
use rand::seq::{IndexedRandom, SliceRandom};

use crate::command::Team;
use crate::external::Engine;
use crate::material::Worth;
use crate::net::{Encoder, Net, NetEvaluator};
use crate::script::{Script, Scripted};
use crate::search::{SearchOptions, SearchResult, Searcher};
use crate::{Rng, Stop};

pub struct Decision {
    pub mv: Move,
    pub simulations: u64,
    /// How its maker thinks that it stands, from -1 to 1.
    pub value: Option<f32>,
    /// In a game with officers or contacts: all that its seats did, the move included.
    pub actions: Vec<Action>,
}

impl Decision {
    /// Made with no search.
    pub(crate) fn offhand(mv: Move) -> Self {
        Self { mv, simulations: 0, value: None, actions: Vec::new() }
    }
}

impl From<SearchResult> for Decision {
    fn from(result: SearchResult) -> Self {
        Self {
            mv: result.best,
            simulations: result.simulations.into(),
            value: Some(result.prospects.value),
            actions: Vec::new(),
        }
    }
}

/// Why a player has no move to give.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Withdrawal {
    #[error("resigned")]
    Resigns,
    /// The cause, in words that follow the player's name.
    #[error("{0}")]
    Forfeits(String),
}

impl Withdrawal {
    pub(crate) fn out_of_time() -> Self {
        Self::Forfeits("ran out of time".to_owned())
    }
}

pub trait Player<B: Bitboard> {
    /// Called before the game, off the clock. From then on, a long think is cut short when `stop`
    /// falls due.
    fn prepare(&mut self, _game: &Game<B>, _stop: &Stop) -> Result<(), Withdrawal> {
        Ok(())
    }

    /// Called only while the game has a legal move.
    fn decide(&mut self, game: &Game<B>, rng: &mut Rng) -> Result<Decision, Withdrawal>;
}

/// A way of playing, from which each thread makes its own [`Player`].
#[derive(Clone, Copy)]
pub enum Style<'a> {
    Random,
    /// Wins at once if it can, else takes the most valuable piece, else moves at random.
    Greedy,
    /// In the fog: counts material over the positions that fit what it has seen.
    Belief,
    /// Follows a script where it can, and is greedy where it cannot.
    Scripted(&'a Script),
    Search(&'a Net, SearchOptions),
    /// With officers: a net whose general does not read his mail.
    Unread(&'a Net),
    /// Sees the whole board, so it must not be seated in the fog.
    External(&'a Engine),
}

impl<'a> Style<'a> {
    pub fn player<B: Bitboard>(
        self,
        encoder: &'a Encoder<'a, B>,
    ) -> Box<dyn Player<B> + Send + 'a> {
        match self {
            Self::Scripted(script) => {
                Box::new(Scripted::new(script, encoder.rules(), Self::Greedy.player(encoder)))
            }
            _ if encoder.rules().definition().has_command() => Box::new(Team::new(self, encoder)),
            Self::Unread(_) => unreachable!("only a game with officers has mail"),
            _ if encoder.rules().has_fog() => crate::fog::player(self, encoder),
            Self::Random => Box::new(Random),
            // With nothing hidden, there is nothing to believe.
            Self::Greedy | Self::Belief => Box::new(Greedy { worth: Worth::new(encoder.rules()) }),
            Self::Search(net, options) => Box::new(Searching {
                searcher: Searcher::new(encoder.rules()),
                evaluator: NetEvaluator::new(encoder, net)
                    .for_searches_of(options.effort.rough_simulations()),
                options,
            }),
            Self::External(engine) => Box::new(engine.player()),
        }
    }
}

pub(crate) const HAS_A_MOVE: &str = "a player is asked only while it has a move";

/// Random play in the fog, where `board` is what the mover sees.
pub(crate) fn king_capture_or_any<B: Bitboard>(
    rules: &Rules<B>,
    board: &Position<B>,
    moves: &[Move],
    rng: &mut Rng,
) -> Move {
    let takes_king =
        |mv: &&Move| board.victim(**mv).is_some_and(|piece| rules.is_royal(piece.kind()));
    *moves.iter().find(takes_king).or_else(|| moves.choose(rng)).expect(HAS_A_MOVE)
}

struct Random;

impl<B: Bitboard> Player<B> for Random {
    fn decide(&mut self, game: &Game<B>, rng: &mut Rng) -> Result<Decision, Withdrawal> {
        Ok(Decision::offhand(*game.legal_moves().choose(rng).expect(HAS_A_MOVE)))
    }
}

struct Greedy {
    worth: Worth,
}

impl Greedy {
    /// Of equal victims, the one taken by the cheaper piece comes first.
    fn appeal<B: Bitboard>(
        &self,
        rules: &Rules<B>,
        position: &Position<B>,
        mv: Move,
    ) -> (bool, i32, i32) {
        let outcome = position.after(rules, mv).outcome(rules);
        let wins = outcome.is_some_and(|outcome| outcome.winner == Some(position.side_to_move()));
        match position.victim(mv) {
            Some(victim) => (wins, self.worth.of(victim), -self.worth.of(position.mover(mv))),
            None => (wins, 0, 0),
        }
    }
}

impl<B: Bitboard> Player<B> for Greedy {
    fn decide(&mut self, game: &Game<B>, rng: &mut Rng) -> Result<Decision, Withdrawal> {
        let mut moves = game.legal_moves();
        moves.shuffle(rng);
        let best =
            moves.into_iter().max_by_key(|&mv| self.appeal(game.rules(), game.position(), mv));
        Ok(Decision::offhand(best.expect(HAS_A_MOVE)))
    }
}

struct Searching<'a, B: Bitboard> {
    searcher: Searcher<'a, B>,
    evaluator: NetEvaluator<'a, B>,
    options: SearchOptions,
}

impl<B: Bitboard> Player<B> for Searching<'_, B> {
    fn decide(&mut self, game: &Game<B>, rng: &mut Rng) -> Result<Decision, Withdrawal> {
        let (began, noise) = (Instant::now(), game.moves().len() < self.options.varied_plies);
        let result =
            self.searcher.search(&mut self.evaluator, game, &self.options, noise.then_some(rng));
        if !self.options.effort.charge(began.elapsed()) {
            return Err(Withdrawal::out_of_time());
        }
        Ok(result.into())
    }

    fn prepare(&mut self, _: &Game<B>, stop: &Stop) -> Result<(), Withdrawal> {
        self.searcher.heed(stop);
        Ok(())
    }
}
