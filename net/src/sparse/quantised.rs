//! The sparse net quantised to 16-bit integers: half the memory traffic of floats, and the same
//! results on every processor.

use std::sync::Arc;

use agoge_engine::Bitboard;
use serde::{Deserialize, Serialize};

use super::{BLOCK, CEILING, HEAD, Weights};
use crate::features::{Encoder, Inheritance, Layout};
use crate::kernels::{BODY_SCALE, BodyBlock, HeadRow, MoveRow, PRODUCT_SCALE};

/// The integer that stands for 1.0 in a query and in a move's vector. With the two limits below, no
/// logit can overflow.
pub(super) const MOVE_SCALE: f32 = 256.0;
pub(super) const QUERY_LIMIT: f32 = 8191.0;
const MOVE_LIMIT: f32 = 2000.0;

/// A sparse net that is ready to play, with the features that it was trained on.
pub struct SparseNet<'r, B: Bitboard> {
    pub(super) encoder: Arc<Encoder<'r, B>>,
    pub(super) body: Vec<BodyBlock>,
    pub(super) heads: Vec<HeadRow>,
    /// What one unit of the heads' integer sums is worth.
    pub(super) heads_unit: f32,
    pub(super) heads_bias: [f32; 2 * HEAD],
    /// The weights of each of the three logits.
    pub(super) outcome: [[f32; HEAD]; 3],
    pub(super) outcome_bias: [f32; 3],
    pub(super) moves: Vec<MoveRow>,
}

/// A net as its file holds it: [`Weights`], with the two large tables in integers.
#[derive(Serialize, Deserialize)]
pub struct StoredSparse {
    width: u32,
    body: Vec<i16>,
    heads: Vec<f32>,
    heads_bias: Vec<f32>,
    outcome: Vec<f32>,
    outcome_bias: Vec<f32>,
    moves: Vec<i16>,
}

fn quantise(weights: &[f32], scale: f32, limit: f32) -> Vec<i16> {
    weights
        .iter()
        .map(|&weight| (weight * scale).clamp(-limit, limit).round_ties_even() as i16)
        .collect()
}

impl From<&Weights> for StoredSparse {
    fn from(weights: &Weights) -> Self {
        Self {
            width: weights.width as u32,
            body: quantise(&weights.body, BODY_SCALE, i16::MAX.into()),
            heads: weights.heads.clone(),
            heads_bias: weights.heads_bias.clone(),
            outcome: weights.outcome.clone(),
            outcome_bias: weights.outcome_bias.clone(),
            moves: quantise(&weights.moves, MOVE_SCALE, MOVE_LIMIT),
        }
    }
}

impl From<&StoredSparse> for Weights {
    fn from(stored: &StoredSparse) -> Self {
        let floats = |table: &[i16], scale: f32| {
            table.iter().map(|&weight| f32::from(weight) / scale).collect()
        };
        Self {
            width: stored.width as usize,
            body: floats(&stored.body, BODY_SCALE),
            heads: stored.heads.clone(),
            heads_bias: stored.heads_bias.clone(),
            outcome: stored.outcome.clone(),
            outcome_bias: stored.outcome_bias.clone(),
            moves: floats(&stored.moves, MOVE_SCALE),
        }
    }
}

impl StoredSparse {
    /// This net for other rules. A row with no counterpart is zero, and so says nothing until it is trained.
    /// Gives `None` if the net is not one of the parent's rules.
    pub fn carried(&self, inheritance: &Inheritance) -> Option<Self> {
        let table = |nth: usize, old: &[i16], columns: usize| {
            let nothing = vec![0; columns];
            let row = |source: &Option<usize>| {
                source.map_or(&nothing[..], |row| &old[row * columns..][..columns])
            };
            (old.len() == inheritance.parent_rows[nth] * columns)
                .then(|| inheritance.tables[nth].iter().map(row).collect::<Vec<_>>().concat())
        };
        Some(Self {
            width: self.width,
            body: table(0, &self.body, self.width as usize)?,
            heads: self.heads.clone(),
            heads_bias: self.heads_bias.clone(),
            outcome: self.outcome.clone(),
            outcome_bias: self.outcome_bias.clone(),
            moves: table(1, &self.moves, HEAD)?,
        })
    }

