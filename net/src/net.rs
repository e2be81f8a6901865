//! A net of either design, behind the one evaluator that the search knows.

use std::sync::Arc;

use agoge_engine::random::seeded;
use agoge_engine::{Bitboard, Move, Position, Rules};

use crate::evaluator::{Evaluation, Evaluator};
use crate::features::{Encoder, FeatureSet};
use crate::residual::{ResidualEvaluator, ResidualNet};
use crate::sparse::{BLOCK, SparseEvaluator, SparseNet, Weights};

/// A net that is ready to play. It owns its features, so it needs nothing but a position.
#[allow(clippy::large_enum_variant, reason = "there are few, and each is hot")]
pub enum Net<'r, B: Bitboard> {
    Sparse(SparseNet<'r, B>),
    Residual(ResidualNet<'r, B>),
}

impl<'r, B: Bitboard> Net<'r, B> {
    /// A sparse net with random weights, as the player `untrained` uses. It keeps the first feature set, so that
    /// a seed gives the same player in every release.
    pub fn untrained(rules: &'r Rules<B>, seed: u64) -> Self {
        let encoder = Arc::new(Encoder::of(rules, FeatureSet::Activity));
        let weights = Weights::random(encoder.layout(), BLOCK, &mut seeded(seed, 0));
        Self::Sparse(SparseNet::new(encoder, &weights))
    }

    /// The sparse net inside, for a game with hidden information. Panics on a residual net, which
    /// cannot be made for such a game.
    pub fn sparse(&self) -> &SparseNet<'r, B> {
        match self {
            Self::Sparse(net) => net,
            Self::Residual(_) => unreachable!("a residual net fits only the rules of an open game"),
        }
    }
}

/// One thread's evaluator for a net of either design.
#[derive(Clone)]
pub enum NetEvaluator<'a, B: Bitboard> {
    Sparse(SparseEvaluator<'a, B>),
    Residual(ResidualEvaluator<'a, B>),
}

impl<'a, B: Bitboard> NetEvaluator<'a, B> {
    pub fn new(net: &'a Net<'a, B>) -> Self {
        match net {
            Net::Sparse(net) => Self::Sparse(SparseEvaluator::new(net)),
            Net::Residual(net) => Self::Residual(ResidualEvaluator::new(net)),
        }
    }

    /// Resizes the cache to suit searches of this many simulations.
    pub fn for_searches_of(self, simulations: usize) -> Self {
        match self {
            Self::Sparse(evaluator) => Self::Sparse(evaluator.for_searches_of(simulations)),
            Self::Residual(evaluator) => Self::Residual(evaluator.for_searches_of(simulations)),
        }
    }
}

impl<B: Bitboard> Evaluator<B> for NetEvaluator<'_, B> {
    #[inline]
    fn evaluate(&mut self, position: &Position<B>) -> Evaluation {
        match self {
            Self::Sparse(evaluator) => evaluator.evaluate(position),
            Self::Residual(evaluator) => evaluator.evaluate(position),
        }
    }

    #[inline]
    fn logits(&mut self, position: &Position<B>, moves: &[Move], logits: &mut Vec<f32>) {
        match self {
            Self::Sparse(evaluator) => evaluator.logits(position, moves, logits),
            Self::Residual(evaluator) => evaluator.logits(position, moves, logits),
        }
    }

    fn is_cheap(&self) -> bool {
        matches!(self, Self::Sparse(_))
    }
}
