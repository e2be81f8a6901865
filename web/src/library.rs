//! The runs as the browser sees them: their rules, their reports and their levels.

use std::fs;
use std::io::{self, Read};
use std::sync::{Arc, Mutex};

use agoge_arena::levels::{Ladder, Strength};

use agoge_engine::with_rules;
use agoge_jobs::explorer::Explorer;
use agoge_jobs::{Job, Silent, levels};
use agoge_search::Stop;
use agoge_store::{Roster, Run, RunError, folder_name};
use agoge_verdict::REPORT_FILE;
use serde_json::{Value, json};

use super::host::SharedNets;
use super::refusal::Refusal;
use super::sync::lock;

/// The runs that the server offers. A run's id is its place here, and its key lasts from server to server.
pub struct Library {
    runs: Mutex<Vec<Arc<ServedRun>>>,
    threads: usize,
}

impl Library {
    /// `threads` are those that measure a run's levels.
    pub fn new(runs: Vec<Run>, threads: usize) -> Self {
        let served = runs.into_iter().map(|run| Arc::new(ServedRun::new(run, threads)));
        Self { runs: Mutex::new(served.collect()), threads }
    }

    /// Adds a run, unless it is here already.
    pub fn offer(&self, run: Run) -> Arc<ServedRun> {
        let (mut runs, key) = (lock(&self.runs), key_of(&run));
        let place = runs.iter().position(|served| served.key == key).unwrap_or_else(|| {
            runs.push(Arc::new(ServedRun::new(run, self.threads)));
            runs.len() - 1
        });
        runs[place].clone()
    }

    /// The run with this id or key, and its id.
    pub fn find(&self, name: &str) -> Result<(usize, Arc<ServedRun>), Refusal> {
        let runs = lock(&self.runs);
        let id = name.parse().ok().or_else(|| runs.iter().position(|served| served.key == name));
        id.and_then(|id| Some((id, runs.get(id)?.clone()))).ok_or_else(|| Refusal::missing("run"))
    }

    pub fn describe(&self) -> Vec<Value> {
        lock(&self.runs).iter().enumerate().map(|(id, served)| served.describe(id)).collect()
    }
}

/// A name made from where a run lies and from its rules, which says nothing of the path.
fn key_of(run: &Run) -> String {
    let (variant, place) =
        (run.variant(), run.path().canonicalize().ok().filter(|_| !run.is_shipped()));
    let place = crc32fast::hash(place.unwrap_or_default().as_os_str().as_encoded_bytes());
    folder_name(&variant.name, place ^ variant.hash() as u32)
}

/// A run that the server offers, and the measuring of its levels.
pub struct ServedRun {
    pub run: &'static Run,
    pub key: String,
    pub nets: Box<dyn SharedNets>,
    /// The threads that measure its levels, beside the games.
    threads: usize,
    is_measuring: Mutex<bool>,
    /// A copy of the measured levels, in case the run cannot be written to.
    ladder: Mutex<Option<Ladder>>,
    /// The explorer, with the number of games that the run had learned from when it was made.
    explorer: Mutex<Option<(u64, Arc<Explorer>)>>,
}

impl ServedRun {
    /// The run is needed until the process ends, and so is leaked.
    fn new(run: Run, threads: usize) -> Self {
        let run: &'static Run = Box::leak(Box::new(run));
        let nets = with_rules!(run.variant(), |rules| Box::new(Roster::of(run, rules))
            as Box<dyn SharedNets>);
        let (is_measuring, ladder, explorer) = Default::default();
        Self { run, key: key_of(run), nets, threads, is_measuring, ladder, explorer }
    }

    /// Opens the run's report. A symbolic link could lead out of the run, so none is followed.
    fn open_report(&self) -> Option<Box<dyn Read>> {
        let file = fs::symlink_metadata(self.run.path().join(REPORT_FILE));
        let is_plain = self.run.is_shipped() || file.is_ok_and(|file| file.is_file());
        is_plain.then(|| self.run.open_file(REPORT_FILE).ok())?
    }

    pub fn report(&self) -> Option<Vec<u8>> {
        io::read_to_string(self.open_report()?).ok().map(String::into_bytes)
    }

    fn describe(&self, id: usize) -> Value {
        let mut card = agoge_play::card(self.run.variant());
        card["id"] = json!(id);
        card["key"] = json!(self.key);
        card["folder"] = json!(self.run.path().file_name().map(|name| name.to_string_lossy()));
        card["shipped"] = json!(self.run.is_shipped());
        card["training_games"] = json!(self.run.newest_net_number().ok());
        card["has_report"] = json!(self.open_report().is_some());
        card
    }

    pub fn explorer(&self) -> Result<Arc<Explorer>, RunError> {
        let (games, mut kept) = (self.run.games_learned()?, lock(&self.explorer));
        if let Some((_, explorer)) = kept.as_ref().filter(|(then, _)| *then == games) {
            return Ok(explorer.clone());
        }
        let explorer = with_rules!(self.run.variant(), |rules| Explorer::of(self.run, rules))?;
        Ok(kept.insert((games, Arc::new(explorer))).1.clone())
    }

    fn ladder(&self) -> Result<Ladder, RunError> {
        let (stored, kept) = (self.run.ladder()?, lock(&self.ladder).clone());
        Ok(kept.filter(|kept| kept.is_further_than(&stored)).unwrap_or(stored))
    }

    /// The levels measured so far, as JSON. It starts a thread to measure the rest, if none is
    /// running.
    pub fn levels(self: &Arc<Self>) -> Result<Value, RunError> {
        let ladder = self.ladder()?;
        let levels = ladder.to_json();
        if !ladder.is_complete() && !std::mem::replace(&mut *lock(&self.is_measuring), true) {
            let served = self.clone();
            std::thread::spawn(move || {
                // Training may remove a net meanwhile. The next request then starts afresh.
                served.measure(ladder);
                *lock(&served.is_measuring) = false;
            });
        }
        Ok(levels)
    }

    fn measure(&self, mut ladder: Ladder) {
        let job = Job { threads: self.threads, seed: 0, stop: Stop::default(), observer: &Silent };
        while !ladder.is_complete() && levels::climb(self.run, &mut ladder, &job, &|| {}).is_ok() {
            *lock(&self.ladder) = Some(ladder.clone());
        }
    }

    /// The strength of a level, or else the greatest.
    pub fn strength(&self, level: Option<usize>) -> Result<Strength, Refusal> {
        let Some(level) = level else { return self.run.greatest_strength().map_err(Refusal::bad) };
        let ladder = self.ladder().map_err(Refusal::bad)?;
        ladder.strength(level).ok_or_else(|| {
            Refusal::bad(format!("The levels measured so far are 1 to {}.", ladder.levels.len()))
        })
    }
}
