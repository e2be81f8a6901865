//! A run as the browser sees it: its rules, its report and its levels.

use std::fs;
use std::io::{self, Read};
use std::sync::{Arc, Mutex};

use agoge_arena::levels::{Ladder, Strength};
use agoge_engine::describe::describe;
use agoge_engine::picture::Frame;
use agoge_engine::with_rules;
use agoge_jobs::{Job, Silent, levels};
use agoge_search::Stop;
use agoge_store::{Roster, Run, RunError};
use agoge_verdict::REPORT_FILE;
use serde_json::{Value, json};

use super::host::SharedNets;
use super::refusal::Refusal;
use super::sync::lock;
use super::{figures, messages};

/// A run that the server offers, and the measuring of its levels.
pub struct ServedRun {
    pub run: &'static Run,
    pub nets: Box<dyn SharedNets>,
    /// The threads that measure its levels, beside the games.
    threads: usize,
    is_measuring: Mutex<bool>,
    /// A copy of the measured levels, in case the run cannot be written to.
    ladder: Mutex<Option<Ladder>>,
}

impl ServedRun {
    /// The run is needed until the process ends, and so is leaked.
    pub fn new(run: Run, threads: usize) -> Self {
        let run: &'static Run = Box::leak(Box::new(run));
        let nets = with_rules!(run.variant(), |rules| Box::new(Roster::of(run, rules))
            as Box<dyn SharedNets>);
        Self { run, nets, threads, is_measuring: Mutex::default(), ladder: Mutex::default() }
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

    pub fn describe(&self, id: usize) -> Value {
        let variant = self.run.variant();
        with_rules!(variant, |rules| {
            let description = describe(rules);
            let sentences = [&description.special_rules, &description.wins, &description.draws];
            json!({
                "id": id,
                "name": variant.name,
                "folder": self.run.path().file_name().map(|name| name.to_string_lossy()),
                "shipped": self.run.is_shipped(),
                "training_games": self.run.newest_net_number().ok(),
                "has_report": self.open_report().is_some(),
                "files": description.files,
                "ranks": description.ranks,
                "fog": !rules.game_type().perfect_information,
                "introduction": description.introduction,
            "pockets": rules.definition().uses_hands(),
                "start": Frame::of(rules, rules.start()),
                "seats": messages::seats(variant),
                "figures": figures::all(rules),
                "pieces": description.pieces,
                "rules": sentences.into_iter().flatten().collect::<Vec<_>>(),
            })
        })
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
