//! The sparse net in LibTorch: its forward pass, its loss and its gradients.
//!
//! Autograd handles the dense layers. For the two sparse tables it would sort every index of the
//! batch, which costs more than all the rest. A table's gradient is itself an `embedding_bag`,
//! over the transposed bags, so those two are taken that way.

use agoge_selfplay::net::{BLOCK, CEILING, HEAD, Layout, RESTING, Table, Weights};
use agoge_selfplay::search::softmax;
use tch::{Device, Kind, Tensor};

use crate::bags::{Bags, bag_sums};
use crate::batch::Batch;

pub const TENSORS: usize = 6;
/// The first so many tensors are sparse tables.
pub const TABLES: usize = 2;

/// The tensors of [`Weights`], with the two tables in their training form (see [`Table`]).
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

/// The way from a table's training rows to those that play, and back for their gradients.
struct Fold {
    parts: Bags,
    users: Bags,
}

impl Fold {
    fn new(table: &Table) -> Self {
        let mut parts = Bags::default();
        (0..table.rows()).for_each(|row| parts.add(table.parts(row).map(|part| part as i32)));
        Self { users: parts.transposed(table.training_rows()), parts }
    }
}

/// What a model needs to know of its layout.
pub struct Folds([Fold; TABLES]);

impl Folds {
    pub fn new(layout: &Layout) -> Self {
        Self([&layout.inputs, &layout.moves].map(Fold::new))
    }
}

/// The two halves of each block.
fn halves(units: &Tensor) -> [Tensor; 2] {
    let blocks = units.view([-1, 2, BLOCK as i64 / 2]);
    [blocks.select(1, 0), blocks.select(1, 1)]
}

impl Model {
    pub fn new(layout: &Layout, weights: &Weights) -> Self {
        let matrix =
            |values: &[f32], columns: usize| Tensor::from_slice(values).view([-1, columns as i64]);
        let table = |own: &[f32], table: &Table, columns: usize| {
            let mut rows = own.to_vec();
            rows.resize(table.training_rows() * columns, 0.0);
            matrix(&rows, columns)
        };
        Self([
            table(&weights.body, &layout.inputs, weights.width),
            table(&weights.moves, &layout.moves, HEAD),
            matrix(&weights.heads, 2 * HEAD),
            Tensor::from_slice(&weights.heads_bias),
            matrix(&weights.outcome, 3),
            Tensor::from_slice(&weights.outcome_bias),
        ])
    }

    pub fn width(&self) -> usize {
        self.0[0].size()[1] as usize
    }

    /// Appends units to the body. Nothing listens to them yet, so the net's answers stay the same.
    pub fn widen(&mut self, more_body: &Tensor) {
        let [body, _, heads, ..] = &mut self.0;
        let deaf =
            Tensor::zeros([more_body.size()[1] / 2, 2 * HEAD as i64], (Kind::Float, Device::Cpu));
        (*body, *heads) = (Tensor::cat(&[&*body, more_body], 1), Tensor::cat(&[&*heads, &deaf], 0));
    }

    fn tables(&self, folds: &Folds) -> [Tensor; TABLES] {
        std::array::from_fn(|n| folds.0[n].parts.sums(&self.0[n]))
    }

    pub fn weights(&self, folds: &Folds) -> Weights {
        let ([body, moves], [_, _, heads, heads_bias, outcome, outcome_bias]) =
            (self.tables(folds), &self.0);
        Weights {
            width: self.width(),
            body: floats(&body),
            heads: floats(heads),
            heads_bias: floats(heads_bias),
            outcome: floats(outcome),
            outcome_bias: floats(outcome_bias),
            moves: floats(&moves),
        }
    }

    /// From the body's products to the outcome's logits, `[positions, 3]`, and the queries,
    /// `[positions, HEAD]`.
    fn heads(&self, batch: &Batch, products: &Tensor) -> (Tensor, Tensor) {
        let [_, _, heads, heads_bias, outcome, outcome_bias] = &self.0;
        let both = heads_bias.addmm(&products.view([-1, heads.size()[0]]), heads);
        let parts = both.view([batch.positions() as i64, -1]).split(HEAD as i64, 1);
        (outcome_bias.addmm(&parts[0].relu(), outcome), parts[parts.len() - 1].contiguous())
    }

