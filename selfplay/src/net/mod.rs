//! The policy/value nets. `docs/learning.md` has diagrams.
//!
//! For the sparse net, an [`Encoder`] turns positions and moves into row numbers. [`Weights`] are
//! what the trainer learns, and a [`SparseNet`] is those weights in 16-bit integers. The other
//! design is the [`residual`] net. A [`Net`] is either, and a [`NetEvaluator`] runs it.

mod any;
mod command_features;
mod encoder;
mod fog_features;
mod kernels;
mod layout;
mod move_features;
mod piece_features;
mod quantised;
pub mod residual;
mod sparse_evaluator;
mod state_features;
mod stored;
mod threats;
mod view;
mod weights;

pub use any::{Net, NetEvaluator};
pub use command_features::Question;
pub use encoder::Encoder;
pub use fog_features::Recollection;
pub use kernels::Simd;
pub use layout::{Layout, Table};
pub use move_features::MoveRows;
pub use quantised::SparseNet;
pub use sparse_evaluator::SparseEvaluator;
pub use stored::StoredNet;
pub use threats::Threats;
pub use weights::Weights;

/// The body is a whole number of blocks of this many units.
pub const BLOCK: usize = 128;
/// Units in the value head's hidden layer, and the length of a move's vector.
pub const HEAD: usize = 32;
/// The body's sums start from this, so that a fresh net's products are not all near zero.
pub const RESTING: f32 = 0.5;
/// The sums are clipped to `0..=CEILING`. Then each block's first half is multiplied by its second.
pub const CEILING: f32 = 4.0;
