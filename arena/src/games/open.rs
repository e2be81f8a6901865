//! The players of an open game.

use agoge_engine::random::Rng;
use agoge_engine::session::View;
use agoge_engine::{Bitboard, Game, Move, Position, Rules};
use agoge_net::{Net, NetEvaluator};
use agoge_search::{OpenSearch, SearchOptions, Stop};
use rand::seq::{IndexedRandom, SliceRandom};

use super::material::PieceValues;
use crate::player::{Decision, HAS_A_MOVE, Player, Withdrawal};
use crate::spec::Baseline;

pub fn baseline<B: Bitboard>(rules: &Rules<B>, baseline: Baseline) -> Box<dyn Player<B>> {
    match baseline {
        Baseline::Random => Box::new(Random),
        // With nothing hidden, a belief is the position itself.
        Baseline::Greedy | Baseline::Belief => {
            Box::new(Greedy { piece_values: PieceValues::new(rules) })
        }
    }
}

struct Random;

impl<B: Bitboard> Player<B> for Random {
    fn decide(&mut self, view: View<B>, rng: &mut Rng) -> Result<Decision, Withdrawal> {
        let game = view.open();
        Ok(Decision::from(*game.legal_moves().choose(rng).expect(HAS_A_MOVE)))
    }
}

/// Wins at once if it can, else takes the most valuable piece, else moves at random.
struct Greedy {
    piece_values: PieceValues,
}

impl Greedy {
    /// A move's rank: a win first, then the most valuable victim, then the least valuable attacker
    /// (MVV-LVA).
    fn rank<B: Bitboard>(
        &self,
        rules: &Rules<B>,
        position: &Position<B>,
        mv: Move,
    ) -> (bool, i32, i32) {
        let outcome = position.after(rules, mv).outcome(rules);
        let wins = outcome.is_some_and(|outcome| outcome.winner == Some(position.side_to_move()));
        match position.victim(mv) {
            Some(victim) => {
                (wins, self.piece_values.of(victim), -self.piece_values.of(position.mover(mv)))
            }
            None => (wins, 0, 0),
        }
    }
}

impl<B: Bitboard> Player<B> for Greedy {
    fn decide(&mut self, view: View<B>, rng: &mut Rng) -> Result<Decision, Withdrawal> {
        let game = view.open();
        let mut moves = game.legal_moves();
        moves.shuffle(rng);
        let best = moves.into_iter().max_by_key(|&mv| self.rank(game.rules(), game.position(), mv));
        Ok(Decision::from(best.expect(HAS_A_MOVE)))
    }
}

/// A net and its search.
pub struct Searching<'a, B: Bitboard> {
    searcher: OpenSearch<'a, B>,
    evaluator: NetEvaluator<'a, B>,
    options: SearchOptions,
}

impl<'a, B: Bitboard> Searching<'a, B> {
    pub fn new(rules: &'a Rules<B>, net: &'a Net<'a, B>, options: SearchOptions) -> Self {
        let evaluator = NetEvaluator::new(net).for_searches_of(options.effort.rough_simulations());
        Self { searcher: OpenSearch::new(rules), evaluator, options }
    }
}

impl<B: Bitboard> Player<B> for Searching<'_, B> {
    fn decide(&mut self, view: View<B>, rng: &mut Rng) -> Result<Decision, Withdrawal> {
        let game = view.open();
        let (began, noise) =
            (self.options.effort.start_timing(), game.moves().len() < self.options.varied_plies);
        let result = self.searcher.search_with_net(
            &mut self.evaluator,
            game,
            &self.options,
            noise.then_some(rng),
        );
        if began.is_some_and(|began| !self.options.effort.charge(began.elapsed())) {
            return Err(Withdrawal::OutOfTime);
        }
        Ok(result.into())
    }

    fn prepare(&mut self, _: Option<&Game<B>>, stop: &Stop) -> Result<(), Withdrawal> {
        self.searcher.heed(stop);
        Ok(())
    }
}
