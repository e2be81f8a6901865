//! What can end training early.

use agoge_selfplay::ThreadDied;
use agoge_store::RunError;

/// A failure of training. The games played so far are saved in every case.
#[derive(Debug, thiserror::Error)]
pub enum TrainError {
    #[error(transparent)]
    Run(#[from] RunError),
    #[error(transparent)]
    Died(#[from] ThreadDied),
    #[error("training diverged; the last sound checkpoint is kept. Try a lower learning_rate")]
    Diverged,
}
