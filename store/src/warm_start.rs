//! The nets that a run takes from others, in its folder `start`: the one that it began from, and an exploiter's opponent.

use std::path::PathBuf;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use crate::{Experience, NetFile, Run, RunError};

/// The number of an exploiter's frozen opponent, among the nets of that folder.
const OPPONENT: u64 = 1;
const ORIGIN_FILE: &str = "start/origin.json";

/// The run that a warm start came from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub variant: String,
    pub rules_hash: String,
    /// The games that the parent had learned from.
    pub games: u64,
}

impl Run {
    /// Keeps a net that has been carried over to this run's rules, with its parent's experience, for
    /// training to begin from.
    pub fn write_warm_start(&self, net: &NetFile, origin: &Origin) -> Result<(), RunError> {
        self.starts().write(0, net)?;
        self.write_file(ORIGIN_FILE, serde_json::json!(origin).to_string().as_bytes())
    }

    pub fn warm_start(&self) -> Result<Option<NetFile>, RunError> {
        self.origin()?.map(|_| self.starts().read(0)).transpose()
    }

    /// Keeps a frozen net, which from now on has one side in each of the run's training games.
    pub fn write_opponent(&self, net: &NetFile) -> Result<(), RunError> {
        self.starts().write(OPPONENT, net)
    }

    pub fn opponent(&self) -> Result<Option<NetFile>, RunError> {
        self.starts()
            .numbers()?
            .contains(&OPPONENT)
            .then(|| self.starts().read(OPPONENT))
            .transpose()
    }

    /// The folder of the runs that have been trained against this one's nets.
    pub fn exploiters_folder(&self) -> PathBuf {
        self.path().join("exploiters")
    }

    /// The longest trained run in that folder whose opponent is this run's newest net, with its training.
    pub fn exploiter(&self) -> Result<Option<(Self, Experience)>, RunError> {
        let entries = fs::read_dir(self.exploiters_folder()).into_iter().flatten().flatten();
        let mut current = Vec::new();
        for path in entries.map(|entry| entry.path()).filter(|path| Self::is_at(path)) {
            let run = Self::open_for(&path, self.variant())?;
            let (training, target) = (run.experience()?, run.opponent()?.map(|net| net.experience));
            if training.games > 0 && target == Some(self.experience()?) {
                current.push((run, training));
            }
        }
        Ok(current.into_iter().max_by_key(|(_, training)| training.games))
    }

    pub fn origin(&self) -> Result<Option<Origin>, RunError> {
        let path = self.path().join(ORIGIN_FILE);
        match self.open_file(ORIGIN_FILE) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            file => serde_json::from_reader(io::BufReader::new(file.map_err(RunError::io(&path))?))
                .map_err(|error| RunError::damaged(&path, error)),
        }
    }
}
