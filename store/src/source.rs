//! Where a run's files are read from.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

/// Files embedded in the program: the path and the bytes of each.
pub type Embedded = &'static [(&'static str, &'static [u8])];

/// Where a run's files are: on disk, or embedded in the program.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    Disk,
    Program(Embedded),
}

impl Source {
    /// Opens a file, and gives its length in bytes too.
    pub(crate) fn open(self, path: &Path) -> io::Result<(Box<dyn Read>, u64)> {
        match self {
            Self::Disk => {
                let file = File::open(path)?;
                let length = file.metadata()?.len();
                Ok((Box::new(file), length))
            }
            Self::Program(files) => {
                let found = files.iter().find(|(name, _)| Path::new(name) == path);
                let &(_, bytes) = found.ok_or(ErrorKind::NotFound)?;
                Ok((Box::new(bytes), bytes.len() as u64))
            }
        }
    }

    pub(crate) fn read(self, path: &Path) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open(path)?.0.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub(crate) fn list(self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        Ok(match self {
            Self::Disk => fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect(),
            Self::Program(files) => {
                let paths = files.iter().map(|(name, _)| PathBuf::from(name));
                paths.filter(|path| path.parent() == Some(folder)).collect()
            }
        })
    }
}
