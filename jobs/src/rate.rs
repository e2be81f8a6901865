//! From rules to a verdict: training, and then measuring.

use std::time::Instant;

use agoge_engine::Outcome;
use agoge_search::Budget;
use agoge_verdict::{Verdict, text};
use anyhow::Result;

use crate::libtorch::Device;
use crate::train::{HeldRun, train};
use crate::{Interrupted, Job, Observer, exploiter, refuse, replicates, report};

/// The share of the time, less any exploiter's, that goes to training. The rest goes to measuring.
pub const TRAINING_SHARE: f64 = 0.7;

/// The budget for measuring after this many games of training.
pub fn measured_games(games: u64) -> Budget {
    Budget::Games((games / 20).clamp(40, 5000))
}

/// The share of the time that goes to the replicates. In the rest of the training's share, the run's
/// own player learns from all their games.
const REPLICATES_SHARE: f64 = 0.6;

/// Trains a run, with any replicates and exploiter, and measures it. A budget of time covers all of
/// that, and a budget of games is that of the run's own training. The `simulations` are as for [`report::report`].
pub fn rate(
    held: &HeldRun,
    budget: Budget,
    simulations: Option<u32>,
    device: Device,
    job: &Job,
) -> Result<Verdict> {
    if held.run.opponent()?.is_some() {
        refuse!(
            "{} is an exploiter, whose play says nothing of the game: `agoge match` gives its score",
            held.run.path().display()
        );
    }
    let began = Instant::now();
    let first = |share: f64| {
        let until =
            |deadline: Instant| began + deadline.saturating_duration_since(began).mul_f64(share);
        budget.deadline().map(until).map_or(budget, Budget::Until)
    };
    let game_type = held.run.variant().definition().game_type();
    let exploiting = exploiter::share(game_type, budget, job.threads);
    let rest = 1.0 - exploiting.unwrap_or(0.0);
    let [apart, training] = [REPLICATES_SHARE, TRAINING_SHARE].map(|share| first(share * rest));
    let summary = match held.run.replicate_count() {
        1 => train(held, training, device, job)?,
        _ => train_with_replicates(held, [apart, training], device, job)?,
    };
    job.observer.note(&summary);
    if let Some(share) = exploiting {
        let budget = match first(TRAINING_SHARE * rest + share) {
            Budget::Games(games) => Budget::Games((games as f64 * share) as u64),
            deadline @ Budget::Until(_) => deadline,
        };
        let _stage = job.stage("Training an exploiter", Some(budget));
        let quiet = Job { observer: &WithinStage(job.observer), ..job.clone() };
        exploiter::train_against(held, budget, device, &quiet)?;
    }
    let measuring = if let Budget::Games(games) = budget { measured_games(games) } else { budget };
    report::report(&held.run, &held.lock, measuring, simulations, device, job)
}

/// Trains the replicates, and then the run's own player on their games. Says in a line what was done.
fn train_with_replicates(
    held: &HeldRun,
    [apart, together]: [Budget; 2],
    device: Device,
    job: &Job,
) -> Result<String> {
    let (run, before) = (&held.run, held.run.games_learned()?);
    let (count, name, path) = (run.replicate_count(), &run.variant().name, run.path().display());
    let verb = if before == 0 { "Learning" } else { "Resuming" };
    job.observer
        .note(&format!("{verb} {name} {count} times over in {path} (threads: {})", job.threads));
    replicates::train(held, apart, device, job)?;
    if job.stop.was_requested() {
        return Err(Interrupted(
            "The replicates are saved. The same command goes on from there.".to_owned(),
        )
        .into());
    }

    run.pool_replicates()?;
    let _stage = job.stage(
        if run.variant().definition().game_type().learns_on_policy {
            "Training the first replicate on"
        } else {
            "Pooling the replicates' games"
        },
        None,
    );
    let quiet = Job { observer: &WithinStage(job.observer), ..job.clone() };
    // A budget of games has been spent on the replicates, so the run only learns from theirs.
    train(held, together.deadline().map_or(Budget::Games(0), Budget::Until), device, &quiet)?;
    while together.deadline().is_none() && !run.inbox().arrivals().is_empty() {
        train(held, Budget::Games(0), device, &quiet)?;
    }
    let all = run.games_learned()?;
    if !run.inbox().arrivals().is_empty() {
        return Ok(format!(
            "{path} has learned from {} training games. The rest wait for its next training.",
            text::count(all)
        ));
    }
    Ok(format!(
        "Played {} training games; {path} now has {}.",
        text::count(all - before),
        text::count(all)
    ))
}

/// Passes on a part's progress and warnings, within a stage that the caller has begun.
struct WithinStage<'a>(&'a dyn Observer);

impl Observer for WithinStage<'_> {
    fn advance(&self, games: u64, detail: &dyn Fn(f64) -> String) {
        self.0.advance(games, detail);
    }

    fn outcome(&self, outcome: Outcome) {
        self.0.outcome(outcome);
    }

    fn warn(&self, text: &str) {
        self.0.warn(text);
    }
}
