//! Takes in games, and makes as many optimiser steps as they call for.

use std::time::{Duration, Instant};

use agoge_engine::random::{Rng, seeded};
use agoge_engine::{Bitboard, Game, Rules};
use agoge_net::StoredNet;
use agoge_net::residual::PlaneEncoder;
use agoge_store::NetFile;
use agoge_store::record::GameRecord;
use agoge_store::settings::{Settings, Stage};

use crate::architecture::Architecture;
use crate::crew::Crew;
use crate::optimiser::{Optimiser, OptimiserState, StepSizes};
use crate::parameters::Losses;
use crate::residual::Residual;
use crate::sparse::Sparse;
use crate::{Device, TrainError};

/// The longest backlog of steps, in time, when games come faster than all the threads can train. Steps
/// beyond it are skipped, so positions are used less often than `reuse` asks. It is long enough to
/// take a remote worker's whole shard.
const MAX_BACKLOG: Duration = Duration::from_secs(15);

/// One more thread trains for each such time that the backlog would take.
const BACKLOG_FOR_A_THREAD: Duration = Duration::from_millis(100);
/// The fewest positions of a batch that are worth a thread. Smaller shards repeat too much work on the same rows.
const SMALLEST_SHARD: usize = 64;

/// A warm start is as old as its parent over this. A young run's large steps would undo what it knows, and
/// its parent's small ones would be slow to learn the change.
const HEAD_START_DIVISOR: u64 = 4;

/// A net in training: its optimiser, its replay window and the steps that are due.
pub struct Learner<'a, B: Bitboard> {
    settings: &'a Settings,
    architecture: Box<dyn Architecture<B> + 'a>,
    pub stage: Stage,
    pub optimiser: Optimiser,
    crew: Crew,
    /// The losses, as a moving average over recent steps.
    pub losses: Losses,
    /// The duration of one step, as a moving average.
    step_seconds: f64,
    /// The steps that the games so far call for, and that have not been made yet.
    steps_owed: f64,
    /// The steps dropped because the backlog exceeded [`MAX_BACKLOG`].
    pub steps_skipped: f64,
    seed: u64,
    /// The positions by which a warm start has put the schedules ahead.
    head_start: u64,
}

impl<'a, B: Bitboard> Learner<'a, B> {
    /// A learner that may use up to `threads` for a step.
    pub fn new(
        rules: &'a Rules<B>,
        settings: &'a Settings,
        device: Device,
        seed: u64,
        threads: usize,
    ) -> Self {
        // LibTorch's own threads would compete with those that play games.
        tch::set_num_threads(1);
        keep_large_allocations();
        let architecture: Box<dyn Architecture<B>> =
            match settings.resnet().zip(PlaneEncoder::new(rules)) {
                Some((shape, encoder)) => Box::new(Residual::new(encoder, settings, shape, device)),
                None => Box::new(Sparse::new(rules, settings, device)),
            };
        let stage = settings.stage(0);
        let model = architecture.fresh(architecture.width_at(&stage), &mut seeded(seed, 0));
        Self {
            settings,
            optimiser: Optimiser::new(model.expect("the settings have been checked")),
            crew: Crew::new(if architecture.splits_batches() { threads } else { 1 }),
            architecture,
            stage,
            losses: Losses::default(),
            step_seconds: 0.0,
            steps_owed: 0.0,
            steps_skipped: 0.0,
            seed,
            head_start: 0,
        }
    }

    /// Begins from a net that has been carried over from another run. Returns `false` if it does not fit.
    pub fn begin_from(&mut self, NetFile { experience, net }: NetFile) -> bool {
        self.head_start = experience.positions / HEAD_START_DIVISOR;
        self.reach(0);
        self.architecture
            .starting_from(net)
            .map(|model| self.optimiser = Optimiser::new(model))
            .is_some()
    }

    /// Moves the schedules to where they are after this many positions of the run's own.
    pub fn reach(&mut self, positions: u64) {
        self.stage = self.settings.stage(self.head_start + positions);
    }

