//! The sparse, NNUE-style net in training: its forward pass, its loss and its gradients.
//!
//! LibTorch's autograd handles the dense layers. As in other NNUE trainers, the two sparse layers have
//! kernels of their own, which touch only the rows that a batch uses. A test holds them to autograd.

use agoge_engine::Bitboard;
use agoge_net::Simd;
use agoge_net::features::{Encoder, FeatureSet, MoveRows};
use agoge_net::sparse::{BLOCK, CEILING, HEAD, RESTING, Weights};
use tch::{Kind, Tensor};

use crate::Device;
use crate::batch::Batch;
use crate::device::{beside, floats};
use crate::fold::Fold;
use crate::matrix::{Lanes, Matrix};
use crate::parameters::{Gradients, Losses, Parameters};
use crate::targets::Targets;

/// The [`Lanes`] in each half of a block of body units. The halves are multiplied pairwise.
const HALF: usize = BLOCK / 2 / HEAD;

/// The factorisations of the input table and the move table.
pub struct Folds([Fold; 2]);

impl Folds {
    pub fn new<B: Bitboard>(encoder: &Encoder<B>) -> Self {
        let layout = encoder.layout();
        let inputs = match encoder.features() {
            FeatureSet::Activity => Fold::new(&layout.inputs),
            FeatureSet::Pawns => Fold::tied(&layout.inputs, &encoder.twins()),
        };
        Self([inputs, Fold::new(&layout.moves)])
    }
}

/// The parameters of these weights, with the two tables in their training form.
pub fn parameters(Folds([body, moves]): &Folds, weights: &Weights, device: Device) -> Parameters {
    let matrix =
        |values: &[f32], columns: usize| Tensor::from_slice(values).view([-1, columns as i64]);
    let dense = [
        matrix(&weights.heads, 2 * HEAD),
        Tensor::from_slice(&weights.heads_bias),
        matrix(&weights.outcome, 3),
        Tensor::from_slice(&weights.outcome_bias),
    ];
    Parameters {
        tables: vec![
            body.training_table(&weights.body, weights.width),
            moves.training_table(&weights.moves, HEAD),
        ],
        dense: dense.map(|tensor| tensor.to_device(device.0)).into(),
    }
}

/// Appends units to the body. Their outgoing weights are zero, so the net's outputs stay the same.
pub fn widen(parameters: &mut Parameters, more_body: &Matrix) {
    let (body, heads) = (&mut parameters.tables[0], &mut parameters.dense[0]);
    let size = [more_body.columns() / 2, 2 * HEAD].map(|size| size as i64);
    let zero_weights = Tensor::zeros(size, (Kind::Float, heads.device()));
    (*body, *heads) = (body.joined(more_body), Tensor::cat(&[&*heads, &zero_weights], 0));
}

/// One thread's view of a sparse net's [`Parameters`].
pub struct Model<'a> {
    folds: &'a Folds,
    tables: &'a [Matrix],
    dense: [Tensor; 4],
}

impl<'a> Model<'a> {
    pub fn of(parameters: &'a Parameters, folds: &'a Folds) -> Self {
        let dense = std::array::from_fn(|n| parameters.dense[n].detach().set_requires_grad(true));
        Self { folds, tables: &parameters.tables, dense }
    }

    /// The weights for inference, with each table's factors summed.
    pub fn weights(&self) -> Weights {
        let table = |n: usize| self.folds.0[n].playing_table(&self.tables[n]).floats().to_vec();
        let [heads, heads_bias, outcome, outcome_bias] = self.dense.each_ref().map(floats);
        let (width, body, moves) = (self.tables[0].columns(), table(0), table(1));
        Weights { width, body, heads, heads_bias, outcome, outcome_bias, moves }
    }

    /// Runs the dense layers on the body's pairwise products. Gives the outcome logits,
    /// `[positions, 3]`, and the policy queries, `[positions, HEAD]`.
    fn heads(&self, positions: usize, products: &Tensor) -> (Tensor, Tensor) {
        let [heads, heads_bias, outcome, outcome_bias] = &self.dense;
        let both = heads_bias.addmm(&products.view([-1, heads.size()[0]]), heads);
        let parts = both.view([positions as i64, -1]).split(HEAD as i64, 1);
        (outcome_bias.addmm(&parts[0].relu(), outcome), parts[parts.len() - 1].contiguous())
    }

    /// The gradients of a shard that is this `share` of its batch. A local named `by_x` is the gradient
    /// with respect to `x`.
    pub fn gradients(&self, mut shard: Batch, share: f32, value_weight: f32) -> Gradients {
        let [body_fold, move_fold] = &self.folds.0;
        let body = body_fold.gather(&self.tables[0], &mut shard.body.rows);
        let moves = move_fold.gather(&self.tables[1], shard.moves.as_flattened_mut());

        let mut units = shard.body.sums(&body.weights);
        let products = beside(&self.dense[0], activate(&mut units).floats());
        let products = products.set_requires_grad(true);
        let (outcome_logits, queries) = self.heads(shard.positions(), &products);
        let value_loss = value_loss(&shard.outcomes, &outcome_logits) * f64::from(share);
        let policy = policy_gradients(
            (&shard.moves, &shard.targets),
            &to_matrix(&queries, HEAD),
            &moves.weights,
            share / shard.positions() as f32,
        );

        let by_query = beside(&queries, policy.by_query.floats());
        let total = &value_loss * f64::from(value_weight) + queries.view(-1).dot(&by_query);
        let wanted: Vec<&Tensor> = self.dense.iter().chain([&products]).collect();
        let mut dense = Tensor::run_backward(&[total], &wanted, false, false);
        let by_product = dense.pop().expect("one gradient for each tensor asked for");
        let by_sum = activation_gradients(units, &to_matrix(&by_product, HEAD));
        let by_body = shard.body.transposed(body.weights.rows()).sums(&by_sum);
        let tables = [body_fold.spread(body, by_body), move_fold.spread(moves, policy.by_moves)];
        Gradients {
            tables: tables.map(Vec::from).into(),
            dense,
            losses: Losses { value: value_loss.double_value(&[]) as f32, policy: policy.loss },
        }
    }
}

