//! Learns a variant by self-play. The only crate that links LibTorch.
//!
//! The `training_loop` takes games from the self-play pool, stores them in the `archive` and hands
//! them to the `learner`. The learner's `architecture`, `sparse` or `residual`, keeps the newest in
//! a `replay` buffer and computes gradients, on a `crew` of threads. The `optimiser` steps, and the pool gets a new net.

mod architecture;
mod archive;
mod bags;
mod batch;
mod crew;
mod device;
mod error;
mod fold;
mod learner;
mod matrix;
mod model;
mod optimiser;
mod pace;
mod parameters;
mod progress;
mod relearn;
mod replay;
mod residual;
mod sparse;
mod targets;
mod training_loop;

pub use device::{Device, Installation};
pub use error::TrainError;
pub use pace::{Load, Pace, pace};
pub use progress::{Observer, Progress};
pub use relearn::relearn;
pub use residual::{accelerator, bare_rate};
pub use training_loop::train;
