//! The residual net's layers.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::Grid;
use agoge_engine::random::Rng;

const VALUE_CHANNELS: usize = 8;
const VALUE_UNITS: usize = 64;

/// The size of a residual tower.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    pub blocks: u32,
    pub channels: u32,
}

impl Shape {
    pub const MOST_BLOCKS: u32 = 40;
    pub const MOST_CHANNELS: u32 = 512;

    /// Each layer's outputs, inputs and kernel width: the stem, two for each block, the policy, and
    /// three for the value. The last two are dense, and are given a kernel width of 1.
    pub fn layers(self, grid: Grid) -> Vec<[usize; 3]> {
        let channels = self.channels as usize;
        let mut layers = vec![[channels, grid.inputs, 3]];
        layers.resize(1 + 2 * self.blocks as usize, [channels, channels, 3]);
        layers.extend([
            [grid.outputs, channels, 1],
            [VALUE_CHANNELS, channels, 1],
            [VALUE_UNITS, VALUE_CHANNELS * grid.area(), 1],
            [3, VALUE_UNITS, 1],
        ]);
        layers
    }
}

/// A residual net's weights in floating point, as they are trained and stored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Weights {
    pub shape: Shape,
    /// Two tensors for each layer: its weights, `[outputs, inputs, kernel, kernel]`, and then its
    /// biases.
    pub tensors: Vec<Vec<f32>>,
}

impl Weights {
    /// Random weights by Fixup initialisation (Zhang et al. 2019): each block starts as the
    /// identity, so that no layer needs to be normalised, and the weights alone can be averaged.
    pub fn random(shape: Shape, grid: Grid, rng: &mut Rng) -> Self {
        let (layers, mut tensors) = (shape.layers(grid), Vec::new());
        let tower = 2 * shape.blocks as usize;
        for (nth, &[outputs, inputs, kernel]) in layers.iter().enumerate() {
            let gain = match nth {
                0 => 2.0,
                _ if nth <= tower => (nth % 2) as f32 / (shape.blocks as f32).sqrt(),
                _ if nth == tower + 1 || nth + 1 == layers.len() => 0.1,
                _ => 1.0,
            };
            let count = inputs * kernel * kernel;
            let bound = gain * (6.0 / count as f32).sqrt();
            tensors
                .push((0..outputs * count).map(|_| bound * rng.random_range(-1.0..1.0)).collect());
            tensors.push(vec![0.0; outputs]);
        }
        Self { shape, tensors }
    }

    pub(super) fn fit(&self, grid: Grid) -> bool {
        let sizes =
            |[outputs, inputs, kernel]: [usize; 3]| [outputs * inputs * kernel * kernel, outputs];
        self.shape.blocks <= Shape::MOST_BLOCKS
            && (1..=Shape::MOST_CHANNELS).contains(&self.shape.channels)
            && self
                .shape
                .layers(grid)
                .into_iter()
                .flat_map(sizes)
                .eq(self.tensors.iter().map(Vec::len))
    }
}
