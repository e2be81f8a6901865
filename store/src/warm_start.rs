//! The net from which a run began, in its folder `start`, if that was another run's.

use std::io;

use serde::{Deserialize, Serialize};

use crate::{NetFile, Run, RunError};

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

    pub fn origin(&self) -> Result<Option<Origin>, RunError> {
        let path = self.path().join(ORIGIN_FILE);
        match self.open_file(ORIGIN_FILE) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            file => serde_json::from_reader(io::BufReader::new(file.map_err(RunError::io(&path))?))
                .map_err(|error| RunError::damaged(&path, error)),
        }
    }
}
