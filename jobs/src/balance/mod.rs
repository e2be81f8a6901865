//! Repairing a variant: the smallest changes that make it fair. `docs/balance.md` explains the stages.
//!
//! The rules suggest `candidates`, each a `change`. A `screen` of quick games makes a shortlist, whose
//! `trial`s are then trained on and raced. The winners are rated afresh, and become the `outcome`.

mod candidates;
mod change;
mod outcome;
mod screen;
mod trial;

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use agoge_engine::Variant;
use agoge_search::Budget;
use agoge_store::{Run, RunError, folder_name, write_atomically};
use agoge_verdict::Verdict;
use anyhow::{Context, Result};
pub use change::Topic;
pub use outcome::{Outcome, Proposal};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use trial::{Figures, Trial, keep_best};

use crate::libtorch::Device;
use crate::train::{Changes, HeldRun, hold};
use crate::{Interrupted, Job, rate, refuse, replicates, warm};

/// The file of a finished job's [`Outcome`], in its directory.
pub const OUTCOME_FILE: &str = "balance.json";
const TERMS_FILE: &str = "terms.json";
/// A figure within this much of its ideal needs no repair.
const MARGIN: f64 = 0.05;
/// A draw rate under this needs no repair.
const FEW_DRAWS: f64 = 0.1;
const MOST_PROPOSALS: usize = 5;
/// The fewest core-seconds that are worth giving to one finalist's rating, and to one trial's training.
const LEAST_FOR_A_FINALIST: f64 = 120.0;
const LEAST_FOR_A_RACER: f64 = 30.0;
const MOST_RACING_REPLICATES: usize = 8;
/// The nets of the unchanged game judge changed arrays, so half of their games begin at random odds.
const BASE_SETTINGS: &str = "odds_starts = 0.5";
const CHECKING_TIME: Duration = Duration::from_millis(100);

/// Each stage's share of the time.
mod share {
    pub const BASE: f64 = 0.18;
    pub const SCREEN: f64 = 0.15;
    pub const RACE: f64 = 0.17;
    pub const FINALS: f64 = 0.5;
    /// The part of a racer's time that goes to training. It plays for the rest.
    pub const TRAINING: f64 = 0.7;
}

/// What the author wants mended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Goal {
    #[default]
    Sides,
    Draws,
    FirstMove,
}

impl Goal {
    /// How far some figures are from the goal, as a share. The other goals must not unbalance the sides.
    fn distance(self, figures: Figures) -> f64 {
        let imbalance = (figures.white_score - 0.5).abs();
        match self {
            Self::Sides => imbalance,
            Self::Draws => figures.draw_rate + (imbalance - MARGIN).max(0.0),
            Self::FirstMove => figures.first_move.abs() + (imbalance - MARGIN).max(0.0),
        }
    }
}

fn figures(verdict: &Verdict) -> Figures {
    Figures {
        white_score: verdict.white_score.value,
        draw_rate: verdict.draw_rate.value + verdict.unfinished_rate.value,
        first_move: verdict.first_move.map_or(0.0, |estimate| estimate.value),
    }
}

/// What is to be repaired, and what may not be touched.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    /// The text of a rules file with one section.
    pub rules: String,
    pub goal: Goal,
    /// In lower case.
    pub locked_letters: String,
    pub locked_topics: Vec<Topic>,
}

impl Terms {
    /// `balance/NAME-HASH`, so that other rules, goals or locks get another directory.
    pub fn default_path(&self, variant: &Variant) -> PathBuf {
        let wishes = format!("{:?} {} {:?}", self.goal, self.locked_letters, self.locked_topics);
        Path::new("balance").join(folder_name(
            &variant.name,
            (variant.hash() >> 32) as u32 ^ crc32fast::hash(wishes.as_bytes()),
        ))
    }
}

/// Whether a directory is that of a job, finished or not.
pub fn is_at(home: &Path) -> bool {
    home.join(TERMS_FILE).is_file()
}

/// Reads what a stage has saved, if it has been finished.
pub fn saved<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        bytes => Ok(serde_json::from_slice(&bytes.map_err(RunError::io(path))?)
            .map_err(|error| RunError::damaged(path, error))?),
    }
}

struct Balancer<'a> {
    terms: &'a Terms,
    home: &'a Path,
    time: Duration,
    device: Device,
    job: &'a Job<'a>,
}

