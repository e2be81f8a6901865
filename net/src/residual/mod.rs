//! AlphaZero's residual network: planes of the board in, planes of moves and an outcome out.
//!
//! It runs in `plain` Rust a position at a time, which needs no LibTorch. With an [`Accelerator`],
//! many games' leaves are gathered into `batches` instead.

mod batches;
mod evaluator;
mod plain;
mod planes;
mod weights;

pub use batches::{Accelerator, Backend};
pub use evaluator::ResidualEvaluator;

pub use planes::{FEATURE_SET, Grid, Leaves, PLANE_UNIT, PlaneEncoder};
pub use weights::{Shape, Weights};

use agoge_engine::{Bitboard, Rules};

/// The net's outputs for some [`Leaves`].
#[derive(Debug, Default)]
pub struct Outputs {
    /// Each leaf's logits of a win, a draw and a loss.
    pub outcomes: Vec<f32>,
    /// The logit of each move of each leaf.
    pub moves: Vec<f32>,
}

/// A residual net that is ready to play, with the planes that it was trained on.
pub struct ResidualNet<'r, B: Bitboard> {
    encoder: PlaneEncoder<'r, B>,
    runner: Runner,
}

enum Runner {
    Plain(plain::Plain),
    Batched(batches::Batcher),
}

impl<'r, B: Bitboard> ResidualNet<'r, B> {
    /// Gives `None` if the weights do not fit the rules.
    pub(crate) fn new(
        rules: &'r Rules<B>,
        weights: Weights,
        accelerator: Option<&Accelerator>,
    ) -> Option<Self> {
        let encoder = PlaneEncoder::new(rules).filter(|encoder| weights.fit(encoder.grid))?;
        let runner = match accelerator {
            Some(accelerator) => {
                Runner::Batched(batches::Batcher::start(accelerator, encoder.grid, weights))
            }
            None => Runner::Plain(plain::Plain::new(encoder.grid, &weights)),
        };
        Some(Self { encoder, runner })
    }

    pub fn encoder(&self) -> &PlaneEncoder<'r, B> {
        &self.encoder
    }

    /// Gives a batched net new weights of the same shape. Any other net hands them back.
    pub(crate) fn replace(&self, weights: Weights) -> Option<Weights> {
        let Runner::Batched(batcher) = &self.runner else { return Some(weights) };
        batcher.replace(weights);
        None
    }

    /// The net's outputs for one leaf.
    pub fn run(&self, leaf: Leaves) -> Outputs {
        match &self.runner {
            Runner::Plain(net) => net.run(&leaf),
            Runner::Batched(batcher) => batcher.run(leaf),
        }
    }
}
