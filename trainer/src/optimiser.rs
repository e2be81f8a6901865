//! The optimiser, and a running average of the weights. tch's own optimisers cannot save their state.
//!
//! The dense layers take AdamW. The tables take RMSprop with one variance for each row, which
//! learns as fast and passes over their weights twice where AdamW would seven times.

use serde::{Deserialize, Serialize};
use tch::{Kind, Tensor};

use crate::device::{beside, floats};
use crate::model::Model;

const BETA_1: f64 = 0.9;
const BETA_2: f64 = 0.999;
const EPSILON: f64 = 1e-8;

/// Steps between updates of the average. Averaging and weight decay are each a pass over every
/// weight, so each is done for several steps at once.
const AVERAGE_INTERVAL: u64 = 8;
const DECAY_INTERVAL: u64 = 32;

/// The hyperparameters of one step.
#[derive(Clone, Copy)]
pub struct StepSizes {
    /// The learning rate of the dense layers.
    pub rate: f64,
    /// The learning rate of the sparse tables.
    pub table_rate: f64,
    /// A row whose gradients are smaller than this learns more slowly. Otherwise a rare input
    /// would learn by heart the few games that it was seen in.
    pub damping: f64,
    /// Decoupled weight decay, as in AdamW.
    pub decay: f64,
    /// The horizon of the weights' moving average, in steps.
    pub averaging_steps: u32,
}

/// A net's tensors, with all that the optimiser keeps about them.
pub struct Optimiser {
    pub model: Vec<Tensor>,
    /// The exponential moving average of `model`. These are the weights that play.
    pub average: Vec<Tensor>,
    /// The number of leading tensors that are sparse tables.
    tables: usize,
    /// Adam's first moment for each tensor. It is empty for a table, which has no momentum.
    means: Vec<Tensor>,
    /// Adam's second moment for each tensor. A table has one value per row.
    variances: Vec<Tensor>,
    pub steps: u64,
}

/// An [`Optimiser`] as a checkpoint stores it. Each tensor has its weights, their average, and its
/// gradient's mean and variance.
#[derive(Serialize, Deserialize)]
pub struct OptimiserState {
    tensors: Vec<[Vec<f32>; 4]>,
    steps: u64,
}

impl OptimiserState {
    pub fn is_finite(&self) -> bool {
        self.tensors
            .iter()
            .flatten()
            .all(|values| values.iter().fold(true, |finite, x| finite & x.is_finite()))
    }
}

impl Optimiser {
    pub fn new(model: Vec<Tensor>, tables: usize) -> Self {
        let zeros = |table_columns: i64| {
            let for_tensor = |(n, tensor): (usize, &Tensor)| match n < tables {
                true => {
                    Tensor::zeros([tensor.size()[0], table_columns], (Kind::Float, tensor.device()))
                }
                false => tensor.zeros_like(),
            };
            model.iter().enumerate().map(for_tensor).collect()
        };
        let (means, variances, average) =
            (zeros(0), zeros(1), model.iter().map(Tensor::copy).collect());
        Self { model, average, tables, means, variances, steps: 0 }
    }

    /// Appends units to a sparse net's body, with these weights.
    pub fn widen(&mut self, more_body: &Tensor) {
        for tensors in [&mut self.model, &mut self.average] {
            let mut model = Model::of(tensors);
            model.widen(more_body);
            *tensors = model.0.into();
        }
        // With no variance, the first steps of the new weights in the heads would be huge.
        for state in [&mut self.means[self.tables], &mut self.variances[self.tables]] {
            let usual =
                state.mean_dim(0, true, Kind::Float).expand([more_body.size()[1] / 2, -1], false);
            *state = Tensor::cat(&[&*state, &usual], 0);
        }
    }