    /// Appends the layout's further inputs, which say nothing until they are trained.
    pub(crate) fn pad(&mut self, layout: &Layout) {
        self.body.resize(layout.inputs.rows() * self.width as usize, 0);
    }

    /// Prepares the weights for inference. Gives `None` if they do not fit the encoder's layout.
    pub(crate) fn unpack<'r, B: Bitboard>(
        &self,
        encoder: Arc<Encoder<'r, B>>,
    ) -> Option<SparseNet<'r, B>> {
        self.fits(encoder.layout()).then(|| self.tables(encoder))
    }

    pub(crate) fn fits(&self, layout: &Layout) -> bool {
        let width = self.width as usize;
        let sizes = [
            (self.body.len(), layout.inputs.rows() * width),
            (self.heads.len(), width * HEAD),
            (self.heads_bias.len(), 2 * HEAD),
            (self.outcome.len(), HEAD * 3),
            (self.outcome_bias.len(), 3),
            (self.moves.len(), layout.moves.rows() * HEAD),
        ];
        width > 0 && width.is_multiple_of(BLOCK) && sizes.iter().all(|(a, b)| a == b)
    }

    #[inline(never)]
    fn tables<'r, B: Bitboard>(&self, encoder: Arc<Encoder<'r, B>>) -> SparseNet<'r, B> {
        let (heads, heads_unit) = self.integer_heads();
        SparseNet {
            encoder,
            body: self.body.as_chunks().0.iter().copied().map(BodyBlock).collect(),
            heads,
            heads_unit,
            heads_bias: std::array::from_fn(|output| self.heads_bias[output]),
            outcome: std::array::from_fn(|logit| {
                std::array::from_fn(|n| self.outcome[3 * n + logit])
            }),
            outcome_bias: std::array::from_fn(|logit| self.outcome_bias[logit]),
            moves: self.moves.as_chunks().0.iter().copied().map(MoveRow).collect(),
        }
    }

    /// Quantises the heads at the finest scale at which no weight and no sum can overflow. Gives
    /// their rows, and what one unit of their sums is worth.
    fn integer_heads(&self) -> (Vec<HeadRow>, f32) {
        let products = self.width as usize / 2;
        let weight = |input: usize, output: usize| self.heads[input * 2 * HEAD + output];
        let column = |output| (0..products).map(move |input| weight(input, output).abs());
        let largest = (0..2 * HEAD).flat_map(column).fold(1e-3, f32::max);
        let heaviest = (0..2 * HEAD).map(|output| column(output).sum()).fold(1e-3, f32::max);
        let scale = (32_000.0 / largest).min(2e9 / (heaviest * CEILING * CEILING * PRODUCT_SCALE));
        let row = |pair: usize| {
            let entry = |n: usize| (weight(2 * pair + n % 2, n / 2) * scale).round() as i16;
            HeadRow(std::array::from_fn(entry))
        };
        ((0..products / 2).map(row).collect(), 1.0 / (scale * PRODUCT_SCALE))
    }
}

impl<'r, B: Bitboard> SparseNet<'r, B> {
    /// Quantises `weights`, which must have been made for the encoder's layout.
    pub fn new(encoder: Arc<Encoder<'r, B>>, weights: &Weights) -> Self {
        StoredSparse::from(weights).tables(encoder)
    }

    pub fn encoder(&self) -> &Arc<Encoder<'r, B>> {
        &self.encoder
    }

    /// The number of units in the body.
    pub fn width(&self) -> usize {
        4 * self.heads.len()
    }
}
