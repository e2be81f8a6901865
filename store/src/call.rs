//! How workers learn which of several runs is being trained now.
//!
//! The trainer holds a lock on a file. The system releases it however the trainer ends, so no call is stale.

use std::fs::{File, TryLockError};
use std::path::Path;

use crate::{Run, RunError};

const CALL_FILE: &str = "training";

/// A trainer's call for workers' games, which lasts until it is dropped.
pub struct Call {
    _file: File,
}

impl Run {
    /// Only the holder of the run's lock may call, so this waits for no more than a worker's look.
    pub fn call_for_games(&self) -> Result<Call, RunError> {
        let path = self.path().join(CALL_FILE);
        let file = File::options().create(true).append(true).open(&path);
        let locked = file.and_then(|file| file.lock().map(|()| Call { _file: file }));
        locked.map_err(RunError::io(&path))
    }

    /// Whether a trainer is at work on the run at `path` itself, and not on a replicate of it.
    pub fn calls_for_games(path: &Path) -> bool {
        File::open(path.join(CALL_FILE))
            .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }
}
