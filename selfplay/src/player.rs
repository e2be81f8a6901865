//! Who can sit at the board.

use agoge_engine::{Bitboard, Game, Move, Position, Rules};
use rand::seq::{IndexedRandom, SliceRandom};

use crate::material::Worth;
use crate::net::{Encoder, Net, NetEvaluator};
use crate::search::{SearchOptions, Searcher};
use crate::{Rng, Stop};

/// For so many plies a net picks among its near-best moves, so that no two games need be alike.
const VARIED_PLIES: usize = 30;

pub struct Decision {
    pub mv: Move,
    pub simulations: u32,
}

pub trait Player<B: Bitboard> {
    /// Called only while the game has a legal move.
    fn decide(&mut self, game: &Game<B>, rng: &mut Rng) -> Decision;

    /// From now on, a long think ends with any legal move when `stop` falls due.
    fn heed(&mut self, _stop: &Stop) {}
}

/// A way of playing, from which each thread makes its own [`Player`].
#[derive(Clone, Copy)]
pub enum Style<'a> {
    Random,
    /// Wins at once if it can, else takes the most valuable piece, else moves at random.
    Greedy,
    /// In the fog: counts material over the positions that fit what it has seen.
    Belief,
    Search(&'a Net, SearchOptions),
}

impl<'a> Style<'a> {
    pub fn player<B: Bitboard>(
        self,
        encoder: &'a Encoder<'a, B>,
    ) -> Box<dyn Player<B> + Send + 'a> {
        if encoder.rules().has_fog() {
            return crate::fog::player(self, encoder);
        }
        match self {
            Self::Random => Box::new(Random),
            // With nothing hidden, there is nothing to believe.
            Self::Greedy | Self::Belief => Box::new(Greedy { worth: Worth::new(encoder.rules()) }),
            Self::Search(net, options) => Box::new(Searching {
                searcher: Searcher::new(encoder.rules()),
                evaluator: NetEvaluator::new(encoder, net),
                options,
            }),
        }
    }
}

pub(crate) const HAS_A_MOVE: &str = "a player is asked only while it has a move";

struct Random;

impl<B: Bitboard> Player<B> for Random {
    fn decide(&mut self, game: &Game<B>, rng: &mut Rng) -> Decision {
        Decision { mv: *game.legal_moves().choose(rng).expect(HAS_A_MOVE), simulations: 0 }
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
    fn decide(&mut self, game: &Game<B>, rng: &mut Rng) -> Decision {
        let mut moves = game.legal_moves();
        moves.shuffle(rng);
        let best =
            moves.into_iter().max_by_key(|&mv| self.appeal(game.rules(), game.position(), mv));
        Decision { mv: best.expect(HAS_A_MOVE), simulations: 0 }
    }
}

struct Searching<'a, B: Bitboard> {
    searcher: Searcher<'a, B>,
    evaluator: NetEvaluator<'a, B>,
    options: SearchOptions,
}

impl<B: Bitboard> Player<B> for Searching<'_, B> {
    fn decide(&mut self, game: &Game<B>, rng: &mut Rng) -> Decision {
        let noise = (game.moves().len() < VARIED_PLIES).then_some(rng);
        let result = self.searcher.search(&mut self.evaluator, game, &self.options, noise);
        Decision { mv: result.best, simulations: result.simulations }
    }

    fn heed(&mut self, stop: &Stop) {
        self.searcher.stop = stop.clone();
    }
}
