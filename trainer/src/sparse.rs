//! How the sparse net is trained.

use agoge_engine::random::Rng;
use agoge_engine::{Bitboard, Game, Rules};
use agoge_net::StoredNet;
use agoge_net::features::Encoder;
use agoge_net::sparse::Weights;
use agoge_store::record::GameRecord;
use agoge_store::settings::{Settings, Stage};
use tch::Tensor;

use crate::Device;
use crate::architecture::Architecture;
use crate::batch::Batch;
use crate::model::{Folds, Losses, Model, TABLES};
use crate::optimiser::Optimiser;
use crate::replay::{self, ReplayBuffer};

/// The sparse, NNUE-style net's [`Architecture`].
pub struct Sparse<'a, B: Bitboard> {
    encoder: Encoder<'a, B>,
    settings: &'a Settings,
    device: Device,
    buffer: Box<dyn ReplayBuffer<B> + 'a>,
    folds: Folds,
    batch: Batch,
}

impl<'a, B: Bitboard> Sparse<'a, B> {
    pub fn new(rules: &'a Rules<B>, settings: &'a Settings, device: Device) -> Self {
        let (encoder, buffer) = (Encoder::new(rules), replay::buffer_for(rules));
        let (folds, batch) = (Folds::new(encoder.layout()), buffer.new_batch());
        Self { encoder, settings, device, buffer, folds, batch }
    }

    fn optimiser(&self, weights: &Weights) -> Optimiser {
        let model = Model::new(self.encoder.layout(), weights);
        Optimiser::new(model.0.map(|tensor| tensor.to_device(self.device.0)).into(), TABLES)
    }
}

impl<B: Bitboard> Architecture<B> for Sparse<'_, B> {
    fn width_at(&self, stage: &Stage) -> usize {
        stage.width
    }

    fn width_of(&self, model: &[Tensor]) -> usize {
        Model::of(model).width()
    }

    fn fresh(&self, width: usize, rng: &mut Rng) -> Option<Optimiser> {
        let random = || Weights::random(self.encoder.layout(), width, rng);
        Settings::allows_width(width).then(random).map(|weights| self.optimiser(&weights))
    }

    fn starting_from(&self, net: StoredNet) -> Option<Optimiser> {
        let StoredNet::Sparse(stored) = &net else { return None };
        let weights = Weights::from(stored);
        net.unpack(self.encoder.rules(), None).ok().map(|_| self.optimiser(&weights))
    }

    fn remember(
        &mut self,
        record: &GameRecord,
        game: &Game<B>,
        stage: &Stage,
    ) -> Result<(), String> {
        self.buffer.add(&self.encoder, record, game, stage)
    }

    fn is_starved(&self) -> bool {
        self.buffer.is_empty()
    }

    fn gradients(
        &mut self,
        model: &[Tensor],
        stage: &Stage,
        rng: &mut Rng,
    ) -> (Vec<Tensor>, Losses) {
        self.batch.clear();
        self.buffer.fill(&self.encoder, &mut self.batch, stage.batch, rng);
        let (gradients, losses) =
            Model::of(model).gradients(&self.folds, &self.batch, self.settings.value_weight);
        (gradients.into(), losses)
    }

    fn net(&self, model: &[Tensor]) -> Option<StoredNet> {
        let weights = Model::of(model).weights(&self.folds);
        weights.is_finite().then(|| StoredNet::from(&weights))
    }
}
