//! The players of a game in the plain fog.

use agoge_engine::random::Rng;
use agoge_engine::session::View;
use agoge_engine::{Bitboard, Game, Move, Rules};
use agoge_net::Net;
use agoge_net::sparse::SparseEvaluator;
use agoge_search::fog::{Belief, FogSearcher, Particle, Uniform};
use agoge_search::{SearchOptions, Stop};
use rand::seq::SliceRandom;

use super::material::{PieceValues, king_capture_or_any};
use crate::player::{Decision, HAS_A_MOVE, Player, Withdrawal};
use crate::spec::Baseline;

/// The size of the `belief` baseline's particle filter.
const PARTICLES: usize = 256;

pub fn baseline<'r, B: Bitboard>(
    rules: &'r Rules<B>,
    baseline: Baseline,
) -> Box<dyn Player<B> + 'r> {
    let counter =
        |belief| Box::new(MaterialCounter { rules, piece_values: PieceValues::new(rules), belief });
    match baseline {
        Baseline::Random => Box::new(Random(rules)),
        Baseline::Greedy => counter(None),
        Baseline::Belief => counter(Some(Belief::new(rules, PARTICLES))),
    }
}

pub fn searching<'a, B: Bitboard>(
    rules: &'a Rules<B>,
    net: &'a Net<'a, B>,
    options: SearchOptions,
) -> impl Player<B> {
    FogSearcher::new(rules, SparseEvaluator::new(net.sparse()), options)
}

impl<B: Bitboard> Player<B> for FogSearcher<'_, B, SparseEvaluator<'_, B>> {
    fn prepare(&mut self, _: Option<&Game<B>>, stop: &Stop) -> Result<(), Withdrawal> {
        self.heed(stop);
        Ok(())
    }

    fn decide(&mut self, view: View<B>, rng: &mut Rng) -> Result<Decision, Withdrawal> {
        Ok(self.search(view.fog(), rng).into())
    }
}

/// Moves at random, but takes a king that it sees.
struct Random<'r, B: Bitboard>(&'r Rules<B>);

impl<B: Bitboard> Player<B> for Random<'_, B> {
    fn decide(&mut self, view: View<B>, rng: &mut Rng) -> Result<Decision, Withdrawal> {
        let view = view.fog();
        Ok(king_capture_or_any(self.0, view.now().visible(), view.moves(), rng).into())
    }
}

/// Plays the move with the best expected gain of material, the king being worth more than all the
/// rest.
struct MaterialCounter<'r, B: Bitboard> {
    rules: &'r Rules<B>,
    piece_values: PieceValues,
    /// The positions to average over. With none, it plays as if only the pieces in sight existed.
    belief: Option<Belief<'r, B>>,
}

impl<B: Bitboard> Player<B> for MaterialCounter<'_, B> {
    fn decide(&mut self, view: View<B>, rng: &mut Rng) -> Result<Decision, Withdrawal> {
        let view = view.fog();
        let in_sight = [Particle { position: *view.now().visible(), weight: 1.0 }];
        let particles = self.belief.as_mut().map_or(&in_sight[..], |belief| {
            belief.follow(view, &mut Uniform, rng);
            belief.particles()
        });
        let expected_gain = |&mv: &Move| {
            let possible =
                particles.iter().filter(|particle| particle.position.admits(self.rules, mv));
            let gains = possible
                .map(|p| p.weight * self.piece_values.net_gain(self.rules, &p.position, mv) as f32);
            gains.sum::<f32>().round() as i32
        };
        let mut moves = view.moves().to_vec();
        moves.shuffle(rng);
        Ok(moves.into_iter().max_by_key(expected_gain).expect(HAS_A_MOVE).into())
    }
}
