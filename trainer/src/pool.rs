//! One stretch of training. Every thread plays games; one of them also trains, whenever the new
//! games call for it, so that no core waits.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, PoisonError, RwLock};
use std::thread;
use std::time::{Duration, Instant};

use agoge_engine::{Bitboard, Rules};
use agoge_selfplay::net::{Encoder, Net};
use agoge_selfplay::record::GameRecord;
use agoge_selfplay::run::{Experience, Run, RunError, RunLock};
use agoge_selfplay::settings::Settings;
use agoge_selfplay::worker::Worker;
use agoge_selfplay::{Budget, Stop, seeded};
use crossbeam::channel::{self, Receiver};

use crate::TrainError;
use crate::archive::Archive;
use crate::learner::Learner;

/// The most play that `kill -9` can cost, and the most training.
const SHARD_INTERVAL: Duration = Duration::from_secs(10);
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(30);
/// Both intervals start at this and grow, so that even a short run has a history.
const FIRST_INTERVAL: Duration = Duration::from_secs(1);
/// Bounds the memory of unsaved games when they are very quick.
const MAX_SHARD_GAMES: usize = 20_000;
const MAX_STEPS_BETWEEN_NETS: u64 = 128;
const GAMES_IN_TRANSIT: usize = 1024;

pub struct Plan<'a> {
    pub settings: &'a Settings,
    pub budget: Budget,
    pub threads: usize,
    pub seed: u64,
    pub stop: &'a Stop,
}

#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub before: Experience,
    pub now: Experience,
    /// In this stretch.
    pub simulations: u64,
    pub value_loss: f32,
    pub policy_loss: f32,
}

pub trait Observer {
    /// Called very often.
    fn progress(&mut self, progress: &Progress);
    fn warn(&mut self, warning: &str);
}

/// What the threads share.
struct Pool<'a, B: Bitboard> {
    encoder: &'a Encoder<'a, B>,
    plan: &'a Plan<'a>,
    stop: Stop,
    /// The net that plays, and its simulations for each move.
    player: RwLock<(Arc<Net>, u32)>,
    /// Games are numbered through the whole run, so that resuming with a seed repeats none.
    next_game: AtomicU64,
    last_game: u64,
    simulations: AtomicU64,
}

impl<B: Bitboard> Pool<'_, B> {
    /// Gives `None` once the budget is spent.
    fn play(&self, worker: &mut Worker<B>) -> Option<GameRecord> {
        let number = self.next_game.fetch_add(1, Ordering::Relaxed);
        if number >= self.last_game {
            return None;
        }
        let (net, simulations) = self.player.read().unwrap_or_else(PoisonError::into_inner).clone();
        let before = worker.simulations();
        let record =
            worker.play(&net, simulations, &mut seeded(!self.plan.seed, number), &self.stop);
        self.simulations.fetch_add(worker.simulations() - before, Ordering::Relaxed);
        record
    }

    fn worker(&self) -> Worker<'_, B> {
        Worker::new(self.encoder, self.plan.settings)
    }
}

