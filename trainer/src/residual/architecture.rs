//! How the residual net is trained.

use agoge_engine::random::Rng;
use agoge_engine::{Bitboard, Game};
use agoge_net::StoredNet;
use agoge_net::residual::{Leaves, PlaneEncoder, Shape, Weights};
use agoge_store::record::GameRecord;
use agoge_store::settings::{Settings, Stage};
use tch::Tensor;

use super::{forward, tensors};
use crate::Device;
use crate::architecture::Architecture;
use crate::crew::Crew;
use crate::device::{beside, floats};
use crate::model::value_loss;
use crate::parameters::{Gradients, Losses, Parameters};
use crate::replay::Window;
use crate::targets::{Loss, Targets};

/// The AlphaZero-style residual net's [`Architecture`].
pub struct Residual<'a, B: Bitboard> {
    encoder: PlaneEncoder<'a, B>,
    settings: &'a Settings,
    shape: Shape,
    device: Device,
    window: Window<'a, B>,
}

impl<'a, B: Bitboard> Residual<'a, B> {
    pub fn new(
        encoder: PlaneEncoder<'a, B>,
        settings: &'a Settings,
        shape: Shape,
        device: Device,
    ) -> Self {
        Self { window: Window::new(encoder.rules), encoder, settings, shape, device }
    }
}

impl<B: Bitboard> Architecture<B> for Residual<'_, B> {
    fn width_at(&self, _: &Stage) -> usize {
        self.shape.channels as usize
    }

    fn width_of(&self, model: &Parameters) -> usize {
        model.dense[0].size()[0] as usize
    }

    fn fresh(&self, width: usize, rng: &mut Rng) -> Option<Parameters> {
        let grid = self.encoder.grid;
        (width == self.shape.channels as usize).then(|| Parameters {
            tables: Vec::new(),
            dense: tensors(&Weights::random(self.shape, grid, rng), grid, self.device),
        })
    }

    fn remember(
        &mut self,
        record: &GameRecord,
        game: &Game<B>,
        stage: &Stage,
    ) -> Result<(), String> {
        self.window.add(record, game, stage, |_, _| {});
        Ok(())
    }

    fn gradients(&self, model: &Parameters, stage: &Stage, rng: &mut Rng, _: &Crew) -> Gradients {
        let (mut leaves, mut targets, mut outcomes) =
            (Leaves::default(), Targets::new(Loss::CrossEntropy), Vec::new());
        for sample in self.window.samples(stage.batch, rng) {
            let legal = sample.position.decisions(self.encoder.rules);
            leaves.append(self.encoder.grid, &self.encoder.leaf(&sample.position, &legal));
            targets.add_policy(&legal, sample.policy);
            outcomes.extend(sample.target.chances());
        }
        let tracked: Vec<Tensor> =
            model.dense.iter().map(|tensor| tensor.detach().set_requires_grad(true)).collect();
        let (outcome_logits, move_logits) = forward(&tracked, self.encoder.grid, &leaves);
        let (value, mut by_logit) =
            (value_loss(&outcomes, &outcome_logits), floats(&move_logits.detach()));
        let policy = targets.turn_into_gradients(&mut by_logit);
        let total = &value * f64::from(self.settings.value_weight)
            + move_logits.dot(&beside(&value, &by_logit));
        Gradients {
            tables: Vec::new(),
            dense: Tensor::run_backward(&[total], &tracked, false, false),
            losses: Losses { value: value.double_value(&[]) as f32, policy },
        }
    }

    fn net(&self, model: &Parameters) -> Option<StoredNet> {
        let tensors: Vec<Vec<f32>> = model.dense.iter().map(floats).collect();
        let is_finite = tensors.iter().flatten().all(|weight| weight.is_finite());
        is_finite.then_some(StoredNet::Residual(Weights { shape: self.shape, tensors }))
    }
}