impl Balancer<'_> {
    fn check_goes_on(&self) -> Result<()> {
        if self.job.stop.was_requested() {
            return Err(Interrupted(
                "The finished stages are saved. The same command goes on from there.".to_owned(),
            )
            .into());
        }
        Ok(())
    }

    /// What a stage saved in an earlier call, or else what `work` makes, which is saved.
    fn stage<T: Serialize + DeserializeOwned>(
        &self,
        file: &str,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let path = self.home.join(file);
        if let Some(done) = saved(&path)? {
            return Ok(done);
        }
        let done = work()?;
        self.check_goes_on()?;
        write_atomically(&path, &serde_json::to_vec_pretty(&done)?)?;
        Ok(done)
    }

    /// How many of `most` can each have `least` core-seconds in a share of the time.
    fn room(&self, share: f64, least: f64, most: usize) -> usize {
        ((share * self.time.as_secs_f64() * self.job.threads as f64 / least) as usize)
            .clamp(1, most)
    }

    fn hold(&self, rules: &str, folder: &str, changes: &Changes) -> Result<HeldRun> {
        let variant = change::load(rules).context("the rules no longer load")?;
        hold(variant, &self.home.join(folder), changes, CHECKING_TIME, self.job)
    }

    /// The verdict of a run of these rules, from fresh replicates unless it has one already.
    fn rated(
        &self,
        rules: &str,
        folder: &str,
        changes: &Changes,
        time: Duration,
        seed: u64,
    ) -> Result<(HeldRun, Verdict)> {
        let (budget, job) =
            (Budget::Until(Instant::now() + time), Job { seed, ..self.job.clone() });
        let mut held = self.hold(rules, folder, changes)?;
        let verdict = match agoge_verdict::stored(&held.run)? {
            Some(verdict) => verdict,
            None => {
                replicates::plan(
                    &mut held,
                    replicates::Wanted::Afforded,
                    budget,
                    changes,
                    job.threads,
                )?;
                rate::rate(&held, budget, None, self.device, &job)
                    .or_else(|error| self.check_goes_on().and(Err(error)))?
            }
        };
        Ok((held, verdict))
    }

    /// Trains the base's replicates on a trial's rules for a while, and plays them against each other.
    fn train_on(&self, trial: &mut Trial, base: &Run, time: Duration) -> Result<()> {
        let (began, folder) = (Instant::now(), "racer");
        let _ = fs::remove_dir_all(self.home.join(folder));
        let (mut held, budget) = (
            self.hold(&trial.rules, folder, &Changes::default())?,
            Budget::Until(began + time.mul_f64(share::TRAINING)),
        );
        let count = replicates::Wanted::Exactly(warm::check(base)?.min(MOST_RACING_REPLICATES));
        replicates::plan(&mut held, count, budget, &Changes::default(), self.job.threads)?;
        warm::start(&held, base)?;
        replicates::train(&held, budget, self.device, self.job)?;
        self.check_goes_on()?;
        let mut replicates = held.run.replicates()?;
        replicates.retain(|run| run.newest_net_number().is_ok());
        let nets =
            replicates.iter().map(|run| Ok(warm::newest(run)?.net)).collect::<Result<Vec<_>>>()?;
        if !nets.is_empty() {
            // These nets know the change, so the games of those that did not are dropped.
            (trial.usual, trial.swapped) = Default::default();
            let left = time.saturating_sub(began.elapsed()).max(time / 8);
            self.job.in_pool(|| {
                trial.play(held.run.variant(), nets, self.terms.goal, left, self.job)
            })?;
        }
        Ok(fs::remove_dir_all(held.run.path())?)
    }

    fn race(&self, mut trials: Vec<Trial>, base: &Run) -> Result<Vec<Trial>> {
        let finalists = self.room(share::FINALS, LEAST_FOR_A_FINALIST, MOST_PROPOSALS);
        trials.truncate(self.room(share::RACE, LEAST_FOR_A_RACER, usize::MAX).max(finalists));
        let (deadline, count) = (Instant::now() + self.time.mul_f64(share::RACE), trials.len());
        for (nth, trial) in trials.iter_mut().enumerate().filter(|_| count > 1) {
            self.job.observer.note(&format!(
                "Racing {} of {count}: {}",
                nth + 1,
                outcome::sentence(trial)
            ));
            self.train_on(
                trial,
                base,
                deadline.saturating_duration_since(Instant::now()) / (count - nth) as u32,
            )?;
        }
        keep_best(&mut trials, self.terms.goal, finalists);
        Ok(trials)
    }

    fn repair(&self) -> Result<Outcome> {
        let (terms, job, part) = (self.terms, self.job, |share: f64| self.time.mul_f64(share));
        let odds = Changes {
            config: Some(("the settings".to_owned(), BASE_SETTINGS.to_owned())),
            design: None,
        };
        // The lock on the unchanged game's run keeps a second job out of the directory.
        let (base, verdict) =
            self.rated(&terms.rules, "unchanged", &odds, part(share::BASE), job.seed)?;
        if let Some(outcome) = Outcome::if_nothing_is_wrong(terms.goal, &verdict) {
            return Ok(outcome);
        }
        let screen = || {
            job.in_pool(|| screen::shortlist(terms, &base.run, &verdict, part(share::SCREEN), job))
        };
        let shortlist = self.stage("shortlist.json", screen)?;
        let finalists = self.stage("finalists.json", || self.race(shortlist, &base.run))?;
        let mut rated = Vec::new();
        for (number, trial) in (1..).zip(&finalists) {
            job.observer.note(&format!(
                "Rating {number} of {} afresh: {}",
                finalists.len(),
                outcome::sentence(trial)
            ));
            let (folder, time) =
                (format!("finalist-{number}"), part(share::FINALS) / finalists.len() as u32);
            let (held, own) = self.rated(
                &trial.rules,
                &folder,
                &Changes::default(),
                time,
                job.seed.wrapping_add(number),
            )?;
            rated.push((trial, held.run.path().to_owned(), own));
        }
        let outcome = Outcome::new(terms.goal, &verdict, rated);
        for (number, proposal) in (1..).zip(&outcome.proposals) {
            write_atomically(&self.home.join(format!("{number}.ini")), proposal.rules.as_bytes())?;
        }
        Ok(outcome)
    }
}

