//! A net of either design, behind the one evaluator that the search knows.

use agoge_engine::{Bitboard, Move, Position};

use super::residual::{ResidualEvaluator, ResidualNet};
use super::{BLOCK, Encoder, Layout, SparseEvaluator, SparseNet, Weights};
use crate::search::{Evaluator, Prospects};

#[allow(clippy::large_enum_variant, reason = "there are few, and the large one is the hot one")]
pub enum Net {
    Sparse(SparseNet),
    Residual(ResidualNet),
}

impl Net {
    /// The fresh net that `untrained` plays with.
    pub fn untrained(layout: &Layout, seed: u64) -> Self {
        Self::Sparse((&Weights::random(layout, BLOCK, &mut crate::seeded(seed, 0))).into())
    }

    /// For a net that plays in the fog.
    pub fn sparse(&self) -> &SparseNet {
        match self {
            Self::Sparse(net) => net,
            Self::Residual(_) => unreachable!("a residual net fits only the rules of an open game"),
        }
    }
}

#[derive(Clone)]
pub enum NetEvaluator<'a, B: Bitboard> {
    Sparse(SparseEvaluator<'a, B>),
    Residual(ResidualEvaluator<'a, B>),
}

impl<'a, B: Bitboard> NetEvaluator<'a, B> {
    /// The net must have been made for the encoder's layout.
    pub fn new(encoder: &'a Encoder<'a, B>, net: &'a Net) -> Self {
        match net {
            Net::Sparse(net) => Self::Sparse(SparseEvaluator::new(encoder, net)),
            Net::Residual(net) => Self::Residual(ResidualEvaluator::new(encoder, net)),
        }
    }

    /// With a memory that suits so many simulations.
    pub fn for_searches_of(self, simulations: usize) -> Self {
        match self {
            Self::Sparse(evaluator) => Self::Sparse(evaluator.for_searches_of(simulations)),
            Self::Residual(evaluator) => Self::Residual(evaluator.for_searches_of(simulations)),
        }
    }
}

impl<B: Bitboard> Evaluator<B> for NetEvaluator<'_, B> {
    #[inline]
    fn prospects(&mut self, position: &Position<B>) -> Prospects {
        match self {
            Self::Sparse(evaluator) => evaluator.prospects(position),
            Self::Residual(evaluator) => evaluator.prospects(position),
        }
    }

    #[inline]
    fn logits(&mut self, position: &Position<B>, moves: &[Move], logits: &mut Vec<f32>) {
        match self {
            Self::Sparse(evaluator) => evaluator.logits(position, moves, logits),
            Self::Residual(evaluator) => evaluator.logits(position, moves, logits),
        }
    }
}
