//! Learns a variant by self-play. The only crate that links LibTorch.
//!
//! Workers send games to one thread, which stores them (`archive`), keeps the newest (`window`),
//! draws a `batch`, steps the `model` with the `optimiser`, and hands the workers a new net.

mod archive;
mod bags;
mod batch;
mod learner;
mod model;
mod optimiser;
mod pool;
mod window;

use agoge_selfplay::run::RunError;
pub use pool::{Observer, Plan, Progress, train};

#[derive(Debug, thiserror::Error)]
pub enum TrainError {
    #[error(transparent)]
    Run(#[from] RunError),
    #[error("training diverged; the last sound checkpoint is kept. Try a lower learning_rate")]
    Diverged,
}