    pub fn step(&mut self, gradients: Vec<Tensor>, sizes: StepSizes) {
        self.steps += 1;
        let unbiased = |beta: f64| 1.0 - beta.powf(self.steps as f64);
        // A young run's average is kept short, or it would lag far behind the model.
        let horizon = f64::from(sizes.averaging_steps).min(self.steps as f64 / 8.0);
        for (n, gradient) in gradients.into_iter().enumerate() {
            let (weights, mean) = (&mut self.model[n], &mut self.means[n]);
            let variance = &mut self.variances[n];
            if n < self.tables {
                let squares = gradient.linalg_norm(2.0, 1, true, Kind::Float).square_();
                let _ = variance.lerp_(&(squares / gradient.size()[1] as f64), 1.0 - BETA_2);
                let deviation = (&*variance / unbiased(BETA_2)).sqrt() + sizes.damping + EPSILON;
                let _ = weights.addcmul_(&gradient, &(deviation.reciprocal() * -sizes.table_rate));
            } else {
                let _ = mean.lerp_(&gradient, 1.0 - BETA_1);
                let _ = variance.lerp_(&gradient.square(), 1.0 - BETA_2);
                let deviation = (&*variance / unbiased(BETA_2)).sqrt() + EPSILON;
                let _ = weights.addcdiv_(mean, &(deviation * (-unbiased(BETA_1) / sizes.rate)));
            }
            if self.steps.is_multiple_of(DECAY_INTERVAL) {
                *weights *= (1.0 - sizes.rate * sizes.decay).powf(DECAY_INTERVAL as f64);
                // The state of a weight that is never used would sink into denormals, which are slow.
                *mean = &*mean * mean.abs().gt(1e-20);
                let _ = variance.clamp_min_(1e-24);
            }
            if self.steps.is_multiple_of(AVERAGE_INTERVAL) {
                let _ =
                    self.average[n].lerp_(weights, (AVERAGE_INTERVAL as f64 / horizon).min(1.0));
            }
        }
    }

    pub fn state(&self) -> OptimiserState {
        let parts = [&self.model, &self.average, &self.means, &self.variances];
        let tensors = (0..self.model.len()).map(|n| parts.map(|part| floats(&part[n]))).collect();
        OptimiserState { tensors, steps: self.steps }
    }

    /// Loads a saved state. Returns `false`, and changes nothing, if its shapes differ.
    pub fn restore(&mut self, state: &OptimiserState) -> bool {
        let parts = [&mut self.model, &mut self.average, &mut self.means, &mut self.variances];
        let fits = |(n, saved): (usize, &[Vec<f32>; 4])| {
            saved.iter().zip(&parts).all(|(values, part)| values.len() == part[n].numel())
        };
        if state.tensors.len() != parts[0].len() || !state.tensors.iter().enumerate().all(fits) {
            return false;
        }
        for (nth, part) in parts.into_iter().enumerate() {
            for (tensor, saved) in part.iter_mut().zip(&state.tensors) {
                *tensor = beside(tensor, &saved[nth]).view_as(tensor);
            }
        }
        self.steps = state.steps;
        true
    }
}

#[cfg(test)]
mod tests {
    use tch::nn::{AdamW, OptimizerConfig, VarStore};

    use super::*;

    const TABLES: usize = 2;

    fn fresh() -> Optimiser {
        let weights = |_| Tensor::from_slice(&[0.5f32, -1.0, 2.0]).view([3, 1]);
        Optimiser::new((0..4).map(weights).collect(), TABLES)
    }

    /// Descends the sum of squares.
    fn descend(optimiser: &mut Optimiser, steps: u32) {
        let sizes = StepSizes {
            rate: 0.01,
            table_rate: 0.01,
            damping: 0.0,
            decay: 0.0,
            averaging_steps: 100,
        };
        for _ in 0..steps {
            optimiser.step(optimiser.model.iter().map(|weights| weights * 2.0).collect(), sizes);
        }
    }

    #[test]
    fn steps_as_libtorchs_adam_does() {
        // With one weight in a row, a table's optimiser is Adam with no momentum.
        for (tensor, beta1) in [(0, 0.0), (TABLES, BETA_1)] {
            let store = VarStore::new(tch::Device::Cpu);
            let weights = store.root().var_copy("weights", &fresh().model[tensor]);
            let mut reference =
                AdamW { wd: 0.0, beta1, ..AdamW::default() }.build(&store, 0.01).unwrap();
            (0..50).for_each(|_| reference.backward_step(&weights.square().sum(Kind::Float)));
            let mut optimiser = fresh();
            descend(&mut optimiser, 50);
            assert!(optimiser.model[tensor].allclose(&weights, 1e-4, 1e-5, false));
        }
    }

    #[test]
    fn a_restored_optimiser_goes_on_as_if_never_stopped() {
        let (mut original, mut restored) = (fresh(), fresh());
        descend(&mut original, 45);
        assert!(restored.restore(&original.state()));
        descend(&mut original, 45);
        descend(&mut restored, 45);
        assert_eq!(restored.state().tensors, original.state().tensors);
        assert_ne!(floats(&restored.average[0]), floats(&restored.model[0]));
    }
}
