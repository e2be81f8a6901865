//! The sparse net, which is NNUE-style: the sum of a few rows, then two small heads.
//!
//! [`Weights`] are what the trainer learns, and a [`SparseNet`] is those weights in 16-bit integers.

mod evaluator;
mod quantised;
mod ranks;
mod weights;

pub use evaluator::SparseEvaluator;
pub use quantised::{SparseNet, StoredSparse};
pub use ranks::RanksEvaluator;
pub use weights::Weights;

pub use crate::kernels::{BLOCK, CEILING, HEAD, RESTING};
