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

    /// For `map_err`.
    pub fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Io { path: path.to_owned(), cause }
    }

    pub fn newer(path: &Path, format: u32) -> Self {
        Self::Refused(format!("{} has format {format}, which needs a newer Agoge", path.display()))
    }

    pub fn is_bad_input(&self) -> bool {
        !matches!(self, Self::Io { .. })
    }
}
