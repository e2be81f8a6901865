//! Players that learn nothing, to measure the others against.

use agoge_engine::fog::View;
use agoge_engine::{Bitboard, Move, Rules};
use rand::seq::SliceRandom;

use super::{Belief, FogPlayer, Particle, Uniform};
use crate::Rng;
use crate::material::Worth;
use crate::player::{Decision, HAS_A_MOVE, king_capture_or_any};

const PARTICLES: usize = 256;

/// Moves at random, but takes a king that it sees.
pub struct Random<'r, B: Bitboard>(&'r Rules<B>);

impl<'r, B: Bitboard> Random<'r, B> {
    pub fn new(rules: &'r Rules<B>) -> Self {
        Self(rules)
    }
}

impl<B: Bitboard> FogPlayer<B> for Random<'_, B> {
    fn decide(&mut self, view: &View<B>, rng: &mut Rng) -> Decision {
        Decision::offhand(king_capture_or_any(self.0, view.now().visible(), view.moves(), rng))
    }
}

/// Plays the move that gains the most material, the king being worth more than all the rest.
pub struct Counter<'r, B: Bitboard> {
    rules: &'r Rules<B>,
    worth: Worth,
    belief: Option<Belief<'r, B>>,
}

impl<'r, B: Bitboard> Counter<'r, B> {
    /// As if there were no pieces but those in sight.
    pub fn on_the_view(rules: &'r Rules<B>) -> Self {
        Self { rules, worth: Worth::new(rules), belief: None }
    }

    /// On average over the positions that fit what it has seen.
    pub fn with_belief(rules: &'r Rules<B>) -> Self {
        Self { belief: Some(Belief::new(rules, PARTICLES)), ..Self::on_the_view(rules) }
    }
}

impl<B: Bitboard> FogPlayer<B> for Counter<'_, B> {
    fn decide(&mut self, view: &View<B>, rng: &mut Rng) -> Decision {
        let in_sight = [Particle { position: *view.now().visible(), weight: 1.0 }];
        let particles = self.belief.as_mut().map_or(&in_sight[..], |belief| {
            belief.follow(view, &mut Uniform, rng);
            belief.particles()
        });
        let expected_gain = |&mv: &Move| {
            let possible =
                particles.iter().filter(|particle| particle.position.admits(self.rules, mv));
            let gains = possible
                .map(|p| p.weight * self.worth.net_gain(self.rules, &p.position, mv) as f32);
            gains.sum::<f32>().round() as i32
        };
        let mut moves = view.moves().to_vec();
        moves.shuffle(rng);
        Decision::offhand(moves.into_iter().max_by_key(expected_gain).expect(HAS_A_MOVE))
    }
}
