//! The residual net without LibTorch, one position at a time. Activations are `[square, channel]`.

use super::{Grid, Leaves, Outputs, PLANE_UNIT, Weights};
use crate::kernels::Simd;

struct Layer {
    /// `[kernel, kernel, inputs, outputs]`.
    weights: Vec<f32>,
    biases: Vec<f32>,
    kernel: usize,
}

impl Layer {
    fn new([outputs, inputs, kernel]: [usize; 3], weights: &[f32], biases: &[f32]) -> Self {
        let taps = kernel * kernel;
        let stored = |n: usize| {
            weights[(n % outputs * inputs + n / outputs % inputs) * taps + n / outputs / inputs]
        };
        Self { weights: (0..weights.len()).map(stored).collect(), biases: biases.to_vec(), kernel }
    }

    #[inline(always)]
    fn apply(&self, (files, ranks): (usize, usize), activations: &[f32]) -> Vec<f32> {
        let (outputs, inputs) = (self.biases.len(), activations.len() / (files * ranks));
        let mut sums = self.biases.repeat(files * ranks);
        for (square, sums) in sums.chunks_exact_mut(outputs).enumerate() {
            for (tap, weights) in self.weights.chunks_exact(inputs * outputs).enumerate() {
                let file = (square % files + tap % self.kernel).wrapping_sub(self.kernel / 2);
                let rank = (square / files + tap / self.kernel).wrapping_sub(self.kernel / 2);
                if file >= files || rank >= ranks {
                    continue;
                }
                let sources = &activations[(rank * files + file) * inputs..][..inputs];
                for (&source, weights) in sources.iter().zip(weights.chunks_exact(outputs)) {
                    if source != 0.0 {
                        sums.iter_mut()
                            .zip(weights)
                            .for_each(|(sum, weight)| *sum += source * weight);
                    }
                }
            }
        }
        sums
    }
}

fn relu(mut values: Vec<f32>) -> Vec<f32> {
    values.iter_mut().for_each(|value| *value = value.max(0.0));
    values
}

fn transposed(values: &[f32], rows: usize) -> Vec<f32> {
    (0..values.len()).map(|n| values[n % rows * (values.len() / rows) + n / rows]).collect()
}

/// A residual net's weights, laid out for inference on the CPU.
pub struct Plain {
    grid: Grid,
    layers: Vec<Layer>,
}

impl Plain {
    pub fn new(grid: Grid, weights: &Weights) -> Self {
        let layers = weights.shape.layers(grid).into_iter().zip(weights.tensors.chunks(2));
        Self {
            grid,
            layers: layers.map(|(size, pair)| Layer::new(size, &pair[0], &pair[1])).collect(),
        }
    }

    pub fn run(&self, leaf: &Leaves) -> Outputs {
        let [stem, tower @ .., policy, value, hidden, outcome] = &self.layers[..] else {
            unreachable!("every shape has these layers")
        };
        let (area, board) = (self.grid.area(), (self.grid.files, self.grid.ranks));
        let run = |layer: &Layer, board, input: &[f32]| {
            Simd::best().accelerate(
                #[inline(always)]
                || layer.apply(board, input),
            )
        };
        let planes: Vec<f32> =
            leaf.planes.iter().map(|&byte| f32::from(byte) / f32::from(PLANE_UNIT)).collect();
        let mut trunk = relu(run(stem, board, &transposed(&planes, self.grid.inputs)));
        for block in tower.chunks(2) {
            let change = run(&block[1], board, &relu(run(&block[0], board, &trunk)));
            trunk = relu(trunk.iter().zip(change).map(|(kept, change)| kept + change).collect());
        }
        let cells = transposed(&run(policy, board, &trunk), area);
        let summary =
            relu(run(hidden, (1, 1), &transposed(&relu(run(value, board, &trunk)), area)));
        Outputs {
            outcomes: run(outcome, (1, 1), &summary),
            moves: leaf
                .moves
                .iter()
                .map(|&[from, to]| cells[from as usize] + cells[to as usize])
                .collect(),
        }
    }
}