    pub fn width(&self) -> usize {
        self.architecture.width_of(&self.optimiser.model)
    }

    /// Loads a checkpoint's state. Returns `false` if it does not fit this width, architecture and
    /// rules.
    pub fn restore(&mut self, width: usize, state: &OptimiserState) -> bool {
        let Some(fresh) = self.architecture.fresh(width, &mut seeded(self.seed, 0)) else {
            return false;
        };
        self.optimiser = Optimiser::new(fresh);
        self.optimiser.restore(state) || self.architecture.revert() && self.restore(width, state)
    }

    /// Adds an old game to the replay window, without scheduling any steps for it.
    pub fn remember(&mut self, record: &GameRecord, game: &Game<B>) -> Result<(), String> {
        self.architecture.remember(record, game, &self.stage)
    }

    /// Adds a new game and schedules its steps. `positions` is the run's total, including this
    /// game.
    pub fn add(
        &mut self,
        record: &GameRecord,
        game: &Game<B>,
        positions: u64,
    ) -> Result<(), String> {
        self.reach(positions);
        self.remember(record, game)?;
        let earned = record.positions() as f64 * f64::from(self.settings.reuse)
            / f64::from(self.stage.batch);
        let most = (MAX_BACKLOG.as_secs_f64() / self.step_seconds).max(1.0 + earned);
        self.steps_skipped += (self.steps_owed + earned - most).max(0.0);
        self.steps_owed = (self.steps_owed + earned).min(most);
        Ok(())
    }

    pub fn owes_a_step(&self) -> bool {
        self.steps_owed >= 1.0 && !self.architecture.is_starved()
    }

    /// Gives the next steps as many threads as the backlog calls for, and says how many that is.
    pub fn muster(&mut self) -> usize {
        let backlog = self.steps_owed * self.step_seconds / BACKLOG_FOR_A_THREAD.as_secs_f64();
        self.crew.resize((1 + backlog as usize).min(self.stage.batch as usize / SMALLEST_SHARD));
        self.crew.size()
    }

    /// Makes one optimiser step, after widening the net if the stage calls for it.
    pub fn step(&mut self) -> Result<(), TrainError> {
        let (began, settings, stage) = (Instant::now(), self.settings, self.stage);
        let mut rng: Rng = seeded(self.seed, 1 + self.optimiser.steps);
        let more = self.architecture.width_at(&stage).saturating_sub(self.width());
        if let Some(new_units) = self.architecture.fresh(more, &mut rng) {
            self.optimiser.widen(&new_units.tables[0]);
        }
        let gradients =
            self.architecture.gradients(&self.optimiser.model, &stage, &mut rng, &self.crew);
        let losses = gradients.losses;
        if !(losses.value + losses.policy).is_finite() {
            return Err(TrainError::Diverged);
        }
        let sizes = StepSizes {
            rate: stage.learning_rate,
            table_rate: stage.learning_rate * f64::from(settings.table_rate),
            damping: f64::from(settings.damping) / f64::from(stage.batch).sqrt(),
            decay: settings.weight_decay.into(),
            averaging_steps: stage.averaging_steps,
        };
        self.optimiser.step(&gradients, sizes, &self.crew);
        self.steps_owed -= 1.0;
        let share = if self.losses.value == 0.0 { 1.0 } else { 0.02 };
        self.losses.value += share * (losses.value - self.losses.value);
        self.losses.policy += share * (losses.policy - self.losses.policy);
        self.step_seconds += 0.05 * (began.elapsed().as_secs_f64() - self.step_seconds);
        Ok(())
    }

    /// The net for self-play, which has the averaged weights, and its simulations per move.
    pub fn player(&self) -> Result<(StoredNet, u32), TrainError> {
        Ok((
            self.architecture.net(&self.optimiser.average).ok_or(TrainError::Diverged)?,
            self.stage.simulations,
        ))
    }
}

/// Stops glibc from returning large blocks to the system, after which each step's tensors would
/// page-fault anew. Freeing one block raises its mmap threshold to that size, up to 32 MiB.
fn keep_large_allocations() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(31 << 20)));
}
