//! A run's replicates: runs of the same rules from other seeds, in its folder `replicates`.
//!
//! The first is trained in the run itself, so that the run has a player from the start. It gets a
//! folder of its own before the run takes in the others' games.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{Arrival, Experience, Run, RunError, Shelf, file};

/// No run has more replicates than this.
pub const MAX_REPLICATES: usize = 96;
const FOLDER: &str = "replicates";
const POOLED_FILE: &str = "pooled.json";
/// In the inbox, replicates are numbered from here, which no worker's number reaches.
const FIRST_SENDER: u64 = 1 << 32;

/// How much of a replicate's work has been handed to its run.
#[derive(Default, Serialize, Deserialize)]
struct Pooled {
    next_shard: u64,
    core_seconds: f64,
}

impl Run {
    /// The folder of the replicates of the run at `path`.
    pub fn replicates_folder(path: &Path) -> PathBuf {
        path.join(FOLDER)
    }

    pub(crate) fn replicate_path(&self, number: usize) -> PathBuf {
        Self::replicates_folder(self.path()).join(number.to_string())
    }

    /// How many replicates the run has. A run that was trained as one player has one.
    pub fn replicate_count(&self) -> usize {
        1 + (2..)
            .take_while(|&number| !self.is_shipped() && Self::is_at(&self.replicate_path(number)))
            .count()
    }

    /// Makes the empty runs of replicates 2 to `count`. The second comes last, so that a run has
    /// either all of them or none.
    pub fn create_replicates(&self, count: usize) -> Result<(), RunError> {
        let create = |number| {
            Self::open_or_create(
                &self.replicate_path(number),
                Self::open(self.path())?.into_variant(),
            )
        };
        (2..=count).rev().try_for_each(|number| create(number).map(drop))
    }

    /// Every replicate, in order. The first is this run itself until it has been split off.
    pub fn replicates(&self) -> Result<Vec<Self>, RunError> {
        let path = |number| match self.replicate_path(number) {
            path if number == 1 && !path.exists() => self.path().to_owned(),
            path => path,
        };
        (1..=self.replicate_count())
            .map(|number| Self::open_for(&path(number), self.variant()))
            .collect()
    }

    /// The training behind the newest net, which is none if there is no net.
    pub fn experience(&self) -> Result<Experience, RunError> {
        let newest = self.nets().numbers()?.pop();
        newest.map_or(Ok(Experience::default()), |number| Ok(self.nets().read(number)?.experience))
    }

    /// Puts all the replicates' games that are new into this run's inbox, for its trainer to take in.
    /// A run that learns only from its own games gets none, and goes on as the first replicate would.
    pub fn pool_replicates(&self) -> Result<(), RunError> {
        if !self.replicate_path(1).exists() {
            self.split_off_first_replicate()?;
        }
        if self.variant().definition().game_type().learns_on_policy {
            return Ok(());
        }
        for (sender, replicate) in (FIRST_SENDER..).zip(self.replicates()?) {
            let (before, now, mut numbers) =
                (replicate.pooled()?, replicate.all_work()?, replicate.shards().numbers()?);
            numbers.retain(|&number| number >= before.next_shard);
            let milliseconds_each =
                1e3 * (now.core_seconds - before.core_seconds) / numbers.len() as f64;
            for number in numbers {
                let arrival =
                    Arrival { number, worker: sender, core_milliseconds: milliseconds_each as u64 };
                self.inbox().link(arrival, &replicate.shards().path(number))?;
            }
            replicate.note_pooled(&now)?;
        }
        Ok(())
    }

    /// Copies the run as it stands into the folder of replicate 1, which appears whole or not at all.
    fn split_off_first_replicate(&self) -> Result<(), RunError> {
        fn link_all<T>(from: Shelf<T>, to: Shelf<T>) -> Result<(), RunError> {
            from.numbers()?
                .into_iter()
                .try_for_each(|number| file::link(&from.path(number), &to.path(number)))
        }
        let (path, draft) =
            (self.replicate_path(1), Self::replicates_folder(self.path()).join("draft"));
        if draft.exists() {
            fs::remove_dir_all(&draft).map_err(RunError::io(&draft))?;
        }
        let (copy, _lock) = Self::open_or_create(&draft, Self::open(self.path())?.into_variant())?;
        copy.write_settings(&self.settings()?)?;
        if let Some((net, origin)) = self.warm_start()?.zip(self.origin()?) {
            copy.write_warm_start(&net, &origin)?;
        }
        link_all(self.nets(), copy.nets())?;
        link_all(self.shards(), copy.shards())?;
        link_all(self.checkpoints::<()>(), copy.checkpoints())?;
        copy.note_pooled(&copy.all_work()?)?;
        fs::rename(&draft, &path).map_err(RunError::io(&path))
    }

    fn all_work(&self) -> Result<Pooled, RunError> {
        let next_shard = self.shards().numbers()?.pop().map_or(0, |last| last + 1);
        Ok(Pooled { next_shard, core_seconds: self.experience()?.core_seconds })
    }

    fn pooled(&self) -> Result<Pooled, RunError> {
        let path = self.path().join(POOLED_FILE);
        match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Pooled::default()),
            bytes => serde_json::from_slice(&bytes.map_err(RunError::io(&path))?)
                .map_err(|error| RunError::damaged(&path, error)),
        }
    }

    fn note_pooled(&self, pooled: &Pooled) -> Result<(), RunError> {
        self.write_file(POOLED_FILE, serde_json::json!(pooled).to_string().as_bytes())
    }
}
