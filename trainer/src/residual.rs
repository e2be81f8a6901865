//! The residual net in LibTorch: as a subject, and as the judge of self-play's batches.

use std::sync::Arc;
use std::time::{Duration, Instant};

use agoge_engine::{Bitboard, Game};
use agoge_selfplay::Rng;
use agoge_selfplay::net::residual::{
    Accelerator, Backend, Grid, Judgements, Leaves, PLANE_UNIT, Shape, Weights,
};
use agoge_selfplay::net::{Encoder, StoredNet};
use agoge_selfplay::record::GameRecord;
use agoge_selfplay::settings::{Settings, Stage};
use tch::{Kind, Tensor};

use crate::Device;
use crate::device::{beside, floats};
use crate::learner::Subject;
use crate::model::{Losses, value_loss};
use crate::optimiser::Optimiser;
use crate::targets::Targets;
use crate::window::Window;

/// One gathers a batch and hands out the answers while the other's batch is on the GPU.
const GPU_SERVERS: usize = 2;

fn tensors(weights: &Weights, grid: Grid, device: Device) -> Vec<Tensor> {
    let shapes = weights.shape.layers(grid).into_iter().flat_map(|[outputs, inputs, kernel]| {
        [vec![outputs, inputs, kernel, kernel], vec![outputs]]
    });
    let shaped = |(values, shape): (&Vec<f32>, Vec<usize>)| {
        let shape: Vec<i64> = shape.into_iter().map(|size| size as i64).collect();
        Tensor::from_slice(values).reshape(shape).to_device(device.0)
    };
    weights.tensors.iter().zip(shapes).map(shaped).collect()
}

fn planes(like: &Tensor, grid: Grid, leaves: &Leaves) -> Tensor {
    let shape =
        [leaves.move_ends.len(), grid.inputs, grid.ranks, grid.files].map(|size| size as i64);
    (beside(like, &leaves.planes).to_kind(like.kind()) / f64::from(PLANE_UNIT)).view(shape)
}

/// The outcome's logits, `[leaves, 3]`, and the planes of moves.
fn tower(model: &[Tensor], planes: &Tensor) -> (Tensor, Tensor) {
    let layers: Vec<&[Tensor]> = model.chunks(2).collect();
    let [stem, blocks @ .., policy, value, hidden, outcome] = &layers[..] else {
        unreachable!("every shape has these layers")
    };
    let convolve = |layer: &[Tensor], input: &Tensor| {
        input.conv2d(&layer[0], Some(&layer[1]), 1, layer[0].size()[2] / 2, 1, 1)
    };
    let dense = |layer: &[Tensor], input: &Tensor| {
        input.flatten(1, -1).linear(&layer[0].flatten(1, -1), Some(&layer[1]))
    };
    let mut trunk = convolve(stem, planes).relu();
    for block in blocks.chunks(2) {
        trunk = (convolve(block[1], &convolve(block[0], &trunk).relu()) + trunk).relu();
    }
    (
        dense(outcome, &dense(hidden, &convolve(value, &trunk).relu()).relu()),
        convolve(policy, &trunk),
    )
}

/// The outcome's logits, and every move's.
fn forward(model: &[Tensor], grid: Grid, leaves: &Leaves) -> (Tensor, Tensor) {
    let (outcomes, cells) = tower(model, &planes(&model[0], grid, leaves));
    let pairs = cells.reshape(-1).index_select(0, &beside(&cells, leaves.moves.as_flattened()));
    (outcomes, pairs.view([leaves.moves.len() as i64, 2]).sum_dim_intlist(1, false, Kind::Float))
}

struct Judge {
    model: Vec<Tensor>,
    grid: Grid,
}

impl Judge {
    /// In half precision on a GPU.
    fn new(grid: Grid, weights: &Weights, device: Device) -> Self {
        tch::set_num_threads(1);
        let kind = if device.is_cuda() { Kind::Half } else { Kind::Float };
        Self {
            model: tensors(weights, grid, device)
                .iter()
                .map(|tensor| tensor.to_kind(kind))
                .collect(),
            grid,
        }
    }
}

