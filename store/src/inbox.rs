//! How games get from workers in other processes to the trainer, with no lock and no connection.
//!
//! A worker adds a shard to the inbox. The trainer renames it into the run's games, so at every
//! moment it is in just one place, and is counted just once.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::RunError;
use crate::file::{self, TEMPORARY_PREFIX};
use crate::file_kind::FileKind;
use crate::record::GameRecord;
use crate::source::Source;

/// The age at which a partial file counts as abandoned. No worker takes this long to write one.
const STALE_AGE: Duration = Duration::from_secs(3600);

/// A run's folder of shards that remote workers have played and the trainer has not yet taken.
pub struct Inbox {
    folder: PathBuf,
    /// A folder with one empty file for each worker that the run has had.
    workers: PathBuf,
    /// The hash of the run's rules.
    rules_hash: u64,
}

/// The name of a shard that waits in the inbox. A worker's earlier shards sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Arrival {
    /// The shard's number among those of its worker.
    pub number: u64,
    pub worker: u64,
    /// The CPU time that its games took to play.
    pub core_milliseconds: u64,
}

impl Inbox {
    /// Adds a shard that is already a file of a run with these rules.
    pub(crate) fn link(&self, arrival: Arrival, shard: &Path) -> Result<(), RunError> {
        file::link(shard, &self.path(arrival))
    }

    pub(crate) fn new(run: &Path, rules_hash: u64) -> Self {
        Self { folder: run.join("inbox"), workers: run.join("workers"), rules_hash }
    }

    pub fn path(&self, arrival: Arrival) -> PathBuf {
        let Arrival { worker, number, core_milliseconds } = arrival;
        self.folder.join(format!("{worker}-{number}-{core_milliseconds}.shard"))
    }

    /// Registers a worker. Gives a number, from 1, that no other worker of this run has had, which
    /// keeps its games distinct.
    pub fn enlist(&self) -> Result<u64, RunError> {
        for folder in [&self.folder, &self.workers] {
            fs::create_dir_all(folder).map_err(RunError::io(folder))?;
        }
        let mut worker =
            fs::read_dir(&self.workers).map_err(RunError::io(&self.workers))?.count() as u64;
        loop {
            worker += 1;
            match File::create_new(self.workers.join(worker.to_string())) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                made => return made.map(|_| worker).map_err(RunError::io(&self.workers)),
            }
        }
    }

    pub fn has_had_workers(&self) -> bool {
        self.workers.exists()
    }

    pub fn deliver(&self, arrival: Arrival, games: &[GameRecord]) -> Result<(), RunError> {
        file::write(&self.path(arrival), FileKind::Shard, self.rules_hash, &games)
    }

    /// The shards that are waiting, in sorted order.
    pub fn arrivals(&self) -> Vec<Arrival> {
        let named = |path: PathBuf| {
            let mut numbers =
                path.file_stem()?.to_str()?.split('-').map(|number| number.parse().ok());
            let (worker, number, core_milliseconds) =
                (numbers.next()??, numbers.next()??, numbers.next()??);
            Some(Arrival { number, worker, core_milliseconds })
                .filter(|&arrival| self.path(arrival) == path)
        };
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut arrivals: Vec<Arrival> = entries.filter_map(|entry| named(entry.path())).collect();
        arrivals.sort_unstable();
        arrivals
    }

    pub fn read(&self, arrival: Arrival) -> Result<Vec<GameRecord>, RunError> {
        file::read(Source::Disk, &self.path(arrival), FileKind::Shard, self.rules_hash)
    }

    pub fn move_to(&self, arrival: Arrival, path: &Path) -> Result<(), RunError> {
        let folder = path.parent().unwrap_or(path);
        let moved = fs::create_dir_all(folder).and_then(|()| fs::rename(self.path(arrival), path));
        moved.and_then(|()| File::open(folder)?.sync_all()).map_err(RunError::io(path))
    }

    pub fn set_aside(&self, arrival: Arrival) -> Result<PathBuf, RunError> {
        file::set_aside(&self.path(arrival))
    }

    /// Removes the partial files that killed workers left behind.
    pub(crate) fn remove_stale_files(&self) {
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let age = entry
                .metadata()
                .and_then(|about| about.modified())
                .ok()
                .and_then(|time| time.elapsed().ok());
            if entry.file_name().to_string_lossy().starts_with(TEMPORARY_PREFIX)
                && age > Some(STALE_AGE)
            {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}
