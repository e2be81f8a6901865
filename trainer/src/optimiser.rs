//! AdamW, and a running average of the weights. tch's own optimisers cannot save their state.

use serde::{Deserialize, Serialize};
use tch::Tensor;

use crate::model::{Model, TENSORS, floats};

const BETA_1: f64 = 0.9;
const BETA_2: f64 = 0.999;
const EPSILON: f64 = 1e-8;

/// Averaging and decay are each a pass over every weight, so they are done for several steps at once.
const AVERAGE_INTERVAL: u64 = 4;
const DECAY_INTERVAL: u64 = 32;

pub struct Optimiser {
    pub model: Model,
    /// The model that plays.
    pub average: Model,
    means: Model,
    variances: Model,
    pub steps: u64,
}

/// For each tensor: the weights, their average, and the gradient's mean and variance.
#[derive(Serialize, Deserialize)]
pub struct OptimiserState {
    tensors: Vec<[Vec<f32>; 4]>,
    steps: u64,
}

impl Optimiser {
    pub fn new(model: Model) -> Self {
        let like = |make: fn(&Tensor) -> Tensor| Model(model.0.each_ref().map(make));
        let [average, means, variances] =
            [Tensor::copy, Tensor::zeros_like, Tensor::zeros_like].map(like);
        Self { model, average, means, variances, steps: 0 }
    }

    pub fn step(
        &mut self,
        gradients: [Tensor; TENSORS],
        rate: f64,
        decay: f64,
        averaging_steps: u32,
    ) {
        self.steps += 1;
        let unbiased = |beta: f64| 1.0 - beta.powf(self.steps as f64);
        let step_size = rate * unbiased(BETA_2).sqrt() / unbiased(BETA_1);
        // A young run's average is kept short, or it would lag far behind the model.
        let horizon = f64::from(averaging_steps).min(self.steps as f64 / 8.0);
        for (n, mut gradient) in gradients.into_iter().enumerate() {
            let (weights, mean) = (&mut self.model.0[n], &mut self.means.0[n]);
            let variance = &mut self.variances.0[n];
            // The gradient's memory is reused for its square, and then for the step's divisor.
            let _ = mean.lerp_(&gradient, 1.0 - BETA_1);
            let _ = variance.lerp_(&gradient.square_(), 1.0 - BETA_2);
            let mut divisor = variance.sqrt_out(&gradient);
            divisor += EPSILON;
            divisor *= -1.0 / step_size;
            let _ = weights.addcdiv_(mean, &divisor);
            if self.steps.is_multiple_of(DECAY_INTERVAL) {
                *weights *= (1.0 - rate * decay).powf(DECAY_INTERVAL as f64);
                // The state of a row that is never used would sink into denormals, which are slow.
                *mean = &*mean * mean.abs().gt(1e-20);
                let _ = variance.clamp_min_(1e-24);
            }
            if self.steps.is_multiple_of(AVERAGE_INTERVAL) {
                let _ =
                    self.average.0[n].lerp_(weights, (AVERAGE_INTERVAL as f64 / horizon).min(1.0));
            }
        }
    }

    pub fn state(&self) -> OptimiserState {
        let parts = [&self.model, &self.average, &self.means, &self.variances];
        let tensors = (0..TENSORS).map(|n| parts.map(|part| floats(&part.0[n]))).collect();
        OptimiserState { tensors, steps: self.steps }
    }

    /// Changes nothing and says no if the state is of another shape.
    pub fn restore(&mut self, state: &OptimiserState) -> bool {
        let fits = |(saved, tensor): (&[Vec<f32>; 4], &Tensor)| {
            saved.iter().all(|s| s.len() == tensor.numel())
        };
        if state.tensors.len() != TENSORS || !state.tensors.iter().zip(&self.model.0).all(fits) {
            return false;
        }
        let parts = [&mut self.model, &mut self.average, &mut self.means, &mut self.variances];
        for (nth, part) in parts.into_iter().enumerate() {
            for (tensor, saved) in part.0.iter_mut().zip(&state.tensors) {
                *tensor = Tensor::from_slice(&saved[nth]).view_as(tensor);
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

    fn fresh() -> Optimiser {
        Optimiser::new(Model(std::array::from_fn(|_| Tensor::from_slice(&[0.5f32, -1.0, 2.0]))))
    }

    /// Descends the sum of squares.
    fn descend(optimiser: &mut Optimiser, steps: u32) {
        for _ in 0..steps {
            optimiser.step(
                optimiser.model.0.each_ref().map(|weights| weights * 2.0),
                0.01,
                0.0,
                10,
            );
        }
    }

    #[test]
    fn steps_as_libtorchs_adam_does() {
        let store = VarStore::new(tch::Device::Cpu);
        let weights = store.root().var_copy("weights", &fresh().model.0[0]);
        let mut reference = AdamW { wd: 0.0, ..AdamW::default() }.build(&store, 0.01).unwrap();
        (0..50).for_each(|_| reference.backward_step(&weights.dot(&weights)));
        let mut optimiser = fresh();
        descend(&mut optimiser, 50);
        assert!(optimiser.model.0[0].allclose(&weights, 1e-4, 1e-5, false));
    }

    #[test]
    fn a_restored_optimiser_goes_on_as_if_never_stopped() {
        let (mut original, mut restored) = (fresh(), fresh());
        descend(&mut original, 45);
        assert!(restored.restore(&original.state()));
        descend(&mut original, 45);
        descend(&mut restored, 45);
        assert_eq!(restored.state().tensors, original.state().tensors);
        assert_ne!(floats(&restored.average.0[0]), floats(&restored.model.0[0]));
    }
}