impl Backend for Judge {
    fn judge(&mut self, leaves: &Leaves) -> Judgements {
        let (outcomes, moves) = tch::no_grad(|| forward(&self.model, self.grid, leaves));
        Judgements { outcomes: floats(&outcomes), moves: floats(&moves) }
    }
}

/// Runs residual nets on a device; on the processor, with so many threads.
pub fn accelerator(device: Device, batch: usize, threads: usize) -> Accelerator {
    Accelerator {
        make_backend: Arc::new(move |grid, weights| Box::new(Judge::new(grid, weights, device))),
        batch,
        servers: if device.is_cuda() { GPU_SERVERS } else { threads },
    }
}

/// Evaluations a second when nothing is done but to run one batch through the net, over and over,
/// on as many threads as the accelerator has. It is what self-play's are measured against.
pub fn bare_rate(
    accelerator: &Accelerator,
    device: Device,
    grid: Grid,
    weights: &Weights,
    leaf: &Leaves,
    time: Duration,
) -> f64 {
    let mut leaves = Leaves::default();
    (0..accelerator.batch).for_each(|_| leaves.append(grid, leaf));
    let one_thread = || {
        let judge = Judge::new(grid, weights, device);
        let planes = planes(&judge.model[0], grid, &leaves);
        let run = || floats(&tch::no_grad(|| tower(&judge.model, &planes)).0).len() / 3;
        run();
        let (began, mut evaluations) = (Instant::now(), 0);
        while began.elapsed() < time {
            evaluations += run();
        }
        evaluations as f64 / began.elapsed().as_secs_f64()
    };
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..accelerator.servers).map(|_| scope.spawn(one_thread)).collect();
        threads.into_iter().filter_map(|thread| thread.join().ok()).sum()
    })
}

pub struct Residual<'a, B: Bitboard> {
    encoder: &'a Encoder<'a, B>,
    settings: &'a Settings,
    shape: Shape,
    grid: Grid,
    device: Device,
    window: Window<'a, B>,
}

impl<'a, B: Bitboard> Residual<'a, B> {
    pub fn new(
        encoder: &'a Encoder<'a, B>,
        settings: &'a Settings,
        shape: Shape,
        grid: Grid,
        device: Device,
    ) -> Self {
        Self { encoder, settings, shape, grid, device, window: Window::new(encoder) }
    }
}

impl<B: Bitboard> Subject<B> for Residual<'_, B> {
    fn width_at(&self, _: &Stage) -> usize {
        self.shape.channels as usize
    }

    fn width_of(&self, model: &[Tensor]) -> usize {
        model[0].size()[0] as usize
    }

    fn fresh(&self, width: usize, rng: &mut Rng) -> Option<Optimiser> {
        (width == self.shape.channels as usize).then(|| {
            Optimiser::new(
                tensors(&Weights::random(self.shape, self.grid, rng), self.grid, self.device),
                0,
            )
        })
    }

    fn remember(
        &mut self,
        record: &GameRecord,
        game: &Game<B>,
        stage: &Stage,
    ) -> Result<(), String> {
        self.window.add(record, game, stage.lambda);
        self.window.trim(stage.window);
        Ok(())
    }

    fn gradients(
        &mut self,
        model: &[Tensor],
        stage: &Stage,
        rng: &mut Rng,
    ) -> (Vec<Tensor>, Losses) {
        let (mut leaves, mut targets, mut outcomes) =
            (Leaves::default(), Targets::new(false), Vec::new());
        for sample in (0..stage.batch).map(|_| self.window.sample(rng)) {
            let legal = sample.position.legal_moves(self.encoder.rules());
            leaves.append(self.grid, &self.encoder.leaf(&sample.position, &legal));
            targets.add_policy(&legal, sample.policy);
            outcomes.extend(sample.target.chances());
        }
        let tracked: Vec<Tensor> =
            model.iter().map(|tensor| tensor.detach().set_requires_grad(true)).collect();
        let (outcome_logits, move_logits) = forward(&tracked, self.grid, &leaves);
        let (value, mut by_logit) =
            (value_loss(&outcomes, &outcome_logits), floats(&move_logits.detach()));
        let policy = targets.turn_into_gradients(&mut by_logit);
        let total = &value * f64::from(self.settings.value_weight)
            + move_logits.dot(&beside(&value, &by_logit));
        let gradients = Tensor::run_backward(&[total], &tracked, false, false);
        (gradients, Losses { value: value.double_value(&[]) as f32, policy })
    }

    fn net(&self, model: &[Tensor]) -> Option<StoredNet> {
        let tensors: Vec<Vec<f32>> = model.iter().map(floats).collect();
        let is_finite = tensors.iter().flatten().all(|weight| weight.is_finite());
        is_finite.then_some(StoredNet::Residual(Weights { shape: self.shape, tensors }))
    }
}

