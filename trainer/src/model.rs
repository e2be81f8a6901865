//! The sparse net in LibTorch: its forward pass, its loss and its gradients.
//!
//! Autograd handles the dense layers. For the two sparse tables it would sort every index of the
//! batch, which costs more than all the rest. A table's gradient is itself an `embedding_bag`,
//! over the transposed bags, so those two are taken that way.

use agoge_selfplay::net::{CEILING, HEAD, Layout, Weights};
use tch::{Device, Kind, Tensor};

use crate::batch::{Bags, Batch, body_row_count};

/// The linear term has few weights and a long way to go, so each step counts this much more.
const LINEAR_GAIN: f32 = 2.0;

pub const TENSORS: usize = 7;

/// The tensors of [`Weights`], with the body in its training form (see `batch`) and the
/// linear term by group.
pub struct Model(pub [Tensor; TENSORS]);

#[derive(Clone, Copy, Debug, Default)]
pub struct Losses {
    pub value: f32,
    pub policy: f32,
}

pub fn floats(tensor: &Tensor) -> Vec<f32> {
    let mut values = vec![0.0; tensor.numel()];
    tensor.copy_data(&mut values, tensor.numel());
    values
}

/// For each bag, the sum of its rows of `table`, each times its weight if there are any.
fn bag_sums(table: &Tensor, rows: &Tensor, offsets: &[i32], weights: Option<&Tensor>) -> Tensor {
    let offsets = Tensor::from_slice(offsets);
    Tensor::internal_embedding_bag_forward_only(
        table, rows, &offsets, false, 0, false, weights, true, -1,
    )
    .0
}

impl Bags {
    fn sums(&self, table: &Tensor) -> Tensor {
        bag_sums(table, &Tensor::from_slice(&self.rows), &self.offsets, None)
    }
}

/// The forward pass from the body's sums on.
struct Heads {
    /// `[positions, 3]`.
    outcome_logits: Tensor,
    /// `[positions, HEAD]`.
    queries: Tensor,
}

impl Model {
    pub fn new(layout: &Layout, weights: &Weights) -> Self {
        let matrix =
            |values: &[f32], columns: usize| Tensor::from_slice(values).view([-1, columns as i64]);
        let mut body = weights.body.clone();
        body.resize(body_row_count(layout) * weights.width, 0.0);
        Self([
            matrix(&body, weights.width),
            matrix(&weights.moves, HEAD),
            Tensor::zeros(layout.group_count as i64, (Kind::Float, Device::Cpu)),
            matrix(&weights.heads, 2 * HEAD),
            Tensor::from_slice(&weights.heads_bias),
            matrix(&weights.outcome, 3),
            Tensor::from_slice(&weights.outcome_bias),
        ])
    }

    pub fn weights(&self, layout: &Layout) -> Weights {
        let mut inputs = Bags { rows: Vec::new(), offsets: vec![0] };
        for input in 0..layout.inputs() as u32 {
            inputs.add_inputs(layout, [input]);
        }
        let [body, moves, linear, heads, heads_bias, outcome, outcome_bias] = &self.0;
        let linear = floats(linear);
        Weights {
            width: body.size()[1] as usize,
            body: floats(&inputs.sums(body)),
            linear: layout
                .groups
                .iter()
                .map(|&group| LINEAR_GAIN * linear[group as usize])
                .collect(),
            heads: floats(heads),
            heads_bias: floats(heads_bias),
            outcome: floats(outcome),
            outcome_bias: floats(outcome_bias),
            moves: floats(moves),
        }
    }

    fn heads(&self, batch: &Batch, body_sums: &Tensor) -> Heads {
        let [_, _, linear, heads, heads_bias, outcome, outcome_bias] = &self.0;
        let both = heads_bias.addmm(&body_sums.clamp(0.0, f64::from(CEILING)), heads);
        let counts = Tensor::from_slice(&batch.group_counts).view([batch.positions() as i64, -1]);
        let for_and_against = Tensor::from_slice(&[LINEAR_GAIN, 0.0, -LINEAR_GAIN]);
        let by_position = both.view([batch.positions() as i64, -1]);
        let hidden = by_position.narrow(1, 0, HEAD as i64).relu();
        Heads {
            outcome_logits: outcome_bias.addmm(&hidden, outcome)
                + counts.mv(linear).outer(&for_and_against),
            queries: by_position.narrow(1, -(HEAD as i64), HEAD as i64).contiguous(),
        }
    }

