//! The sparse net as a subject.

use agoge_engine::{Bitboard, Game};
use agoge_selfplay::Rng;
use agoge_selfplay::net::{Encoder, StoredNet, Weights};
use agoge_selfplay::record::GameRecord;
use agoge_selfplay::settings::{Settings, Stage};
use tch::Tensor;

use crate::Device;
use crate::batch::Batch;
use crate::learner::Subject;
use crate::lessons::Lessons;
use crate::model::{Folds, Losses, Model, TABLES};
use crate::optimiser::Optimiser;
use crate::targets::Targets;
use crate::window::Window;

enum Memory<'a, B: Bitboard> {
    /// Of searches.
    Positions(Window<'a, B>),
    /// Of the seats in a game with officers or contacts.
    Decisions(Lessons),
}

pub struct Sparse<'a, B: Bitboard> {
    encoder: &'a Encoder<'a, B>,
    settings: &'a Settings,
    device: Device,
    memory: Memory<'a, B>,
    folds: Folds,
    batch: Batch,
}

impl<'a, B: Bitboard> Sparse<'a, B> {
    pub fn new(encoder: &'a Encoder<'a, B>, settings: &'a Settings, device: Device) -> Self {
        let has_command = encoder.rules().definition().has_command();
        let memory = if has_command {
            Memory::Decisions(Lessons::default())
        } else {
            Memory::Positions(Window::new(encoder))
        };
        let (folds, batch) = (Folds::new(encoder.layout()), Batch::new(Targets::new(has_command)));
        Self { encoder, settings, device, memory, folds, batch }
    }
}

impl<B: Bitboard> Subject<B> for Sparse<'_, B> {
    fn width_at(&self, stage: &Stage) -> usize {
        stage.width
    }

    fn width_of(&self, model: &[Tensor]) -> usize {
        Model::of(model).width()
    }

    fn fresh(&self, width: usize, rng: &mut Rng) -> Option<Optimiser> {
        Settings::allows_width(width).then(|| {
            let layout = self.encoder.layout();
            let model = Model::new(layout, &Weights::random(layout, width, rng));
            Optimiser::new(model.0.map(|tensor| tensor.to_device(self.device.0)).into(), TABLES)
        })
    }

    fn remember(
        &mut self,
        record: &GameRecord,
        game: &Game<B>,
        stage: &Stage,
    ) -> Result<(), String> {
        match &mut self.memory {
            Memory::Positions(window) => {
                window.add(record, game, stage.lambda);
                window.trim(stage.window);
            }
            Memory::Decisions(lessons) => lessons.add(self.encoder, record, stage)?,
        }
        Ok(())
    }

    fn gradients(
        &mut self,
        model: &[Tensor],
        stage: &Stage,
        rng: &mut Rng,
    ) -> (Vec<Tensor>, Losses) {
        match &self.memory {
            Memory::Positions(window) => {
                self.batch.fill(self.encoder, (0..stage.batch).map(|_| window.sample(rng)))
            }
            Memory::Decisions(lessons) => lessons.fill(&mut self.batch, stage.batch, rng),
        }
        let (gradients, losses) =
            Model::of(model).gradients(&self.folds, &self.batch, self.settings.value_weight);
        (gradients.into(), losses)
    }

    fn net(&self, model: &[Tensor]) -> Option<StoredNet> {
        let weights = Model::of(model).weights(&self.folds);
        weights.is_finite().then(|| StoredNet::from(&weights))
    }
}
