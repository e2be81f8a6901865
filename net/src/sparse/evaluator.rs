//! Runs a sparse net on positions.

use agoge_engine::fog::{Memory, Snapshot};
use agoge_engine::{Bitboard, Move, Position};

use super::quantised::{MOVE_SCALE, QUERY_LIMIT};
use super::{BLOCK, HEAD, SparseNet};
use crate::evaluator::{Evaluation, Evaluator, FogEvaluator, cache_key};
use crate::features::{Encoder, MoveRows, Threats};
use crate::kernels::{MoveRow, Products, Simd};
use crate::softmax::softmax;

/// Enough for a short search and the one before it, and small enough to stay in the cache.
const FEWEST_REMEMBERED: usize = 1 << 9;
const MOST_REMEMBERED: usize = 1 << 15;
const SURVEYS: usize = 64;
const LOGIT_UNIT: f32 = 1.0 / (MOVE_SCALE * MOVE_SCALE);

/// One thread's working memory for a sparse net, with a cache of recent positions.
#[derive(Clone)]
pub struct SparseEvaluator<'a, B: Bitboard> {
    encoder: &'a Encoder<'a, B>,
    net: &'a SparseNet<'a, B>,
    simd: Simd,
    /// Of the latest positions, each with its key.
    surveys: Vec<(u64, Threats<B>)>,
    inputs: Vec<u32>,
    products: Vec<Products>,
    move_rows: Vec<MoveRows>,
    /// Recent positions by their keys, and their queries. A policy that is asked for soon after
    /// the value then needs no second pass through the net.
    remembered: Vec<(u64, Evaluation)>,
    queries: Vec<MoveRow>,
}

impl<'a, B: Bitboard> SparseEvaluator<'a, B> {
    pub fn new(net: &'a SparseNet<'a, B>) -> Self {
        let evaluator = Self {
            encoder: &net.encoder,
            net,
            simd: Simd::best(),
            surveys: vec![Default::default(); SURVEYS],
            inputs: Vec::new(),
            products: vec![Products([0; BLOCK / 2]); net.width() / BLOCK],
            move_rows: Vec::new(),
            remembered: Vec::new(),
            queries: Vec::new(),
        };
        evaluator.for_searches_of(0)
    }

    pub fn encoder(&self) -> &'a Encoder<'a, B> {
        self.encoder
    }

    pub fn with_simd(self, simd: Simd) -> Self {
        Self { simd, ..self }
    }

    /// With a memory that suits so many simulations.
    pub fn for_searches_of(self, simulations: usize) -> Self {
        let size = (2 * simulations).clamp(FEWEST_REMEMBERED, MOST_REMEMBERED).next_power_of_two();
        Self {
            remembered: vec![Default::default(); size],
            queries: vec![MoveRow([0; HEAD]); size],
            ..self
        }
    }

    /// For a seat in a game with officers: what the net makes of any list of inputs.
    pub fn value_of(&mut self, inputs: &[u32]) -> f32 {
        inputs.clone_into(&mut self.inputs);
        self.simd.accelerate(
            #[inline(always)]
            || self.run_net().0.value,
        )
    }

    /// The same, for actions given by their rows.
    pub fn logits_of(&mut self, inputs: &[u32], actions: &[MoveRows]) -> Vec<f32> {
        inputs.clone_into(&mut self.inputs);
        let ((_, query), mut logits) = (self.run_net(), vec![0.0; actions.len()]);
        self.simd.logits(&self.net.moves, &query, actions, LOGIT_UNIT, &mut logits);
        logits
    }

    #[inline(always)]
    fn run_net(&mut self) -> (Evaluation, MoveRow) {
        let net = self.net;
        self.simd.body(&net.body, &self.inputs, &mut self.products);
        let sums = self.simd.heads(&net.heads, &self.products);
        let unit = |n: usize| sums[n] as f32 * net.heads_unit + net.heads_bias[n];
        let (mut hidden, mut query) = ([0.0; HEAD], [0; HEAD]);
        for n in 0..HEAD {
            hidden[n] = at_least(unit(n), 0.0);
            query[n] = nearest_integer(-at_least(
                -at_least(unit(HEAD + n) * MOVE_SCALE, -QUERY_LIMIT),
                -QUERY_LIMIT,
            ));
        }
        let logit = |n: usize| dot(&hidden, &net.outcome[n]) + net.outcome_bias[n];
        // The fourth entry only fills a vector register.
        let mut shares = [logit(0), logit(1), logit(2), f32::MIN];
        softmax(&mut shares);
        (Evaluation { value: shares[0] - shares[2], draw: shares[1] }, MoveRow(query))
    }

