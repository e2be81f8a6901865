//! The training loop. Every thread plays games; one of them also trains, whenever the new games
//! call for it, so that no core waits. When it falls behind, others stop playing to help it.

use std::time::{Duration, Instant};

use agoge_engine::{Bitboard, Rules, with_rules};
use agoge_selfplay::remote_worker::{MAX_SHARD_GAMES, SHARD_INTERVAL};
use agoge_selfplay::{Games, Plan, SelfPlayPool};
use agoge_store::record::GameRecord;
use agoge_store::settings::Settings;
use agoge_store::{Arrival, Experience, Run, RunError, RunLock};

use crate::archive::Archive;
use crate::learner::Learner;
use crate::{Device, Observer, Progress, TrainError};

/// The longest time between checkpoints, and so the most training that `kill -9` can cost.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(30);
/// The first interval between checkpoints and between shards. Both grow, so that even a short run
/// has a history.
const FIRST_INTERVAL: Duration = Duration::from_secs(1);
/// The shortest time between looks for remote workers' shards.
const INBOX_INTERVAL: Duration = Duration::from_millis(250);
const MAX_STEPS_BETWEEN_NETS: u64 = 128;

/// Trains until the budget is spent or a stop is requested, saves, and reports where it got.
pub fn train(
    run: &Run,
    _lock: &RunLock,
    plan: &Plan,
    device: Device,
    observer: &mut dyn Observer,
) -> Result<Progress, TrainError> {
    with_rules!(run.variant(), |rules| train_under(run, rules, plan, device, observer))
}

fn train_under<B: Bitboard>(
    run: &Run,
    rules: &Rules<B>,
    plan: &Plan,
    device: Device,
    observer: &mut dyn Observer,
) -> Result<Progress, TrainError> {
    let mut learner = Learner::new(rules, plan.settings, device, plan.seed, plan.threads);
    let archive = Archive::resume(run, rules, plan.settings, &mut learner, plan.stop, observer)?;
    let before = archive.experience;
    // Games are numbered through the whole run, so that resuming with a seed repeats none.
    let pool = SelfPlayPool::new(rules, plan, before.games, learner.player()?)
        .expect(FITS)
        .for_run(run)?;
    let mut trainer = Trainer {
        run,
        rules,
        settings: plan.settings,
        learner,
        archive,
        before,
        began: Instant::now(),
        core_time_before: pool.core_time(),
        busy: Duration::ZERO,
        helping: Duration::ZERO,
        remote_core_seconds: 0.0,
        is_bottleneck: false,
    };
    let worked = pool.work(|games| trainer.work(&pool, games, observer));
    if let Err(error) = worked.unwrap_or_else(|death| Err(death.into())) {
        // The games are sound even if the weights are not.
        let _ = trainer.archive.save_games();
        return Err(error);
    }
    let progress = trainer.progress(&pool);
    trainer.archive.save_all(&trainer.learner)?;
    Ok(progress)
}

const FITS: &str = "the learner's net is made for these rules";

struct Trainer<'a, B: Bitboard> {
    run: &'a Run,
    rules: &'a Rules<B>,
    settings: &'a Settings,
    learner: Learner<'a, B>,
    archive: Archive<'a>,
    before: Experience,
    began: Instant,
    core_time_before: Duration,
    /// The time spent on steps and on taking games in.
    busy: Duration,
    /// The time that other threads have given to steps.
    helping: Duration,
    /// The core-seconds that remote workers spent on the shards taken in so far.
    remote_core_seconds: f64,
    is_bottleneck: bool,
}

