//! The optimiser, and a running average of the weights. tch's own optimisers cannot save their state.
//!
//! The dense layers take AdamW in LibTorch, and the sparse tables the step in [`rows`].

mod rows;

use serde::{Deserialize, Serialize};
use tch::{Kind, Tensor};

use crate::crew::Crew;
use crate::device::{beside, floats};
use crate::matrix::Matrix;
use crate::model;
use crate::parameters::{Gradients, Parameters};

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

/// What one step does besides following the gradient.
struct Step {
    number: u64,
    sizes: StepSizes,
    /// The share of each weight that decay leaves, if decay is due.
    kept: Option<f64>,
    /// The share of the way that the average moves towards the weights, if that is due.
    averaged: Option<f64>,
}

impl Step {
    fn new(number: u64, sizes: StepSizes) -> Self {
        // A young run's average is kept short, or it would lag far behind the model.
        let horizon = f64::from(sizes.averaging_steps).min(number as f64 / 8.0);
        let kept = (1.0 - sizes.rate * sizes.decay).powf(DECAY_INTERVAL as f64);
        let averaged = (AVERAGE_INTERVAL as f64 / horizon).min(1.0);
        Self {
            number,
            sizes,
            kept: number.is_multiple_of(DECAY_INTERVAL).then_some(kept),
            averaged: number.is_multiple_of(AVERAGE_INTERVAL).then_some(averaged),
        }
    }

    /// What a moving average that began at zero is divided by.
    fn unbiased(&self, beta: f64) -> f64 {
        1.0 - beta.powf(self.number as f64)
    }
}

/// A net's weights, with all that the optimiser keeps about them.
pub struct Optimiser {
    pub model: Parameters,
    /// The exponential moving average of `model`. These are the weights that play.
    pub average: Parameters,
    /// Adam's first and second moments for each dense tensor.
    means: Vec<Tensor>,
    variances: Vec<Tensor>,
    /// For each table, the second moment of each row.
    row_variances: Vec<Vec<f32>>,
    pub steps: u64,
}

/// An [`Optimiser`] as a checkpoint stores it. Each table, and then each dense tensor, has its weights, their
/// average, and its gradient's mean and variance. A table has no mean.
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
    pub fn new(model: Parameters) -> Self {
        let zeros = || model.dense.iter().map(Tensor::zeros_like).collect();
        Self {
            means: zeros(),
            variances: zeros(),
            row_variances: model.tables.iter().map(|table| vec![0.0; table.rows()]).collect(),
            average: model.clone(),
            model,
            steps: 0,
        }
    }

    /// Appends units to a sparse net's body, with these weights.
    pub fn widen(&mut self, more_body: &Matrix) {
        model::widen(&mut self.model, more_body);
        model::widen(&mut self.average, more_body);
        // With no variance, the first steps of the new weights in the heads would be huge.
        for state in [&mut self.means[0], &mut self.variances[0]] {
            let size = [more_body.columns() as i64 / 2, -1];
            let usual = state.mean_dim(0, true, Kind::Float).expand(size, false);
            *state = Tensor::cat(&[&*state, &usual], 0);
        }
    }

    pub fn step(&mut self, gradients: &Gradients, sizes: StepSizes, crew: &Crew) {
        self.steps += 1;
        let step = Step::new(self.steps, sizes);
        for (n, terms) in gradients.tables.iter().enumerate() {
            let tables = [&mut self.model.tables[n], &mut self.average.tables[n]];
            rows::step(tables, &mut self.row_variances[n], terms, &step, crew);
        }
        for (n, gradient) in gradients.dense.iter().enumerate() {
            let (weights, mean) = (&mut self.model.dense[n], &mut self.means[n]);
            let variance = &mut self.variances[n];
            let _ = mean.lerp_(gradient, 1.0 - BETA_1);
            let _ = variance.lerp_(&gradient.square(), 1.0 - BETA_2);
            let deviation = (&*variance / step.unbiased(BETA_2)).sqrt() + EPSILON;
            let _ = weights.addcdiv_(mean, &(deviation * (-step.unbiased(BETA_1) / sizes.rate)));
            if let Some(kept) = step.kept {
                *weights *= kept;
                // The state of a weight that is never used would sink into denormals, which are slow.
                *mean = &*mean * mean.abs().gt(1e-20);
                let _ = variance.clamp_min_(1e-24);
            }
            if let Some(share) = step.averaged {
                let _ = self.average.dense[n].lerp_(weights, share);
            }
        }
    }

    pub fn state(&self) -> OptimiserState {
        let tables = self.row_variances.iter().enumerate().map(|(n, variances)| {
            let [model, average] = [&self.model, &self.average].map(|all| all.tables[n].floats());
            [model, average, &[], variances].map(<[f32]>::to_vec)
        });
        let parts = [&self.model.dense, &self.average.dense, &self.means, &self.variances];
        let dense = (0..self.means.len()).map(|n| parts.map(|part| floats(&part[n])));
        OptimiserState { tensors: tables.chain(dense).collect(), steps: self.steps }
    }

    /// Loads a saved state. Returns `false`, and changes nothing, if its shapes differ.
    pub fn restore(&mut self, state: &OptimiserState) -> bool {
        let tables = self.model.tables.iter().map(|table| (table.floats().len(), table.rows()));
        let sizes = (tables.map(|(size, rows)| [size, size, 0, rows]))
            .chain(self.means.iter().map(|tensor| [tensor.numel(); 4]));
        if !sizes.eq(state.tensors.iter().map(|saved| saved.each_ref().map(Vec::len))) {
            return false;
        }
        let (tables, dense) = state.tensors.split_at(self.row_variances.len());
        for (n, [model, average, _, variances]) in tables.iter().enumerate() {
            self.model.tables[n].floats_mut().copy_from_slice(model);
            self.average.tables[n].floats_mut().copy_from_slice(average);
            self.row_variances[n].copy_from_slice(variances);
        }
        let parts =
            [&mut self.model.dense, &mut self.average.dense, &mut self.means, &mut self.variances];
        for (nth, part) in parts.into_iter().enumerate() {
            for (tensor, saved) in part.iter_mut().zip(dense) {
                *tensor = beside(tensor, &saved[nth]).view_as(tensor);
            }
        }
        self.steps = state.steps;
        true
    }
}

#[cfg(test)]
mod tests;
