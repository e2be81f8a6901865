//! Games in, better weights out.

use agoge_engine::{Bitboard, Game};
use agoge_selfplay::net::{Encoder, Weights};
use agoge_selfplay::record::GameRecord;
use agoge_selfplay::settings::Settings;
use agoge_selfplay::{Rng, seeded};

use crate::TrainError;
use crate::batch::Batch;
use crate::model::{Losses, Model};
use crate::optimiser::Optimiser;
use crate::window::Window;

/// When games come faster than one thread can train, it falls at most this many steps behind,
/// and positions are used less often than `reuse` asks.
const MAX_STEPS_OWED: f64 = 64.0;

pub struct Learner<'a, B: Bitboard> {
    encoder: &'a Encoder<'a, B>,
    settings: &'a Settings,
    pub optimiser: Optimiser,
    pub window: Window<'a, B>,
    /// Smoothed over recent steps.
    pub losses: Losses,
    batch: Batch,
    steps_owed: f64,
    seed: u64,
}

impl<'a, B: Bitboard> Learner<'a, B> {
    pub fn new(encoder: &'a Encoder<'a, B>, settings: &'a Settings, seed: u64) -> Self {
        // Every other core is playing games.
        tch::set_num_threads(1);
        let weights =
            Weights::random(encoder.layout(), settings.width as usize, &mut seeded(seed, 0));
        Self {
            encoder,
            settings,
            optimiser: Optimiser::new(Model::new(encoder.layout(), &weights)),
            window: Window::new(encoder, settings.lambda),
            losses: Losses::default(),
            batch: Batch::default(),
            steps_owed: 0.0,
            seed,
        }
    }

    /// Takes in a new game; `positions` counts all of the run's, this game's included.
    pub fn add(&mut self, record: &GameRecord, game: &Game<B>, positions: u64) {
        self.window.add(record, game);
        self.window.trim(self.settings.window(positions));
        let earned = record.positions() as f64 * f64::from(self.settings.reuse)
            / f64::from(self.settings.batch);
        self.steps_owed = (self.steps_owed + earned).min(MAX_STEPS_OWED.max(earned));
    }

    pub fn owes_a_step(&self) -> bool {
        self.steps_owed >= 1.0
    }

    /// `progress` is the share of the run's whole budget that has been spent.
    pub fn step(&mut self, progress: f64) -> Result<(), TrainError> {
        let settings = self.settings;
        let mut rng: Rng = seeded(self.seed, 1 + self.optimiser.steps);
        self.batch.fill(self.encoder, (0..settings.batch).map(|_| self.window.sample(&mut rng)));
        let (gradients, losses) =
            self.optimiser.model.gradients(&self.batch, settings.value_weight);
        if !(losses.value + losses.policy).is_finite() {
            return Err(TrainError::Diverged);
        }
        let (first, last) =
            (f64::from(settings.learning_rate), f64::from(settings.final_learning_rate));
        let rate = first + (last - first) * progress.clamp(0.0, 1.0);
        self.optimiser.step(
            gradients,
            rate,
            settings.weight_decay.into(),
            settings.averaging_steps,
        );
        self.steps_owed -= 1.0;
        let share = if self.losses.value == 0.0 { 1.0 } else { 0.02 };
        self.losses.value += share * (losses.value - self.losses.value);
        self.losses.policy += share * (losses.policy - self.losses.policy);
        Ok(())
    }

    /// The averaged weights, which are the ones that play.
    pub fn weights(&self) -> Result<Weights, TrainError> {
        let weights = self.optimiser.average.weights(self.encoder.layout());
        if weights.is_finite() { Ok(weights) } else { Err(TrainError::Diverged) }
    }
}