impl<B: Bitboard> Trainer<'_, B> {
    fn work(
        &mut self,
        pool: &SelfPlayPool<B>,
        games: &mut Games<B>,
        observer: &mut dyn Observer,
    ) -> Result<(), TrainError> {
        let (mut shard_due, mut checkpoint_due, mut inbox_due) =
            (FIRST_INTERVAL, FIRST_INTERVAL, Duration::ZERO);
        let mut published = self.learner.optimiser.steps;
        loop {
            games.finished().try_for_each(|record| self.take_in(record, observer))?;
            self.report(pool, observer);
            let elapsed = self.began.elapsed();
            if elapsed >= inbox_due && !games.are_over() {
                self.empty_the_inbox(pool, observer)?;
                // However many workers there are, half of the time is left for training.
                let now = self.began.elapsed();
                inbox_due = now + (now - elapsed).max(INBOX_INTERVAL);
            }
            // A net is named by its count of games and never replaced, so the final net must not be
            // saved before the last game's steps are made.
            if elapsed >= checkpoint_due && !pool.is_stopping() && !pool.is_spent() {
                self.archive.save_all(&self.learner)?;
                checkpoint_due =
                    self.began.elapsed() + (elapsed / 8).clamp(FIRST_INTERVAL, CHECKPOINT_INTERVAL);
            } else if elapsed >= shard_due || self.archive.unsaved_games() >= MAX_SHARD_GAMES {
                self.archive.save_games()?;
                shard_due = elapsed + elapsed.min(SHARD_INTERVAL);
            }
            if self.learner.owes_a_step() && !pool.is_stopping() {
                let (began, helpers) = (Instant::now(), self.learner.muster() - 1);
                pool.rest(helpers);
                self.learner.step()?;
                self.helping += began.elapsed() * helpers as u32;
                let steps = self.learner.optimiser.steps;
                if steps - published >= (steps / 16).clamp(8, MAX_STEPS_BETWEEN_NETS) {
                    pool.publish(self.learner.player()?).expect(FITS);
                    published = steps;
                }
                self.busy += began.elapsed();
            } else if games.are_over() {
                return Ok(());
            } else {
                pool.rest(0);
                if let Some(record) = games.one_more() {
                    self.take_in(record, observer)?;
                }
            }
        }
    }

    fn take_in(&mut self, record: GameRecord, observer: &mut dyn Observer) -> Result<(), RunError> {
        let began = Instant::now();
        let mut game = record.opening(self.rules).map_err(RunError::Refused)?;
        if !self.rules.is_thinned(game.start()) && !record.is_branch(self.rules, self.settings) {
            observer.outcome(record.outcome());
        }
        record.moves().for_each(|mv| game.play(mv));
        let positions = self.archive.experience.positions + record.positions();
        self.learner.add(&record, &game, positions).map_err(RunError::Refused)?;
        self.archive.add(record);
        self.busy += began.elapsed();
        Ok(())
    }

    /// Takes in the shards now in the inbox. It gives up after `SHARD_INTERVAL`, so that a long
    /// queue does not delay saving.
    fn empty_the_inbox(
        &mut self,
        pool: &SelfPlayPool<B>,
        observer: &mut dyn Observer,
    ) -> Result<(), RunError> {
        let (inbox, began) = (self.run.inbox(), Instant::now());
        let has_time = |_: &Arrival| !pool.is_stopping() && began.elapsed() < SHARD_INTERVAL;
        for arrival in inbox.arrivals().into_iter().take_while(has_time) {
            match self.adopt(arrival) {
                Err(error @ RunError::Damaged { .. }) => {
                    observer.warn(&format!(
                        "{error}; set aside as {}",
                        inbox.set_aside(arrival)?.display()
                    ));
                }
                games => pool.count_as_played(games?),
            }
        }
        self.busy += began.elapsed();
        Ok(())
    }

    /// Takes in one shard from the inbox, and gives its number of games.
    fn adopt(&mut self, arrival: Arrival) -> Result<u64, RunError> {
        let inbox = self.run.inbox();
        let (records, mut positions) = (inbox.read(arrival)?, self.archive.experience.positions);
        let damaged = |cause| RunError::damaged(&inbox.path(arrival), cause);
        // A shard is learned from whole or not at all.
        let games: Result<Vec<_>, _> =
            records.iter().map(|record| record.replay(self.rules)).collect();
        for (record, game) in records.iter().zip(games.map_err(damaged)?) {
            positions += record.positions();
            self.learner.add(record, &game, positions).map_err(damaged)?;
        }
        self.archive.adopt(arrival, &records)?;
        self.remote_core_seconds += arrival.core_milliseconds as f64 / 1e3;
        Ok(records.len() as u64)
    }

    fn report(&mut self, pool: &SelfPlayPool<B>, observer: &mut dyn Observer) {
        let progress = self.progress(pool);
        observer.progress(&progress);
        // A queue that grew while no trainer ran says nothing of this one's pace.
        let is_settled = self.began.elapsed() > 3 * SHARD_INTERVAL && progress.share_busy > 0.9;
        if is_settled
            && progress.is_bottleneck()
            && !std::mem::replace(&mut self.is_bottleneck, true)
            && self.run.inbox().has_had_workers()
        {
            observer.warn(&format!(
                "the trainer is the bottleneck: it has time for {:.0}% of the steps that the games call for. \
                 Use fewer workers, or more `simulations` for each move",
                100.0 * progress.share_trained
            ));
        }
    }

    fn progress(&mut self, pool: &SelfPlayPool<B>) -> Progress {
        let elapsed = self.began.elapsed();
        let spent = (pool.core_time() - self.core_time_before + self.helping).as_secs_f64()
            + self.remote_core_seconds;
        self.archive.experience.core_seconds = self.before.core_seconds + spent;
        self.archive.experience.steps = self.learner.optimiser.steps;
        let steps = (self.learner.optimiser.steps - self.before.steps + 1) as f64;
        Progress {
            before: self.before,
            now: self.archive.experience,
            simulations: pool.simulations(),
            share_trained: steps / (steps + self.learner.steps_skipped),
            share_busy: self.busy.div_duration_f64(elapsed),
            value_loss: self.learner.losses.value,
            policy_loss: self.learner.losses.policy,
        }
    }
}