    #[inline(always)]
    fn run_policy(
        &mut self,
        position: &Position<B>,
        survey: usize,
        query: &MoveRow,
        moves: &[Move],
        logits: &mut Vec<f32>,
    ) {
        self.encoder.move_rows(position, &self.surveys[survey].1, moves, &mut self.move_rows);
        logits.resize(moves.len(), 0.0);
        self.simd.logits(&self.net.moves, query, &self.move_rows, LOGIT_UNIT, logits);
    }

    /// Evaluates the position, unless it is remembered, and says where it now is.
    #[inline(always)]
    fn recall(&mut self, position: &Position<B>, key: u64) -> usize {
        let slot = key as usize & (self.remembered.len() - 1);
        if self.remembered[slot].0 != key {
            self.simd.accelerate(
                #[inline(always)]
                || {
                    let survey = &mut self.surveys[slot % SURVEYS];
                    survey.0 = key;
                    self.encoder.inputs(position, &mut survey.1, &mut self.inputs);
                    let (evaluation, query) = self.run_net();
                    (self.remembered[slot], self.queries[slot]) = ((key, evaluation), query);
                },
            );
        }
        slot
    }
}

impl<B: Bitboard> Evaluator<B> for SparseEvaluator<'_, B> {
    #[inline]
    fn evaluate(&mut self, position: &Position<B>) -> Evaluation {
        let slot = self.recall(position, cache_key(position));
        self.remembered[slot].1
    }

    #[inline]
    fn logits(&mut self, position: &Position<B>, moves: &[Move], logits: &mut Vec<f32>) {
        let key = cache_key(position);
        let slot = self.recall(position, key);
        self.simd.accelerate(
            #[inline(always)]
            || {
                let (query, survey) = (self.queries[slot], &mut self.surveys[slot % SURVEYS]);
                if std::mem::replace(&mut survey.0, key) != key {
                    self.encoder.survey(position, &mut survey.1);
                }
                self.run_policy(position, slot % SURVEYS, &query, moves, logits);
            },
        );
    }
}

impl<B: Bitboard> FogEvaluator<B> for SparseEvaluator<'_, B> {
    fn view_logits(
        &mut self,
        snapshot: &Snapshot<B>,
        memory: Option<&Memory<B>>,
        moves: &[Move],
        logits: &mut Vec<f32>,
    ) {
        let mut recollections = Vec::new();
        if let Some(memory) = memory {
            self.encoder.recall(memory, &mut recollections);
        }
        self.surveys[0].0 = 0;
        self.encoder.fog_inputs(snapshot, &recollections, &mut self.surveys[0].1, &mut self.inputs);
        let (_, query) = self.run_net();
        self.run_policy(snapshot.visible(), 0, &query, moves, logits);
    }
}

/// Unlike `max`, this takes no care over NaN, and is one instruction.
#[inline(always)]
fn at_least(value: f32, least: f32) -> f32 {
    if value > least { value } else { least }
}

/// Sums in eight lanes, which lets the compiler vectorise it.
#[inline(always)]
fn dot(units: &[f32; HEAD], weights: &[f32; HEAD]) -> f32 {
    let mut lanes = [0.0; 8];
    for (units, weights) in units.as_chunks::<8>().0.iter().zip(weights.as_chunks::<8>().0) {
        for n in 0..8 {
            lanes[n] += units[n] * weights[n];
        }
    }
    let half = |n: usize| lanes[n] + lanes[n + 4];
    (half(0) + half(2)) + (half(1) + half(3))
}

/// Adding 1.5 * 2^23 leaves the rounded value in the low bits. Unlike `as`, this vectorises.
#[inline(always)]
fn nearest_integer(value: f32) -> i16 {
    (value + 12_582_912.0).to_bits() as i16
}
