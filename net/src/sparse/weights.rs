//! A net's weights in floating point: what the trainer starts from and hands back.

use agoge_engine::random::Rng;
use rand::RngExt;

use super::HEAD;
use crate::features::Layout;

/// A sparse net's weights in floating point. Matrices are row-major, with a row for each input.
#[derive(Clone, Debug)]
pub struct Weights {
    pub width: usize,
    /// `[inputs, width]`: the active rows sum to the body.
    pub body: Vec<f32>,
    /// `[width / 2, 2 * HEAD]`: the value head's hidden layer, then the query for moves.
    pub heads: Vec<f32>,
    pub heads_bias: Vec<f32>,
    /// `[HEAD, 3]`: the win, draw and loss logits.
    pub outcome: Vec<f32>,
    pub outcome_bias: Vec<f32>,
    /// `[move_rows, HEAD]`: a move's rows sum to its vector, whose dot product with the query is
    /// its logit.
    pub moves: Vec<f32>,
}

impl Weights {
    /// A net that knows nothing: its values are near 0 and its policy nearly flat.
    pub fn random(layout: &Layout, width: usize, rng: &mut Rng) -> Self {
        let mut uniform = |count: usize, bound: f32| -> Vec<f32> {
            (0..count).map(|_| rng.random_range(-bound..bound)).collect()
        };
        Self {
            width,
            body: uniform(layout.inputs.rows() * width, 0.02),
            heads: uniform(width * HEAD, (6.0 / width as f32).sqrt()),
            heads_bias: vec![0.0; 2 * HEAD],
            outcome: uniform(HEAD * 3, 0.1),
            outcome_bias: vec![0.0; 3],
            moves: uniform(layout.moves.rows() * HEAD, 0.05),
        }
    }

    pub fn is_finite(&self) -> bool {
        let Self { width: _, body, heads, heads_bias, outcome, outcome_bias, moves } = self;
        let tables = [body, heads, heads_bias, outcome, outcome_bias, moves];
        tables.iter().all(|table| table.iter().fold(true, |finite, x| finite & x.is_finite()))
    }
}
