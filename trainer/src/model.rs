//! The sparse, NNUE-style net in LibTorch: its forward pass, its loss and its gradients.
//!
//! Autograd handles the dense layers. For the two sparse tables it would sort every index of the
//! batch, which costs more than all the rest. A table's gradient is itself an `embedding_bag`,
//! over the transposed bags, so those two are taken that way.

use agoge_net::features::{Layout, RowTable};
use agoge_net::sparse::{BLOCK, CEILING, HEAD, RESTING, Weights};
use tch::{Kind, Tensor};

use crate::bags::{Bags, bag_sums};
use crate::batch::Batch;
use crate::device::{beside, floats};

/// The number of tensors in a [`Model`].
pub const TENSORS: usize = 6;
/// The number of leading tensors that are sparse tables: the inputs' and the moves'.
pub const TABLES: usize = 2;

/// The tensors of [`Weights`], with the two tables in their training form (see [`RowTable`]).
pub struct Model(pub [Tensor; TENSORS]);

/// A batch's mean losses, one for each head.
#[derive(Clone, Copy, Debug, Default)]
pub struct Losses {
    pub value: f32,
    pub policy: f32,
}

/// A table's feature factorisation: each row that plays is the sum of some training rows.
struct Fold {
    /// The training rows that add up to each playing row.
    parts: Bags,
    /// The transpose of `parts`, which carries gradients back to the training rows.
    users: Bags,
}

impl Fold {
    fn new(table: &RowTable) -> Self {
        let mut parts = Bags::default();
        (0..table.rows()).for_each(|row| parts.add(table.parts(row).map(|part| part as i32)));
        Self { users: parts.transposed(table.training_rows()), parts }
    }
}

/// The factorisations of the input table and the move table.
pub struct Folds([Fold; TABLES]);

impl Folds {
    pub fn new(layout: &Layout) -> Self {
        Self([&layout.inputs, &layout.moves].map(Fold::new))
    }
}

/// Splits each block of body units into the two halves that are multiplied pairwise.
fn halves(units: &Tensor) -> [Tensor; 2] {
    let blocks = units.view([-1, 2, BLOCK as i64 / 2]);
    [blocks.select(1, 0), blocks.select(1, 1)]
}

impl Model {
    pub fn new(layout: &Layout, weights: &Weights) -> Self {
        let matrix =
            |values: &[f32], columns: usize| Tensor::from_slice(values).view([-1, columns as i64]);
        let table = |own: &[f32], table: &RowTable, columns: usize| {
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

    /// A model that shares these tensors' storage.
    pub fn of(tensors: &[Tensor]) -> Self {
        Self(std::array::from_fn(|n| tensors[n].shallow_clone()))
    }

    pub fn width(&self) -> usize {
        self.0[0].size()[1] as usize
    }

    /// Appends units to the body. Their outgoing weights are zero, so the net's outputs stay the
    /// same.
    pub fn widen(&mut self, more_body: &Tensor) {
        let [body, _, heads, ..] = &mut self.0;
        let zero_weights =
            Tensor::zeros([more_body.size()[1] / 2, 2 * HEAD as i64], (Kind::Float, body.device()));
        (*body, *heads) =
            (Tensor::cat(&[&*body, more_body], 1), Tensor::cat(&[&*heads, &zero_weights], 0));
    }

    fn tables(&self, folds: &Folds) -> [Tensor; TABLES] {
        std::array::from_fn(|n| folds.0[n].parts.sums(&self.0[n]))
    }

    /// The weights for inference, with each table's factors summed.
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

    /// Runs the dense layers on the body's pairwise products. Gives the outcome logits,
    /// `[positions, 3]`, and the policy queries, `[positions, HEAD]`.
    fn heads(&self, batch: &Batch, products: &Tensor) -> (Tensor, Tensor) {
        let [_, _, heads, heads_bias, outcome, outcome_bias] = &self.0;
        let both = heads_bias.addmm(&products.view([-1, heads.size()[0]]), heads);
        let parts = both.view([batch.positions() as i64, -1]).split(HEAD as i64, 1);
        (outcome_bias.addmm(&parts[0].relu(), outcome), parts[parts.len() - 1].contiguous())
    }

    /// Each tensor's gradient of `value_weight * value loss + policy loss`. A local named `by_x` is
    /// the gradient with respect to `x`.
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
        let value_loss = value_loss(&batch.outcomes, &outcome_logits);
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

/// The value head's mean cross-entropy. `outcomes` are each position's target probabilities of a
/// win, a draw and a loss.
pub fn value_loss(outcomes: &[f32], logits: &Tensor) -> Tensor {
    let targets = beside(logits, outcomes);
    logits.log_softmax(1, Kind::Float).view(-1).dot(&targets) / -((outcomes.len() / 3) as f64)
}

/// The policy loss, and its gradients with respect to the queries and to the move table.
struct PolicyGradients {
    loss: f32,
    by_query: Tensor,
    by_moves: Tensor,
}

/// Backpropagates the policy loss by hand. Positions have different numbers of moves, and padding
/// them for LibTorch would cost more than the rest of the policy does, so `Targets` computes the
/// loss.
fn policy_gradients(batch: &Batch, queries: &Tensor, moves: &Tensor) -> PolicyGradients {
    let vectors = batch.moves.sums(moves);
    let mut products = queries.index_select(0, &beside(queries, &batch.move_owners));
    products *= &vectors;
    let mut by_logit = floats(&products.mv(&beside(queries, &[1f32; HEAD])));
    let loss = batch.targets.turn_into_gradients(&mut by_logit);

    let every_move: Vec<i32> = (0..by_logit.len() as i32).collect();
    let users = batch.moves.transposed(moves.size()[0] as usize);
    let owners: Vec<i32> = users.rows.iter().map(|&mv| batch.move_owners[mv as usize]).collect();
    let shares: Vec<f32> = users.rows.iter().map(|&mv| by_logit[mv as usize]).collect();
    PolicyGradients {
        loss,
        by_query: bag_sums(
            &vectors,
            &every_move,
            &batch.targets.offsets,
            Some(&beside(queries, &by_logit)),
        ),
        by_moves: bag_sums(queries, &owners, &users.offsets, Some(&beside(queries, &shares))),
    }
}

#[cfg(test)]
mod tests;
