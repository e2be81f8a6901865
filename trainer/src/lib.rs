//! Learns a variant by self-play. The only crate that links LibTorch.
//!
//! Workers send games to one thread (`pool`), which stores them (`archive`) and hands them to the
//! `learner`. Its subject, `sparse` or `residual`, keeps the newest in a window and works out
//! gradients; the `optimiser` steps; and the workers get a new net.

mod archive;
mod bags;
mod batch;
mod device;
mod learner;
mod lessons;
mod model;
mod optimiser;
mod pool;
mod residual;
mod sparse;
mod targets;
mod window;

use agoge_selfplay::crew::ThreadDied;
use agoge_selfplay::run::RunError;
pub use device::{Device, Installation};
pub use pool::{Observer, Progress, train};
pub use residual::{accelerator, bare_rate};

#[derive(Debug, thiserror::Error)]
pub enum TrainError {
    #[error(transparent)]
    Run(#[from] RunError),
    #[error(transparent)]
    Died(#[from] ThreadDied),
    #[error("training diverged; the last sound checkpoint is kept. Try a lower learning_rate")]
    Diverged,
}