/// Looks for repairs within about `time`, and keeps its work in the directory `home`. Called again, it
/// goes on from the last stage that was finished.
pub fn balance(
    terms: &Terms,
    home: &Path,
    time: Duration,
    device: Device,
    job: &Job,
) -> Result<Outcome> {
    crate::libtorch::require()?;
    let variant = change::load(&terms.rules).context("the rules do not load")?;
    let findings = agoge_engine::with_rules!(variant, |rules| crate::check::examine_within(
        rules,
        CHECKING_TIME
    ));
    if let Some(cause) = findings.unplayable {
        refuse!("{}: {cause}", variant.name);
    } else if variant.definition().game_type().has_secret_set_up {
        refuse!(
            "`balance` changes the array and the moves of an open position, and `{}` has a secret set-up",
            variant.name
        );
    } else if let Some(stray) =
        terms.locked_letters.chars().find(|&letter| variant.definition().slot_of(letter).is_none())
    {
        refuse!("--lock {stray}: no piece of `{}` has that letter", variant.name);
    }
    let (file, place) = (TERMS_FILE, home.display());
    let is_alike = |old: &Terms| {
        Terms { rules: terms.rules.clone(), ..old.clone() } == *terms
            && change::load(&old.rules).is_some_and(|old| old.hash() == variant.hash())
    };
    match saved::<Terms>(&home.join(file))? {
        Some(old) if !is_alike(&old) => refuse!(
            "{place} holds the repair of other rules, or with another goal or other locks: choose another --out"
        ),
        None if fs::read_dir(home).is_ok_and(|mut entries| entries.next().is_some()) => {
            refuse!("{place} is in use for something else: choose another --out")
        }
        _ => {}
    }
    if let Err(error) = fs::create_dir_all(home) {
        refuse!("cannot create {place}: {error}");
    }
    if !variant.definition().other_start_fens.is_empty() {
        job.observer.note("With otherStartFens the arrays are left alone: only moves, promotion and endings are changed.");
    }
    let balancer = Balancer { terms, home, time, device, job };
    balancer.stage(file, || Ok(terms.clone()))?;
    balancer.stage(OUTCOME_FILE, || balancer.repair())
}