    /// The gradient of `value_weight * value loss + policy loss`, for each tensor.
    pub fn gradients(&self, batch: &Batch, value_weight: f32) -> ([Tensor; TENSORS], Losses) {
        let tracked = Self(std::array::from_fn(|n| self.0[n].detach().set_requires_grad(n >= 2)));
        let [body, moves, dense @ ..] = &tracked.0;
        let body_sums = batch.body.sums(body).set_requires_grad(true);
        let heads = tracked.heads(batch, &body_sums);
        let value_loss = value_loss(batch, &heads.outcome_logits);

        let (queries, move_vectors) = (heads.queries.detach(), batch.moves.sums(moves));
        let logits = move_logits(batch, &queries, &move_vectors).set_requires_grad(true);
        let policy_loss = policy_loss(batch, &logits);
        let by_logit = Tensor::run_backward(&[&policy_loss], &[&logits], false, false).remove(0);

        let every_move = Tensor::arange(batch.policy.len() as i64, (Kind::Int, Device::Cpu));
        let by_query = bag_sums(&move_vectors, &every_move, &batch.move_offsets, Some(&by_logit));
        let total =
            &value_loss * f64::from(value_weight) + (&heads.queries * by_query).sum(Kind::Float);
        let wanted: Vec<&Tensor> = [&body_sums].into_iter().chain(dense).collect();
        let mut found = Tensor::run_backward(&[total], &wanted, false, false).into_iter();

        let users = batch.moves.transposed(moves.size()[0] as usize);
        let by_logit = floats(&by_logit);
        let owners: Vec<i32> =
            users.rows.iter().map(|&mv| batch.move_owners[mv as usize]).collect();
        let shares: Vec<f32> = users.rows.iter().map(|&mv| by_logit[mv as usize]).collect();
        let mut next = || found.next().expect("one gradient for each tensor asked for");
        let by_body = batch.body.transposed(body.size()[0] as usize).sums(&next());
        let by_moves = bag_sums(
            &queries,
            &Tensor::from_slice(&owners),
            &users.offsets,
            Some(&Tensor::from_slice(&shares)),
        );
        let [value, policy] = [value_loss, policy_loss].map(|loss| loss.double_value(&[]) as f32);
        ([by_body, by_moves, next(), next(), next(), next(), next()], Losses { value, policy })
    }
}

fn move_logits(batch: &Batch, queries: &Tensor, move_vectors: &Tensor) -> Tensor {
    let mut products = queries.index_select(0, &Tensor::from_slice(&batch.move_owners));
    products *= move_vectors;
    products.mv(&Tensor::ones(HEAD as i64, (Kind::Float, Device::Cpu)))
}

fn value_loss(batch: &Batch, logits: &Tensor) -> Tensor {
    let targets = Tensor::from_slice(&batch.outcomes);
    logits.log_softmax(1, Kind::Float).view(-1).dot(&targets) / -(batch.positions() as f64)
}

/// Cross-entropy over each position's own moves, which are laid out in rows of equal length.
fn policy_loss(batch: &Batch, logits: &Tensor) -> Tensor {
    let counts = || batch.move_offsets.windows(2).map(|ends| i64::from(ends[1] - ends[0]));
    let (positions, widest) = (batch.positions() as i64, counts().max().unwrap_or(1));
    let mut cells = Vec::with_capacity(batch.policy.len());
    (0..).zip(counts()).for_each(|(row, count)| cells.extend(row * widest..row * widest + count));
    let cells = Tensor::from_slice(&cells);
    let padded = Tensor::full([positions, widest], -1e4, (Kind::Float, Device::Cpu))
        .put(&cells, logits, false);
    let log_shares = padded.log_softmax(1, Kind::Float).take(&cells);
    log_shares.dot(&Tensor::from_slice(&batch.policy)) / -(positions as f64)
}

#[cfg(test)]
mod tests;
