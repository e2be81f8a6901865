//! A folder of numbered files of one kind, none of which ever changes.

use std::fs;
use std::io::ErrorKind;
use std::marker::PhantomData;
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::RunError;
use crate::file;
use crate::file_kind::FileKind;
use crate::source::Source;

/// A folder of numbered, immutable files that each hold a `T`: a run's nets, shards or checkpoints.
pub struct Shelf<T> {
    source: Source,
    folder: PathBuf,
    extension: &'static str,
    kind: FileKind,
    /// The hash of the run's rules, which every file must carry.
    rules_hash: u64,
    contents: PhantomData<fn() -> T>,
}

impl<T> Shelf<T> {
    pub(crate) fn new(
        source: Source,
        folder: PathBuf,
        extension: &'static str,
        kind: FileKind,
        rules_hash: u64,
    ) -> Self {
        Self { source, folder, extension, kind, rules_hash, contents: PhantomData }
    }

    pub fn path(&self, number: u64) -> PathBuf {
        self.folder.join(format!("{number:09}.{}", self.extension))
    }

    /// The numbers of the files, in rising order.
    pub fn numbers(&self) -> Result<Vec<u64>, RunError> {
        let entries = match self.source.list(&self.folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.map_err(RunError::io(&self.folder))?,
        };
        let number = |path: PathBuf| {
            path.file_stem()?.to_str()?.parse().ok().filter(|&number| self.path(number) == path)
        };
        let mut numbers: Vec<u64> = entries.into_iter().filter_map(number).collect();
        numbers.sort_unstable();
        Ok(numbers)
    }

    /// Checks a file's header and checksum, without unpacking it.
    pub fn verify(&self, number: u64) -> Result<(), RunError> {
        file::open(self.source, &self.path(number), self.kind, self.rules_hash).map(drop)
    }

    /// Whether a file is neither there nor set aside.
    pub fn has_lost(&self, number: u64) -> bool {
        !self.path(number).exists() && !file::aside(&self.path(number), 1).exists()
    }

    pub fn remove(&self, number: u64) -> Result<(), RunError> {
        fs::remove_file(self.path(number)).map_err(RunError::io(&self.path(number)))
    }

    /// Renames a damaged file so that it is kept but no longer read, and gives its new path.
    pub fn set_aside(&self, number: u64) -> Result<PathBuf, RunError> {
        file::set_aside(&self.path(number))
    }
}

impl<T: Serialize + DeserializeOwned> Shelf<T> {
    pub fn read(&self, number: u64) -> Result<T, RunError> {
        file::read(self.source, &self.path(number), self.kind, self.rules_hash)
    }

    pub fn write(&self, number: u64, contents: &T) -> Result<(), RunError> {
        fs::create_dir_all(&self.folder).map_err(RunError::io(&self.folder))?;
        file::write(&self.path(number), self.kind, self.rules_hash, contents)
    }
}
