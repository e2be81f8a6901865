//! How games get from workers in other processes to the trainer, with no lock and no connection.
//!
//! A worker adds a shard to the inbox. The trainer renames it into the run's games, so at every
//! moment it is in just one place, and is counted just once.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::RunError;
use crate::file::{self, FileKind, TEMPORARY_PREFIX};
use crate::record::GameRecord;
use crate::source::Source;

/// No worker takes so long over writing a file.
const STALE: Duration = Duration::from_secs(3600);

pub struct Inbox {
    folder: PathBuf,
    /// Has an empty file for each worker that there has been.
    roll: PathBuf,
    rules: u64,
}

/// A shard that waits. Those that a worker made earlier sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Arrival {
    pub number: u64,
    pub worker: u64,
    /// What it took to play.
    pub core_milliseconds: u64,
}

impl Inbox {
    pub(crate) fn new(run: &Path, rules: u64) -> Self {
        Self { folder: run.join("inbox"), roll: run.join("workers"), rules }
    }

    pub fn path(&self, arrival: Arrival) -> PathBuf {
        let Arrival { worker, number, core_milliseconds } = arrival;
        self.folder.join(format!("{worker}-{number}-{core_milliseconds}.shard"))
    }

    /// A number from 1 that no other worker of this run has had. It sets this one's games apart.
    pub fn enlist(&self) -> Result<u64, RunError> {
        for folder in [&self.folder, &self.roll] {
            fs::create_dir_all(folder).map_err(RunError::io(folder))?;
        }
        let mut worker = fs::read_dir(&self.roll).map_err(RunError::io(&self.roll))?.count() as u64;
        loop {
            worker += 1;
            match File::create_new(self.roll.join(worker.to_string())) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                made => return made.map(|_| worker).map_err(RunError::io(&self.roll)),
            }
        }
    }

    pub fn has_had_workers(&self) -> bool {
        self.roll.exists()
    }

    pub fn deliver(&self, arrival: Arrival, games: &[GameRecord]) -> Result<(), RunError> {
        file::write(&self.path(arrival), FileKind::Shard, self.rules, &games)
    }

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
        file::read(Source::Disk, &self.path(arrival), FileKind::Shard, self.rules)
    }

    pub fn move_to(&self, arrival: Arrival, path: &Path) -> Result<(), RunError> {
        let folder = path.parent().unwrap_or(path);
        let moved = fs::create_dir_all(folder).and_then(|()| fs::rename(self.path(arrival), path));
        moved.and_then(|()| File::open(folder)?.sync_all()).map_err(RunError::io(path))
    }

    pub fn set_aside(&self, arrival: Arrival) -> Result<PathBuf, RunError> {
        file::set_aside(&self.path(arrival))
    }

    /// What killed workers were in the middle of writing.
    pub(crate) fn remove_stale_files(&self) {
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let age = entry
                .metadata()
                .and_then(|about| about.modified())
                .ok()
                .and_then(|time| time.elapsed().ok());
            if entry.file_name().to_string_lossy().starts_with(TEMPORARY_PREFIX)
                && age > Some(STALE)
            {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}
