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
pub(super) use planes::{FEATURE_SET, PlaneIndex};
pub use planes::{Grid, Leaves, PLANE_UNIT};
pub use weights::{Shape, Weights};

use super::Layout;

/// For some [`Leaves`]: each one's logits of a win, a draw and a loss; and every move's logit.
#[derive(Debug, Default)]
pub struct Judgements {
    pub outcomes: Vec<f32>,
    pub moves: Vec<f32>,
}

pub enum ResidualNet {
    Plain(plain::Plain),
    Batched(batches::Batcher),
}

impl ResidualNet {
    /// `None` if the weights do not fit the rules.
    pub(super) fn new(
        weights: Weights,
        layout: &Layout,
        accelerator: Option<&Accelerator>,
    ) -> Option<Self> {
        let grid = layout.grid.filter(|&grid| weights.fit(grid))?;
        Some(match accelerator {
            Some(accelerator) => Self::Batched(batches::Batcher::start(accelerator, grid, weights)),
            None => Self::Plain(plain::Plain::new(grid, &weights)),
        })
    }

    /// Of one leaf.
    pub fn judge(&self, leaf: Leaves) -> Judgements {
        match self {
            Self::Plain(net) => net.judge(&leaf),
            Self::Batched(batcher) => batcher.judge(leaf),
        }
    }
}