fn to_matrix(tensor: &Tensor, columns: usize) -> Matrix {
    let mut matrix = Matrix::zeros(tensor.numel() / columns, columns);
    tensor.to_device(tch::Device::Cpu).copy_data(matrix.floats_mut(), tensor.numel());
    matrix
}

/// Turns the sums of rows into the body's clipped units, and gives their pairwise products.
fn activate(sums: &mut Matrix) -> Matrix {
    let mut lanes = Vec::with_capacity(sums.lanes.len() / 2);
    Simd::best().accelerate(
        #[inline(always)]
        || {
            for block in sums.lanes.as_chunks_mut::<{ 2 * HALF }>().0 {
                for sum in block.iter_mut() {
                    *sum = Lanes::from_fn(|n| (sum.0[n] + RESTING).clamp(0.0, CEILING));
                }
                for left in 0..HALF {
                    lanes.push(Lanes::from_fn(|n| block[left].0[n] * block[left + HALF].0[n]));
                }
            }
        },
    );
    Matrix { lanes, stride: sums.stride / 2 }
}

/// Backpropagates through [`activate`]: replaces each unit with the gradient of its sum.
fn activation_gradients(mut units: Matrix, by_product: &Matrix) -> Matrix {
    #[inline(always)]
    fn through(own: &Lanes, other: &Lanes, by_product: &Lanes) -> Lanes {
        Lanes::from_fn(|n| {
            let unclipped = by_product.0[n] * other.0[n];
            if (own.0[n] > 0.0) & (own.0[n] < CEILING) { unclipped } else { 0.0 }
        })
    }
    Simd::best().accelerate(
        #[inline(always)]
        || {
            let blocks = units.lanes.as_chunks_mut::<{ 2 * HALF }>().0;
            for (block, by_product) in blocks.iter_mut().zip(by_product.lanes.as_chunks::<HALF>().0)
            {
                for (nth, by_product) in by_product.iter().enumerate() {
                    let (left, right) = (block[nth], block[nth + HALF]);
                    block[nth] = through(&left, &right, by_product);
                    block[nth + HALF] = through(&right, &left, by_product);
                }
            }
        },
    );
    units
}

/// The value head's mean cross-entropy. `outcomes` are each position's target probabilities of a
/// win, a draw and a loss.
pub fn value_loss(outcomes: &[f32], logits: &Tensor) -> Tensor {
    let targets = beside(logits, outcomes);
    logits.log_softmax(1, Kind::Float).view(-1).dot(&targets) / -((outcomes.len() / 3) as f64)
}

/// The policy loss, and its gradients with respect to the queries and to the move table.
struct PolicyGradients {
    loss: f32,
    by_query: Matrix,
    by_moves: Matrix,
}

/// Runs the policy forwards and backwards a position at a time, while its moves' vectors are in the
/// processor's cache. Each position's loss counts with this `weight`.
fn policy_gradients(
    (moves, targets): (&[MoveRows], &Targets),
    queries: &Matrix,
    table: &Matrix,
    weight: f32,
) -> PolicyGradients {
    let mut found = PolicyGradients {
        loss: 0.0,
        by_query: Matrix::zeros(queries.rows(), HEAD),
        by_moves: Matrix::zeros(table.rows(), HEAD),
    };
    let (mut vectors, mut logits) = (Vec::new(), Vec::new());
    Simd::best().accelerate(
        #[inline(always)]
        || {
            let (table, by_moves) = (&table.lanes[..], &mut found.by_moves.lanes[..]);
            for (nth, query) in queries.lanes.iter().enumerate() {
                let moves = &moves[targets.actions(nth)];
                vectors.resize(vectors.len().max(moves.len()), Lanes::ZERO);
                logits.resize(moves.len(), 0.0);
                for ((rows, vector), logit) in moves.iter().zip(&mut vectors).zip(&mut logits) {
                    let mut sum = table[rows[0] as usize];
                    for &row in &rows[1..] {
                        sum += table[row as usize];
                    }
                    (*vector, *logit) = (sum, sum.dot(*query));
                }
                found.loss += weight * targets.turn_into_gradients_at(nth, &mut logits);
                let (query, mut by_query) = (query.times(weight), Lanes::ZERO);
                for ((rows, vector), &by_logit) in moves.iter().zip(&vectors).zip(&logits) {
                    by_query += vector.times(by_logit);
                    let by_vector = query.times(by_logit);
                    for &row in rows {
                        by_moves[row as usize] += by_vector;
                    }
                }
                found.by_query.lanes[nth] = by_query.times(weight);
            }
        },
    );
    found
}

#[cfg(test)]
mod tests;
