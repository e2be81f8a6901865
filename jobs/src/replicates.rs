//! Training several players from different seeds, so that a verdict can tell the rules' effect from
//! the seed's.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;
use std::time::Instant;

use agoge_engine::random::seeded;
use agoge_engine::{GameType, Outcome, Variant, with_rules};
use agoge_search::Budget;
pub use agoge_store::MAX_REPLICATES;
use agoge_store::{Run, RunLock};
use anyhow::Result;
use rand::RngExt;

use crate::check::examine;
use crate::job::core_seconds_until;
use crate::libtorch::Device;
use crate::train::{Changes, HeldRun};
use crate::{Job, Observer, refuse};

/// With fewer, Student's t makes the intervals too wide to be of use. With more, each learns too little.
const FEWEST_USEFUL: f64 = 4.0;
const MOST_USEFUL: f64 = 12.0;
/// Where the sides learn apart, a large budget buys a replicate for each so many core-seconds.
const CORE_SECONDS_EACH: f64 = 75.0;
/// A smaller budget, in core-seconds, trains one player.
const LEAST_CORE_SECONDS: f64 = 60.0;
/// What a budget of games is taken to be worth: about the pace of young self-play in chess.
const GAMES_PER_CORE_SECOND: f64 = 100.0;
/// The mean plies of random games from which a game counts as long.
const LONG_GAME: usize = 100;

/// The replicates that a budget affords. Where both sides share a net's rows, a seed's luck mostly cancels
/// out, so their number grows slowly and most of a longer run goes to making each one stronger. Where
/// the sides `learn_apart`, the seed is most of the error, and only more replicates shrink it.
fn afforded(budget: Budget, threads: usize, game_type: GameType, learn_apart: bool) -> usize {
    let (core_seconds, cost) = match budget {
        Budget::Games(games) => (games as f64 / GAMES_PER_CORE_SECOND, 1),
        Budget::Until(deadline) => {
            (core_seconds_until(deadline, threads), game_type.simulations(1))
        }
    };
    if core_seconds < LEAST_CORE_SECONDS {
        return 1;
    }
    let worth = core_seconds / f64::from(cost);
    let usual = (1.4 * worth.powf(0.25)).clamp(FEWEST_USEFUL, MOST_USEFUL);
    let wanted = if learn_apart {
        (0.235 * worth.powf(0.6)).max(worth / CORE_SECONDS_EACH).max(usual)
    } else {
        usual
    };
    // A multiple of the threads leaves none idle. A budget of games must not depend on them.
    let is_shared_out = threads as f64 <= wanted && threads <= MAX_REPLICATES;
    let step = if budget.deadline().is_some() && is_shared_out { threads } else { 1 };
    let rounds = ((wanted / step as f64).round() as usize).min(MAX_REPLICATES / step);
    (rounds * step).max(FEWEST_USEFUL as usize)
}

/// How many replicates a new run is to have.
#[derive(Clone, Copy)]
pub enum Wanted {
    /// What the budget affords.
    Afforded,
    /// That, but no more than this.
    AtMost(usize),
    Exactly(usize),
}

/// Gives a new run its replicates. A run that has begun keeps the number that it has.
pub fn plan(
    held: &mut HeldRun,
    wanted: Wanted,
    budget: Budget,
    changes: &Changes,
    threads: usize,
) -> Result<()> {
    let (run, count) = (&held.run, held.run.replicate_count());
    if count > 1 || run.has_begun()? {
        if matches!(wanted, Wanted::Exactly(wanted) if wanted != count) {
            refuse!(
                "{} was begun with --replicates {count}: give another number a run of its own, with --out",
                run.path().display()
            );
        }
        return Ok(());
    }
    let game_type = run.variant().definition().game_type();
    let learn_apart = with_rules!(run.variant(), |rules| rules.symmetry().is_none());
    // A game that starts from thinned arrays, or has a set-up, is large, and each replicate needs all that it can get.
    let is_large = held.settings.thinned_starts > 0.0 || game_type.has_secret_set_up;
    let usual = match afforded(budget, threads, game_type, learn_apart) {
        // A residual net learns too slowly to be trained several times over unless that is asked for.
        _ if held.settings.resnet().is_some() => 1,
        count if is_large => count.min(FEWEST_USEFUL as usize),
        count => count,
    };
    let count = match wanted {
        Wanted::Afforded => usual,
        Wanted::AtMost(most) => usual.min(most),
        Wanted::Exactly(count) => count,
    };
    // Where the sides are alike there is no bias to shrink, and wide play only leaves the opening unlearned.
    let sides_differ = !with_rules!(run.variant(), |rules| rules.start_is_symmetric());
    let plays_wide = sides_differ && game_type.perfect_information && !is_large;
    if count > 1 && plays_wide && is_long(run.variant()) {
        held.settings = changes.apply(run.settings()?.for_replicates()?)?;
    }
    run.write_settings(&held.settings)?;
    Ok(run.create_replicates(count)?)
}

/// In a short game the replicates' random opening would take up the plies that decide it.
fn is_long(variant: &Variant) -> bool {
    let sample = with_rules!(variant, |rules| examine(rules).sample);
    sample.plies >= LONG_GAME * sample.games as usize
}

/// Each replicate's share of `more` work, which brings those that are behind level with the others.
fn shares(done: &[f64], more: f64) -> Vec<f64> {
    let mut rising = done.to_vec();
    rising.sort_by(f64::total_cmp);
    let level_of = |count: usize| (rising[..count].iter().sum::<f64>() + more) / count as f64;
    let level = (1..=done.len()).map(level_of).fold(f64::MAX, f64::min);
    done.iter().map(|done| (level - done).max(0.0)).collect()
}

