//! A run as the browser sees it: its rules, its report and its levels.

use std::fs;
use std::io::{self, Read};
use std::sync::{Arc, Mutex};

use agoge_engine::with_rules;
use agoge_selfplay::Stop;
use agoge_selfplay::net::Encoder;
use agoge_selfplay::run::{Run, RunError};
use agoge_verdict::levels::{Ladder, Strength};
use agoge_verdict::{REPORT_FILE, check};
use serde_json::{Value, json};

use super::picture::Frame;
use super::{Refusal, figures, lock, table};

pub struct Shelved {
    pub run: Run,
    is_measuring: Mutex<bool>,
    /// Kept here too, in case the run cannot be written to.
    ladder: Mutex<Option<Ladder>>,
}

impl Shelved {
    pub fn new(run: Run) -> Self {
        Self { run, is_measuring: Mutex::default(), ladder: Mutex::default() }
    }

    /// A link could lead out of the run, so none is followed.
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
            let description = check::describe(rules);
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
                "fog": rules.has_fog(),
                "pockets": rules.definition().piece_drops,
                "start": Frame::of(rules, rules.start()),
                "seats": table::seats(variant),
                "figures": figures::all(rules),
                "pieces": description.pieces,
                "rules": sentences.into_iter().flatten().collect::<Vec<_>>(),
            })
        })
    }

    fn ladder(&self) -> Result<Ladder, RunError> {
        let (stored, kept) = (Ladder::open(&self.run)?, lock(&self.ladder).clone());
        Ok(kept.filter(|kept| kept.is_further_than(&stored)).unwrap_or(stored))
    }

    /// The levels so far. The others are measured meanwhile.
    pub fn levels(self: &Arc<Self>) -> Result<Value, RunError> {
        let ladder = self.ladder()?;
        let levels = ladder.to_json();
        if !ladder.is_complete() && !std::mem::replace(&mut *lock(&self.is_measuring), true) {
            let shelved = self.clone();
            std::thread::spawn(move || {
                // Training may remove a net meanwhile. The next request then starts afresh.
                let _ = shelved.measure(ladder);
                *lock(&shelved.is_measuring) = false;
            });
        }
        Ok(levels)
    }

    fn measure(&self, mut ladder: Ladder) -> Result<(), RunError> {
        with_rules!(self.run.variant(), |rules| {
            let encoder = Encoder::new(rules);
            while !ladder.is_complete() {
                ladder.climb(&self.run, &encoder, &Stop::default(), &|| {})?;
                *lock(&self.ladder) = Some(ladder.clone());
            }
        });
        Ok(())
    }

    /// Of a level, or else the greatest.
    pub fn strength(&self, level: Option<usize>) -> Result<Strength, Refusal> {
        let Some(level) = level else { return Strength::greatest(&self.run).map_err(Refusal::bad) };
        let ladder = self.ladder().map_err(Refusal::bad)?;
        ladder.strength(level).ok_or_else(|| {
            Refusal::bad(format!("The levels measured so far are 1 to {}.", ladder.levels.len()))
        })
    }
}
