//! Files that the user asks for.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::Result;

use crate::failure::refuse;

pub fn is_stdout(path: &Path) -> bool {
    path == Path::new("-")
}

/// Unbuffered, so that what has been written is whole whenever the process ends.
pub fn create(path: &Path, may_replace: bool) -> Result<Box<dyn Write + Send>> {
    if is_stdout(path) {
        return Ok(Box::new(io::stdout()));
    }
    let name = path.display();
    match if may_replace { File::create(path) } else { File::create_new(path) } {
        Ok(file) => Ok(Box::new(file)),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            refuse!("{name} already exists: choose another name, or replace it with --force")
        }
        Err(error) => refuse!("cannot create {name}: {error}"),
    }
}