    /// The gradient of `value_weight * value loss + policy loss`, for each tensor.
    pub fn gradients(
        &self,
        folds: &Folds,
        batch: &Batch,
        value_weight: f32,
    ) -> ([Tensor; TENSORS], Losses) {
        let tracked =
            Self(std::array::from_fn(|n| self.0[n].detach().set_requires_grad(n >= TABLES)));
        let [body, moves] = self.tables(folds);
        let mut units = batch.body.sums(&body);
        units += f64::from(RESTING);
        let [left, right] = halves(&units.clamp_(0.0, f64::from(CEILING)));
        let products = (&left * &right).set_requires_grad(true);
        let (outcome_logits, queries) = tracked.heads(batch, &products);
        let value_loss = value_loss(batch, &outcome_logits);
        let policy = policy_gradients(batch, &queries.detach(), &moves);

        let total =
            &value_loss * f64::from(value_weight) + queries.view(-1).dot(&policy.by_query.view(-1));
        let wanted: Vec<&Tensor> = [&products].into_iter().chain(&tracked.0[TABLES..]).collect();
        let mut found = Tensor::run_backward(&[total], &wanted, false, false).into_iter();
        let mut next = || found.next().expect("one gradient for each tensor asked for");
        let (by_product, by_unit) = (next(), units.empty_like());
        for (into, other) in halves(&by_unit).iter().zip([&right, &left]) {
            let _ = by_product.mul_out(into, other);
        }
        let by_sum =
            units.hardtanh_backward_grad_input(&by_unit, &by_unit, 0.0, f64::from(CEILING));
        let by_body = batch.body.transposed(body.size()[0] as usize).sums(&by_sum);
        let tables = [folds.0[0].users.sums(&by_body), folds.0[1].users.sums(&policy.by_moves)];
        let [by_body, by_moves] = tables;
        let losses = Losses { value: value_loss.double_value(&[]) as f32, policy: policy.loss };
        ([by_body, by_moves, next(), next(), next(), next()], losses)
    }
}

fn value_loss(batch: &Batch, logits: &Tensor) -> Tensor {
    let targets = Tensor::from_slice(&batch.outcomes);
    logits.log_softmax(1, Kind::Float).view(-1).dot(&targets) / -(batch.positions() as f64)
}

struct PolicyGradients {
    loss: f32,
    by_query: Tensor,
    by_moves: Tensor,
}

/// Cross-entropy over each position's own moves. Their lists are ragged, and padding them for
/// LibTorch's softmax would cost more than the rest of the policy does.
fn policy_gradients(batch: &Batch, queries: &Tensor, moves: &Tensor) -> PolicyGradients {
    let vectors = batch.moves.sums(moves);
    let mut products = queries.index_select(0, &Tensor::from_slice(&batch.move_owners));
    products *= &vectors;
    let mut by_logit = floats(&products.mv(&Tensor::ones(HEAD as i64, (Kind::Float, Device::Cpu))));
    for ends in batch.move_offsets.windows(2) {
        softmax(&mut by_logit[ends[0] as usize..ends[1] as usize]);
    }
    let positions = batch.positions() as f32;
    let loss = Tensor::from_slice(&by_logit).log().dot(&Tensor::from_slice(&batch.policy));
    for (share, target) in by_logit.iter_mut().zip(&batch.policy) {
        *share = (*share - target) / positions;
    }

    let every_move: Vec<i32> = (0..by_logit.len() as i32).collect();
    let users = batch.moves.transposed(moves.size()[0] as usize);
    let owners: Vec<i32> = users.rows.iter().map(|&mv| batch.move_owners[mv as usize]).collect();
    let shares: Vec<f32> = users.rows.iter().map(|&mv| by_logit[mv as usize]).collect();
    PolicyGradients {
        loss: -loss.double_value(&[]) as f32 / positions,
        by_query: bag_sums(
            &vectors,
            &every_move,
            &batch.move_offsets,
            Some(&Tensor::from_slice(&by_logit)),
        ),
        by_moves: bag_sums(queries, &owners, &users.offsets, Some(&Tensor::from_slice(&shares))),
    }
}

#[cfg(test)]
mod tests;