/// One replicate's turn at training.
struct Turn<'a> {
    run: &'a Run,
    number: u64,
    /// Its share of the budget, in games or in core-seconds.
    share: f64,
}

/// Trains all of a run's replicates within the budget, as many at once as there are threads.
pub(crate) fn train(held: &HeldRun, budget: Budget, device: Device, job: &Job) -> Result<()> {
    let replicates = held.run.replicates()?;
    let done = replicates.iter().map(Run::experience).collect::<Result<Vec<_>, _>>()?;
    let shares = match budget {
        Budget::Games(games) => {
            let shares = shares(
                &done.iter().map(|done| done.games as f64).collect::<Vec<_>>(),
                games as f64,
            );
            // Rounding the running total keeps the sum exact.
            let total_before = |nth: usize| shares[..nth].iter().sum::<f64>().round();
            (0..shares.len()).map(|nth| total_before(nth + 1) - total_before(nth)).collect()
        }
        Budget::Until(deadline) => shares(
            &done.iter().map(|done| done.core_seconds).collect::<Vec<_>>(),
            core_seconds_until(deadline, job.threads),
        ),
    };
    // A residual net's batches need all the threads.
    let at_once =
        if held.settings.resnet().is_some() { 1 } else { job.threads.min(replicates.len()) };
    let mut lanes: Vec<Vec<Turn>> = (0..at_once).map(|_| Vec::new()).collect();
    for ((number, run), share) in
        (1..).zip(&replicates).zip(shares).filter(|&(_, share)| share > 0.0)
    {
        let load = |lane: &Vec<Turn>| lane.iter().map(|turn| turn.share).sum::<f64>();
        let least_loaded = lanes.iter_mut().min_by(|a, b| load(a).total_cmp(&load(b)));
        least_loaded.expect("there is a thread").push(Turn { run, number, share });
    }

    let (_stage, games, stop) =
        (job.stage("Training replicates", Some(budget)), AtomicU64::new(0), job.stop.branch());
    let run_lane = |lane: &[Turn], threads: usize| -> Result<()> {
        for (nth, turn) in lane.iter().enumerate().take_while(|_| !stop.was_requested()) {
            let budget = budget.deadline().map_or(Budget::Games(turn.share as u64), |deadline| {
                let (now, left) =
                    (Instant::now(), lane[nth..].iter().map(|turn| turn.share).sum::<f64>());
                Budget::Until(
                    now + deadline.saturating_duration_since(now).mul_f64(turn.share / left),
                )
            });
            let observer = &SharedStage {
                outer: job.observer,
                all_games: &games,
                own_games: AtomicU64::new(0),
            };
            let job = Job {
                threads,
                seed: seeded(job.seed, turn.number).random(),
                stop: stop.clone(),
                observer,
            };
            train_one(held, turn.run, budget, device, &job).inspect_err(|_| stop.request())?;
        }
        Ok(())
    };
    thread::scope(|scope| {
        // The threads that are left over are shared out among the first lanes.
        let threads = |nth: usize| (job.threads + at_once - 1 - nth) / at_once;
        let lanes: Vec<_> = lanes
            .iter()
            .enumerate()
            .map(|(nth, lane)| scope.spawn(move || run_lane(lane, threads(nth))))
            .collect();
        lanes.into_iter().try_for_each(|lane| {
            lane.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })
}

fn train_one(
    held: &HeldRun,
    replicate: &Run,
    budget: Budget,
    device: Device,
    job: &Job,
) -> Result<()> {
    let own_lock: Option<RunLock> =
        (replicate.path() != held.run.path()).then(|| replicate.lock()).transpose()?;
    let plan = device.plan(&held.settings, budget, job);
    device.train(replicate, own_lock.as_ref().unwrap_or(&held.lock), &plan, job).map(drop)
}

/// Adds one replicate's progress to the stage that they all share.
struct SharedStage<'a> {
    outer: &'a dyn Observer,
    all_games: &'a AtomicU64,
    own_games: AtomicU64,
}

impl Observer for SharedStage<'_> {
    fn advance(&self, games: u64, _: &dyn Fn(f64) -> String) {
        let more = games - self.own_games.swap(games, Relaxed);
        self.outer.advance(more + self.all_games.fetch_add(more, Relaxed), &|_| String::new());
    }

    fn outcome(&self, outcome: Outcome) {
        self.outer.outcome(outcome);
    }

    fn warn(&self, text: &str) {
        self.outer.warn(text);
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use agoge_engine::language::built_in;

    use super::*;

    #[test]
    fn unequal_armies_get_more_replicates_and_never_more_than_a_run_can_have() {
        let game_type = built_in("chess").unwrap().definition().game_type();
        let count = |minutes: u64, threads, learn_apart| {
            let budget = Budget::Until(Instant::now() + Duration::from_secs(60 * minutes));
            afforded(budget, threads, game_type, learn_apart)
        };
        assert_eq!([3, 10, 60].map(|minutes| count(minutes, 2, false)), [6, 8, 12]);
        assert_eq!([3, 10, 60, 600].map(|minutes| count(minutes, 2, true)), [8, 16, 96, 96]);
        assert_eq!([10, 64, 128].map(|threads| count(600, threads, true)), [90, 64, 96]);
    }
}
