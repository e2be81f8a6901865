//! Runs self-play's batches through the net.

use std::sync::Arc;
use std::time::{Duration, Instant};

use agoge_net::residual::{Accelerator, Backend, Grid, Leaves, Outputs, Weights};
use tch::{Kind, Tensor};

use super::{forward, planes, tensors, tower};
use crate::Device;
use crate::device::floats;

/// Threads that serve batches on a GPU. One gathers a batch and hands out results while the other's
/// batch runs.
const GPU_SERVERS: usize = 2;

struct TorchBackend {
    model: Vec<Tensor>,
    grid: Grid,
}

impl TorchBackend {
    /// Copies the weights to the device, in half precision on a GPU.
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

impl Backend for TorchBackend {
    fn run(&mut self, leaves: &Leaves) -> Outputs {
        let (outcomes, moves) = tch::no_grad(|| forward(&self.model, self.grid, leaves));
        Outputs { outcomes: floats(&outcomes), moves: floats(&moves) }
    }
}

/// An accelerator that runs residual nets on `device`, in batches of up to `batch` positions.
/// `threads` is the number of serving threads on the CPU, and is ignored on a GPU.
pub fn accelerator(device: Device, batch: usize, threads: usize) -> Accelerator {
    Accelerator {
        make_backend: Arc::new(move |grid, weights| {
            Box::new(TorchBackend::new(grid, weights, device))
        }),
        batch,
        servers: if device.is_cuda() { GPU_SERVERS } else { threads },
    }
}

/// Evaluations per second when one batch is run through the net over and over for `time`, on each
/// of the accelerator's threads. This is the ceiling against which self-play's rate is measured.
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
        let backend = TorchBackend::new(grid, weights, device);
        let planes = planes(&backend.model[0], grid, &leaves);
        let run = || floats(&tch::no_grad(|| tower(&backend.model, &planes)).0).len() / 3;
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

#[cfg(test)]
mod tests {
    use agoge_engine::random::{Rng, seeded};
    use agoge_engine::{Bitboard, Position, Rules, language::built_in, with_rules};
    use agoge_net::residual::{PlaneEncoder, Shape};
    use agoge_net::{Evaluator, NetEvaluator, StoredNet};
    use rand::RngExt;
    use rand::seq::IndexedRandom;

    use super::*;

    fn random_positions<B: Bitboard>(rules: &Rules<B>, rng: &mut Rng) -> Vec<Position<B>> {
        let next = |position: &Position<B>| {
            Some(position.after(rules, *position.legal_moves(rules).choose(rng)?))
        };
        std::iter::successors(Some(*rules.start()), next).take(120).step_by(10).collect()
    }

    /// Checks the CPU, and also a GPU's half precision where there is one.
    fn assert_batches_agree_with_plain_rust<B: Bitboard>(rules: &Rules<B>) {
        let (encoder, mut rng) = (PlaneEncoder::new(rules).unwrap(), seeded(4, 0));
        let mut weights =
            Weights::random(Shape { blocks: 2, channels: 12 }, encoder.grid, &mut rng);
        weights
            .tensors
            .iter_mut()
            .flatten()
            .for_each(|weight| *weight += rng.random_range(-0.05..0.05));
        let net = |accelerator: Option<Accelerator>| {
            StoredNet::Residual(weights.clone()).unpack(rules, accelerator.as_ref()).unwrap()
        };
        let (plain, positions) = (net(None), random_positions(rules, &mut rng));
        for device in [Device::CPU].into_iter().chain(Device::cuda()) {
            let (batched, tolerance) =
                (net(Some(accelerator(device, 5, 1))), if device.is_cuda() { 0.03 } else { 1e-4 });
            let compare = |position: &Position<B>| {
                let moves = position.legal_moves(rules);
                let [fast, slow] = [&batched, &plain].map(|net| {
                    let (mut evaluator, mut outputs) = (NetEvaluator::new(net), Vec::new());
                    evaluator.logits(position, &moves, &mut outputs);
                    outputs.extend(evaluator.evaluate(position).chances());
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
