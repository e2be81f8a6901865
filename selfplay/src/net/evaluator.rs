//! Runs a net on positions.

use agoge_engine::fog::Snapshot;
use agoge_engine::{Bitboard, BySide, Move, Position};

use super::kernels::{BodyBlock, MoveRow};
use super::quantised::{BODY_CEILING, Head, MOVE_SCALE, QUERY_LIMIT};
use super::{BLOCK, Encoder, HEAD, MoveRows, MoveScratch, Net, Recollection, Simd};
use crate::search::{Evaluator, Prospects, softmax};

pub struct NetEvaluator<'a, B: Bitboard> {
    encoder: &'a Encoder<'a, B>,
    net: &'a Net,
    simd: Simd,
    inputs: Vec<u32>,
    body: Vec<BodyBlock>,
    move_rows: Vec<MoveRows>,
    scratch: MoveScratch<B>,
}

impl<'a, B: Bitboard> NetEvaluator<'a, B> {
    /// The net must have been made for the encoder's layout.
    pub fn new(encoder: &'a Encoder<'a, B>, net: &'a Net) -> Self {
        Self {
            encoder,
            net,
            simd: Simd::best(),
            inputs: Vec::new(),
            body: vec![BodyBlock([0; BLOCK]); net.blocks],
            move_rows: Vec::new(),
            scratch: MoveScratch::default(),
        }
    }

    pub fn with_simd(self, simd: Simd) -> Self {
        Self { simd, ..self }
    }

    /// The policy in the fog, from what the mover sees and remembers.
    pub fn fog_logits(
        &mut self,
        snapshot: &Snapshot<B>,
        memory: &[Recollection],
        moves: &[Move],
        logits: &mut Vec<f32>,
    ) {
        let attacks = self.encoder.fog_inputs(snapshot, memory, &mut self.inputs);
        self.run_policy(snapshot.visible(), attacks, moves, logits);
    }

    #[inline(always)]
    fn run_body(&mut self) {
        self.simd.body(&self.net.body, &self.inputs, BODY_CEILING, &mut self.body);
    }

    fn run_policy(
        &mut self,
        position: &Position<B>,
        attacks: BySide<B>,
        moves: &[Move],
        logits: &mut Vec<f32>,
    ) {
        self.run_body();
        let units = self.run_head(&self.net.query);
        let scaled = |n: usize| (units[n] * MOVE_SCALE).clamp(-QUERY_LIMIT, QUERY_LIMIT);
        let query = MoveRow(std::array::from_fn(|n| nearest_integer(scaled(n))));
        self.move_rows.clear();
        self.encoder.move_rows(position, attacks, moves, &mut self.scratch, &mut self.move_rows);
        logits.resize(moves.len(), 0.0);
        let unit = 1.0 / (MOVE_SCALE * MOVE_SCALE);
        self.simd.logits(&self.net.moves, &query, &self.move_rows, unit, logits);
    }

    #[inline(always)]
    fn run_head(&self, head: &Head) -> [f32; HEAD] {
        let sums = self.simd.head(&head.rows, &self.body);
        std::array::from_fn(|n| sums[n] as f32 * head.unit + head.bias[n])
    }
}

/// Sums in four lanes, which lets the compiler vectorise it.
#[inline(always)]
fn rectified_dot(units: &[f32; HEAD], weights: &[f32; HEAD]) -> f32 {
    let mut lanes = [0.0; 4];
    for (units, weights) in units.as_chunks::<4>().0.iter().zip(weights.as_chunks::<4>().0) {
        for n in 0..4 {
            lanes[n] += if units[n] > 0.0 { units[n] } else { 0.0 } * weights[n];
        }
    }
    lanes.iter().sum()
}

impl<B: Bitboard> Evaluator<B> for NetEvaluator<'_, B> {
    fn prospects(&mut self, position: &Position<B>) -> Prospects {
        self.encoder.inputs(position, &mut self.inputs);
        self.run_body();
        let (net, units) = (self.net, self.run_head(&self.net.value));
        let linear: f32 = self.inputs.iter().map(|&input| net.linear[input as usize]).sum();
        let logit = |n: usize| rectified_dot(&units, &net.outcome[n]) + net.outcome_bias[n];
        // The fourth entry only fills a vector register.
        let mut shares = [logit(0) + linear, logit(1), logit(2) - linear, f32::MIN];
        softmax(&mut shares);
        Prospects { value: shares[0] - shares[2], draw: shares[1] }
    }

    fn logits(&mut self, position: &Position<B>, moves: &[Move], logits: &mut Vec<f32>) {
        let attacks = self.encoder.inputs(position, &mut self.inputs);
        self.run_policy(position, attacks, moves, logits);
    }
}

/// Adding 1.5 * 2^23 leaves the rounded value in the low bits. Unlike `as`, this vectorises.
#[inline(always)]
fn nearest_integer(value: f32) -> i16 {
    (value + 12_582_912.0).to_bits() as i16
}
