//! Files that the user asks for.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::Result;

use crate::failure::refuse;

const TAKEN: &str = "already exists: choose another name, or replace it with --force";

pub fn is_stdout(path: &Path) -> bool {
    path == Path::new("-")
}

/// Refuses before any work is done what [`create`] would refuse after it.
pub fn check_is_free(path: &Path, may_replace: bool) -> Result<()> {
    if !may_replace && !is_stdout(path) && path.is_file() {
        refuse!("{} {TAKEN}", path.display());
    }
    Ok(())
}

/// Each write goes to the file at once, whole or not at all, so that it can end at any moment.
pub fn create(path: &Path, may_replace: bool) -> Result<Box<dyn Write + Send>> {
    if is_stdout(path) {
        return Ok(Box::new(io::stdout()));
    }
    // A device or a named pipe holds nothing that could be lost.
    let is_stream = path.metadata().is_ok_and(|found| !found.is_file());
    match if may_replace || is_stream { File::create(path) } else { File::create_new(path) } {
        Ok(file) => Ok(Box::new(WholeWrites { file, length: 0 })),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            refuse!("{} {TAKEN}", path.display())
        }
        Err(error) => refuse!("cannot create {}: {error}", path.display()),
    }
}

struct WholeWrites {
    file: File,
    length: u64,
}

impl Write for WholeWrites {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // A disk that fills up takes a part of the bytes first.
        self.file.write_all(bytes).inspect_err(|_| drop(self.file.set_len(self.length)))?;
        self.length += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