#[cfg(test)]
mod tests {
    use agoge_engine::{Position, Rules, language::built_in, with_rules};
    use agoge_selfplay::net::NetEvaluator;
    use agoge_selfplay::search::Evaluator;
    use agoge_selfplay::seeded;
    use rand::RngExt;
    use rand::seq::IndexedRandom;

    use super::*;

    fn random_positions<B: Bitboard>(rules: &Rules<B>, rng: &mut Rng) -> Vec<Position<B>> {
        let next = |position: &Position<B>| {
            Some(position.after(rules, *position.legal_moves(rules).choose(rng)?))
        };
        std::iter::successors(Some(*rules.start()), next).take(120).step_by(10).collect()
    }

    /// Also with a GPU's half precision, where there is one.
    fn assert_batches_agree_with_plain_rust<B: Bitboard>(rules: &Rules<B>) {
        let (encoder, mut rng) = (Encoder::new(rules), seeded(4, 0));
        let mut weights = Weights::random(
            Shape { blocks: 2, channels: 12 },
            encoder.layout().grid.unwrap(),
            &mut rng,
        );
        weights
            .tensors
            .iter_mut()
            .flatten()
            .for_each(|weight| *weight += rng.random_range(-0.05..0.05));
        let net = |accelerator: Option<Accelerator>| {
            StoredNet::Residual(weights.clone())
                .unpack(encoder.layout(), accelerator.as_ref())
                .unwrap()
        };
        let (plain, positions) = (net(None), random_positions(rules, &mut rng));
        for device in [Device::CPU].into_iter().chain(Device::cuda()) {
            let (batched, tolerance) =
                (net(Some(accelerator(device, 5, 1))), if device.is_cuda() { 0.03 } else { 1e-4 });
            let compare = |position: &Position<B>| {
                let moves = position.legal_moves(rules);
                let [fast, slow] = [&batched, &plain].map(|net| {
                    let (mut evaluator, mut outputs) =
                        (NetEvaluator::new(&encoder, net), Vec::new());
                    evaluator.logits(position, &moves, &mut outputs);
                    outputs.extend(evaluator.prospects(position).chances());
                    outputs
                });
                assert!(
                    fast.len() == moves.len() + 3
                        && fast.iter().zip(&slow).all(|(a, b)| (a - b).abs() < tolerance)
                );
                let mut cells = encoder.leaf(position, &moves).moves;
                cells.sort_unstable();
                assert!(
                    cells.windows(2).all(|pair| pair[0] != pair[1]),
                    "two moves share their outputs"
                );
            };
            std::thread::scope(|scope| {
                positions.iter().for_each(|position| drop(scope.spawn(|| compare(position))))
            });
        }
    }

    #[test]
    fn batches_agree_with_plain_rust() {
        for name in ["spartan", "capahouse", "minishogi", "3check"] {
            with_rules!(built_in(name).unwrap(), |rules| assert_batches_agree_with_plain_rust(
                rules
            ));
        }
    }
}
