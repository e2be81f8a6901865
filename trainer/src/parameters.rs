//! A net's weights and gradients, in the form that the optimiser takes for any architecture.

use tch::Tensor;

use crate::matrix::Matrix;

/// All the weights of a net in training.
pub struct Parameters {
    /// The sparse tables, of which a step touches only some rows. A residual net has none.
    pub tables: Vec<Matrix>,
    pub dense: Vec<Tensor>,
}

impl Clone for Parameters {
    fn clone(&self) -> Self {
        Self { tables: self.tables.clone(), dense: self.dense.iter().map(Tensor::copy).collect() }
    }
}

/// A term of a table's gradient, which is zero outside some rows.
pub struct RowGradients {
    /// The numbers of those rows, in rising order.
    pub rows: Vec<u32>,
    pub values: Matrix,
    /// The share of a usual step that those rows take. All the terms that have a row agree on it.
    pub pace: f32,
}

/// A batch's mean losses, one for each head.
#[derive(Clone, Copy, Debug, Default)]
pub struct Losses {
    pub value: f32,
    pub policy: f32,
}

/// The gradient of `value_weight * value loss + policy loss`, laid out as [`Parameters`].
pub struct Gradients {
    /// For each table, the terms whose sum is its gradient.
    pub tables: Vec<Vec<RowGradients>>,
    pub dense: Vec<Tensor>,
    pub losses: Losses,
}

impl Gradients {
    /// The sum of the gradients of two shards of a batch.
    pub fn plus(mut self, other: Self) -> Self {
        self.tables.iter_mut().zip(other.tables).for_each(|(terms, more)| terms.extend(more));
        self.dense.iter_mut().zip(other.dense).for_each(|(sum, more)| *sum += more);
        self.losses.value += other.losses.value;
        self.losses.policy += other.losses.policy;
        self
    }
}
