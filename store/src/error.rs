//! What can go wrong with a run directory.

use std::io;
use std::path::{Path, PathBuf};

use agoge_arena::CannotPlay;

/// A failure to read, write or use a run.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    /// The directory cannot be used as asked, and has been left alone.
    #[error("{0}")]
    Refused(String),
    /// A file or the directory is corrupt, or does not fit the run's rules.
    #[error("{} is damaged: {cause}", path.display())]
    Damaged { path: PathBuf, cause: String },
    #[error("{}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
}

impl From<CannotPlay> for RunError {
    fn from(cause: CannotPlay) -> Self {
        Self::Refused(cause.to_string())
    }
}

impl RunError {
    pub fn damaged(path: &Path, cause: impl ToString) -> Self {
        Self::Damaged { path: path.to_owned(), cause: cause.to_string() }
    }

    /// A function for `map_err` that adds `path` to an I/O error.
    pub fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Io { path: path.to_owned(), cause }
    }

    /// The refusal of a file whose format is newer than this program's.
    pub fn newer(path: &Path, format: u32) -> Self {
        Self::Refused(format!("{} has format {format}, which needs a newer Agoge", path.display()))
    }

    /// Whether the fault lies in what the user supplied, and not in the system.
    pub fn is_bad_input(&self) -> bool {
        !matches!(self, Self::Io { .. })
    }
}
