//! How the sparse net is trained.

use agoge_engine::random::{Rng, seeded};
use agoge_engine::{Bitboard, Game, Rules};
use agoge_net::StoredNet;
use agoge_net::features::{Encoder, FeatureSet};
use agoge_net::sparse::Weights;
use agoge_store::record::GameRecord;
use agoge_store::settings::{Settings, Stage};
use rand::RngExt;

use crate::Device;
use crate::architecture::Architecture;
use crate::crew::Crew;
use crate::model::{self, Folds, Model};
use crate::parameters::{Gradients, Parameters};
use crate::replay::{self, ReplayBuffer};

/// The sparse, NNUE-style net's [`Architecture`].
pub struct Sparse<'a, B: Bitboard> {
    encoder: Encoder<'a, B>,
    settings: &'a Settings,
    device: Device,
    buffer: Box<dyn ReplayBuffer<B> + 'a>,
    folds: Folds,
}

impl<'a, B: Bitboard> Sparse<'a, B> {
    pub fn new(rules: &'a Rules<B>, settings: &'a Settings, device: Device) -> Self {
        let (encoder, buffer) = (Encoder::new(rules), replay::buffer_for(rules));
        Self { folds: Folds::new(&encoder), encoder, settings, device, buffer }
    }

    fn parameters(&self, weights: &Weights) -> Parameters {
        model::parameters(&self.folds, weights, self.device)
    }
}

impl<B: Bitboard> Architecture<B> for Sparse<'_, B> {
    fn width_at(&self, stage: &Stage) -> usize {
        stage.width
    }

    fn width_of(&self, model: &Parameters) -> usize {
        model.tables[0].columns()
    }

    fn fresh(&self, width: usize, rng: &mut Rng) -> Option<Parameters> {
        let random = || Weights::random(self.encoder.layout(), width, rng);
        Settings::allows_width(width).then(random).map(|weights| self.parameters(&weights))
    }

    fn starting_from(&self, net: StoredNet) -> Option<Parameters> {
        let net = net.upgraded(self.encoder.rules());
        let StoredNet::Sparse(_, stored) = &net else { return None };
        let weights = Weights::from(stored);
        net.unpack(self.encoder.rules(), None).ok().map(|_| self.parameters(&weights))
    }

    fn revert(&mut self) -> bool {
        let has_older = self.encoder.features() != FeatureSet::Activity;
        self.encoder = Encoder::of(self.encoder.rules(), FeatureSet::Activity);
        self.folds = Folds::new(&self.encoder);
        has_older
    }

    fn remember(
        &mut self,
        record: &GameRecord,
        game: &Game<B>,
        stage: &Stage,
    ) -> Result<(), String> {
        self.buffer.add(&self.encoder, record, game, stage)
    }

    fn splits_batches(&self) -> bool {
        true
    }

    fn is_starved(&self) -> bool {
        self.buffer.is_empty()
    }

    fn gradients(
        &self,
        model: &Parameters,
        stage: &Stage,
        rng: &mut Rng,
        crew: &Crew,
    ) -> Gradients {
        let (count, seed) = (crew.size(), rng.random());
        let size = stage.batch.div_ceil(count as u32);
        let shards =
            (0..count as u64).map(|nth| (Model::of(model, &self.folds), seeded(seed, nth)));
        let each = crew.map(shards.collect(), |(model, mut rng)| {
            let mut shard = self.buffer.new_batch();
            self.buffer.fill(&self.encoder, &mut shard, size, &mut rng);
            model.gradients(shard, 1.0 / count as f32, self.settings.value_weight)
        });
        each.into_iter().reduce(Gradients::plus).expect("a crew is never empty")
    }

    fn net(&self, model: &Parameters) -> Option<StoredNet> {
        let weights = Model::of(model, &self.folds).weights();
        weights.is_finite().then(|| StoredNet::Sparse(self.encoder.features(), (&weights).into()))
    }
}