/// Trains until the budget is spent or a stop is requested, saves, and reports where it got.
pub fn train<B: Bitboard>(
    run: &Run,
    _lock: &RunLock,
    rules: &Rules<B>,
    plan: &Plan,
    observer: &mut impl Observer,
) -> Result<Progress, TrainError> {
    let encoder = Encoder::new(rules);
    let mut learner = Learner::new(&encoder, plan.settings, plan.seed);
    let archive = Archive::resume(run, rules, plan.settings, &mut learner, observer)?;
    let before = archive.experience;
    let (deadline, last_game) = match plan.budget {
        Budget::Until(deadline) => (Some(deadline), u64::MAX / 2),
        Budget::Games(games) => (None, before.games + games),
    };
    let pool = Pool {
        encoder: &encoder,
        plan,
        stop: plan.stop.at(deadline),
        player: RwLock::new(learner.player()?),
        next_game: AtomicU64::new(before.games),
        last_game,
        simulations: AtomicU64::new(0),
    };
    let mut trainer = Trainer { pool: &pool, learner, archive, before, began: Instant::now() };
    let (sender, receiver) = channel::bounded(GAMES_IN_TRANSIT);
    let outcome = thread::scope(|scope| {
        for _ in 1..plan.threads {
            let (sender, pool) = (sender.clone(), &pool);
            scope.spawn(move || {
                let mut worker = pool.worker();
                while pool.play(&mut worker).is_some_and(|record| sender.send(record).is_ok()) {}
            });
        }
        drop(sender);
        trainer.work(receiver, observer)
    });
    if let Err(error) = outcome {
        // The games are sound even if the weights are not.
        let _ = trainer.archive.save_games();
        return Err(error);
    }
    let progress = trainer.progress();
    trainer.archive.save_all(&trainer.learner)?;
    Ok(progress)
}

struct Trainer<'a, B: Bitboard> {
    pool: &'a Pool<'a, B>,
    learner: Learner<'a, B>,
    archive: Archive<'a>,
    before: Experience,
    began: Instant,
}

impl<B: Bitboard> Trainer<'_, B> {
    /// Returning drops `games`, which tells the workers to stop.
    fn work(
        &mut self,
        games: Receiver<GameRecord>,
        observer: &mut impl Observer,
    ) -> Result<(), TrainError> {
        let (pool, mut worker) = (self.pool, self.pool.worker());
        let (mut shard_due, mut checkpoint_due) = (FIRST_INTERVAL, FIRST_INTERVAL);
        let mut published = self.learner.optimiser.steps;
        loop {
            games.try_iter().take(GAMES_IN_TRANSIT).try_for_each(|record| self.take_in(record))?;
            observer.progress(&self.progress());
            let elapsed = self.began.elapsed();
            if elapsed >= checkpoint_due && !pool.stop.is_due() {
                self.archive.save_all(&self.learner)?;
                checkpoint_due =
                    self.began.elapsed() + (elapsed / 8).clamp(FIRST_INTERVAL, CHECKPOINT_INTERVAL);
            } else if elapsed >= shard_due || self.archive.unsaved_games() >= MAX_SHARD_GAMES {
                self.archive.save_games()?;
                shard_due = elapsed + elapsed.min(SHARD_INTERVAL);
            }
            if self.learner.owes_a_step() && !pool.stop.is_due() {
                self.learner.step()?;
                let steps = self.learner.optimiser.steps;
                if steps - published >= (steps / 16).clamp(8, MAX_STEPS_BETWEEN_NETS) {
                    let player = self.learner.player()?;
                    *pool.player.write().unwrap_or_else(PoisonError::into_inner) = player;
                    published = steps;
                }
            } else if let Some(record) = pool.play(&mut worker).or_else(|| games.recv().ok()) {
                self.take_in(record)?;
            } else {
                return Ok(());
            }
        }
    }

    fn take_in(&mut self, record: GameRecord) -> Result<(), RunError> {
        let mut game = record.opening(self.pool.encoder.rules()).map_err(RunError::Refused)?;
        record.moves().for_each(|mv| game.play(mv));
        self.learner.add(&record, &game, self.archive.experience.positions + record.positions());
        self.archive.add(record);
        Ok(())
    }

    fn progress(&mut self) -> Progress {
        let spent = self.began.elapsed().as_secs_f64() * self.pool.plan.threads as f64;
        self.archive.experience.core_seconds = self.before.core_seconds + spent;
        self.archive.experience.steps = self.learner.optimiser.steps;
        Progress {
            before: self.before,
            now: self.archive.experience,
            simulations: self.pool.simulations.load(Ordering::Relaxed),
            value_loss: self.learner.losses.value,
            policy_loss: self.learner.losses.policy,
        }
    }
}
