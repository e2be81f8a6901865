//! The policy/value nets: their features, weights and inference. `docs/learning.md` has diagrams.
//!
//! A [`Net`] carries its own encoder, so nets of different designs can meet in one match. The
//! [`sparse`] net is NNUE-style: its [`features`] are a few active rows of two large tables. The
//! [`residual`] net is AlphaZero's. A search knows either only as an [`Evaluator`].

mod evaluator;
pub mod features;
mod kernels;
mod net;
mod perspective;
pub mod residual;
mod softmax;
pub mod sparse;
mod stored;

pub use evaluator::{CENTIPAWN_SCALE, Evaluation, Evaluator, FogEvaluator, centipawns};
pub use kernels::Simd;
pub use net::{Net, NetEvaluator};
pub use softmax::softmax;
pub use stored::StoredNet;
