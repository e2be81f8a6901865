//! Games in, better weights out.

use std::sync::Arc;

use agoge_engine::{Bitboard, Game};
use agoge_selfplay::net::{Encoder, Net, Weights};
use agoge_selfplay::record::GameRecord;
use agoge_selfplay::settings::{Settings, Stage};
use agoge_selfplay::{Rng, seeded};

use crate::TrainError;
use crate::batch::Batch;
use crate::model::{Folds, Losses, Model};
use crate::optimiser::{Optimiser, OptimiserState, Stride};
use crate::window::Window;

/// When games come faster than one thread can train, it falls at most this many steps behind,
/// and positions are used less often than `reuse` asks.
const MAX_STEPS_OWED: f64 = 64.0;

pub struct Learner<'a, B: Bitboard> {
    encoder: &'a Encoder<'a, B>,
    settings: &'a Settings,
    pub stage: Stage,
    pub optimiser: Optimiser,
    pub window: Window<'a, B>,
    /// Smoothed over recent steps.
    pub losses: Losses,
    folds: Folds,
    batch: Batch,
    steps_owed: f64,
    seed: u64,
}

impl<'a, B: Bitboard> Learner<'a, B> {
    pub fn new(encoder: &'a Encoder<'a, B>, settings: &'a Settings, seed: u64) -> Self {
        // Every other core is playing games.
        tch::set_num_threads(1);
        keep_large_allocations();
        let stage = settings.stage(0);
        Self {
            encoder,
            settings,
            stage,
            optimiser: Optimiser::new(fresh_model(encoder, stage.width, &mut seeded(seed, 0))),
            window: Window::new(encoder),
            losses: Losses::default(),
            folds: Folds::new(encoder.layout()),
            batch: Batch::default(),
            steps_owed: 0.0,
            seed,
        }
    }

    /// Says no if the state is not of this width and these rules.
    pub fn restore(&mut self, width: usize, state: &OptimiserState) -> bool {
        if !Settings::allows_width(width) {
            return false;
        }
        self.optimiser =
            Optimiser::new(fresh_model(self.encoder, width, &mut seeded(self.seed, 0)));
        self.optimiser.restore(state)
    }

    /// Takes in a new game; `positions` counts all of the run's, this game's included.
    pub fn add(&mut self, record: &GameRecord, game: &Game<B>, positions: u64) {
        self.stage = self.settings.stage(positions);
        self.window.add(record, game, self.stage.lambda);
        self.window.trim(self.stage.window);
        let earned = record.positions() as f64 * f64::from(self.settings.reuse)
            / f64::from(self.stage.batch);
        self.steps_owed = (self.steps_owed + earned).min(MAX_STEPS_OWED.max(earned));
    }

    pub fn owes_a_step(&self) -> bool {
        self.steps_owed >= 1.0
    }

    pub fn step(&mut self) -> Result<(), TrainError> {
        let (settings, stage) = (self.settings, self.stage);
        let mut rng: Rng = seeded(self.seed, 1 + self.optimiser.steps);
        if let more @ 1.. = stage.width.saturating_sub(self.optimiser.model.width()) {
            self.optimiser.widen(&fresh_model(self.encoder, more, &mut rng).0[0]);
        }
        self.batch.fill(self.encoder, (0..stage.batch).map(|_| self.window.sample(&mut rng)));
        let (gradients, losses) =
            self.optimiser.model.gradients(&self.folds, &self.batch, settings.value_weight);
        if !(losses.value + losses.policy).is_finite() {
            return Err(TrainError::Diverged);
        }
        let stride = Stride {
            rate: stage.learning_rate,
            table_rate: stage.learning_rate * f64::from(settings.table_rate),
            damping: f64::from(settings.damping) / f64::from(stage.batch).sqrt(),
            decay: settings.weight_decay.into(),
            averaging_steps: stage.averaging_steps,
        };
        self.optimiser.step(gradients, stride);
        self.steps_owed -= 1.0;
        let share = if self.losses.value == 0.0 { 1.0 } else { 0.02 };
        self.losses.value += share * (losses.value - self.losses.value);
        self.losses.policy += share * (losses.policy - self.losses.policy);
        Ok(())
    }

    /// The averaged weights, which are the ones that play.
    pub fn weights(&self) -> Result<Weights, TrainError> {
        let weights = self.optimiser.average.weights(&self.folds);
        if weights.is_finite() { Ok(weights) } else { Err(TrainError::Diverged) }
    }

    /// The net for the next games, and its simulations for each move.
    pub fn player(&self) -> Result<(Arc<Net>, u32), TrainError> {
        Ok((Arc::new(Net::from(&self.weights()?)), self.stage.simulations))
    }
}

fn fresh_model<B: Bitboard>(encoder: &Encoder<B>, width: usize, rng: &mut Rng) -> Model {
    Model::new(encoder.layout(), &Weights::random(encoder.layout(), width, rng))
}

/// glibc hands large blocks back to the system, and each step's tensors would be faulted in anew.
/// It keeps blocks up to the size of the largest that has been freed, if that is under 32 MiB.
fn keep_large_allocations() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(31 << 20)));
}
