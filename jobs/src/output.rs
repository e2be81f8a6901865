//! Files that the user asks for.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::refuse;

const TAKEN: &str = "already exists: choose another name, or replace it with --force";

/// Where a job is to write: a file, or standard output for `-`.
pub struct Destination {
    pub path: PathBuf,
    /// Whether a file that is already there may be lost.
    pub may_replace: bool,
}

impl Destination {
    pub fn is_stdout(&self) -> bool {
        self.path == Path::new("-")
    }

    /// Refuses before any work is done what [`Self::create`] would refuse after it.
    pub fn check_is_free(&self) -> Result<()> {
        if !self.may_replace && !self.is_stdout() && self.path.is_file() {
            refuse!("{} {TAKEN}", self.path.display());
        }
        Ok(())
    }

    /// Removes what a failed job has left, for a format in which a part of a file is of no use.
    pub fn discard(&self) {
        if !self.is_stdout() && self.path.symlink_metadata().is_ok_and(|found| found.is_file()) {
            let _ = fs::remove_file(&self.path);
        }
    }

    /// Opens the destination. Each write to a file is unbuffered, and is whole or undone, so that
    /// the file is valid whenever the job ends.
    pub fn create(&self) -> Result<Box<dyn Write + Send>> {
        let Self { ref path, may_replace } = *self;
        if self.is_stdout() {
            return Ok(Box::new(io::stdout()));
        }
        // A device or a named pipe holds nothing that could be lost.
        let is_stream = path.metadata().is_ok_and(|found| !found.is_file());
        match if may_replace || is_stream { File::create(path) } else { File::create_new(path) } {
            Ok(file) => Ok(Box::new(WholeWrites {
                file,
                length: 0,
                path: (!is_stream).then(|| path.clone()),
            })),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                refuse!("{} {TAKEN}", path.display())
            }
            Err(error) => refuse!("cannot create {}: {error}", path.display()),
        }
    }
}

/// A file that is cut back to its last whole write if a write fails, or removed if there was none.
struct WholeWrites {
    file: File,
    length: u64,
    /// Absent for a device or a pipe.
    path: Option<PathBuf>,
}

impl Write for WholeWrites {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // A disk that fills up takes a part of the bytes first.
        self.file.write_all(bytes).inspect_err(|_| {
            let _ = self.file.set_len(self.length);
            if let Some(path) =
                self.path.as_ref().filter(|path| self.length == 0 && !path.is_symlink())
            {
                let _ = fs::remove_file(path);
            }
        })?;
        self.length += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
