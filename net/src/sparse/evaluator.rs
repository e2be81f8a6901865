//! Runs a sparse net on positions.

use agoge_engine::fog::{Memory, Snapshot};
use agoge_engine::{Bitboard, Move, Position};

use super::quantised::{MOVE_SCALE, QUERY_LIMIT};
use super::{BLOCK, HEAD, SparseNet};
use crate::evaluator::{Evaluation, Evaluator, FogEvaluator, cache_key};
use crate::features::{Encoder, MoveRows, Threats};
use crate::kernels::{MoveRow, Products, Simd};
use crate::softmax::softmax;

/// The fewest positions in the cache: enough for a short search and the one before it, and few
/// enough to stay in the processor's cache.
const MIN_CACHED: usize = 1 << 9;
const MAX_CACHED: usize = 1 << 15;
/// The number of recent positions whose threats are cached.
const THREATS_CACHED: usize = 64;
const LOGIT_UNIT: f32 = 1.0 / (MOVE_SCALE * MOVE_SCALE);

/// One thread's working memory for a sparse net, with a cache of recent positions.
#[derive(Clone)]
pub struct SparseEvaluator<'a, B: Bitboard> {
    encoder: &'a Encoder<'a, B>,
    net: &'a SparseNet<'a, B>,
    simd: Simd,
    /// The threats of the latest positions, each with its key.
    threats_cache: Vec<(u64, Threats<B>)>,
    inputs: Vec<u32>,
    products: Vec<Products>,
    move_rows: Vec<MoveRows>,
    /// Recent positions by their keys, and their queries. A policy that is asked for soon after
    /// the value then needs no second pass through the net.
    cache: Vec<(u64, Evaluation)>,
    queries: Vec<MoveRow>,
}

impl<'a, B: Bitboard> SparseEvaluator<'a, B> {
    #[inline(never)]
    pub fn new(net: &'a SparseNet<'a, B>) -> Self {
        let evaluator = Self {
            encoder: &net.encoder,
            net,
            simd: Simd::best(),
            threats_cache: vec![Default::default(); THREATS_CACHED],
            inputs: Vec::new(),
            products: vec![Products([0; BLOCK / 2]); net.width() / BLOCK],
            move_rows: Vec::new(),
            cache: Vec::new(),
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

    /// Resizes the cache to suit searches of this many simulations.
    pub fn for_searches_of(self, simulations: usize) -> Self {
        let size = (2 * simulations).clamp(MIN_CACHED, MAX_CACHED).next_power_of_two();
        Self {
            cache: vec![Default::default(); size],
            queries: vec![MoveRow([0; HEAD]); size],
            ..self
        }
    }

    /// The net's value for any list of inputs, without the cache. The critics of a game with
    /// officers use it.
    pub fn value_of(&mut self, inputs: &[u32]) -> f32 {
        inputs.clone_into(&mut self.inputs);
        self.simd.accelerate(
            #[inline(always)]
            || self.run_net().0.value,
        )
    }

    /// The net's logits for any list of inputs and any actions given by their rows, without the
    /// cache.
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
        threats_slot: usize,
        query: &MoveRow,
        moves: &[Move],
        logits: &mut Vec<f32>,
    ) {
        self.encoder.move_rows(
            position,
            &self.threats_cache[threats_slot].1,
            moves,
            &mut self.move_rows,
        );
        logits.resize(moves.len(), 0.0);
        self.simd.logits(&self.net.moves, query, &self.move_rows, LOGIT_UNIT, logits);
    }

    /// Evaluates the position unless it is cached, and gives its slot in the cache.
    #[inline(always)]
    fn probe(&mut self, position: &Position<B>, key: u64) -> usize {
        let slot = key as usize & (self.cache.len() - 1);
        if self.cache[slot].0 != key {
            self.simd.accelerate(
                #[inline(always)]
                || {
                    let threats = &mut self.threats_cache[slot % THREATS_CACHED];
                    threats.0 = key;
                    self.encoder.inputs(position, &mut threats.1, &mut self.inputs);
                    let (evaluation, query) = self.run_net();
                    (self.cache[slot], self.queries[slot]) = ((key, evaluation), query);
                },
            );
        }
        slot
    }
}

impl<B: Bitboard> Evaluator<B> for SparseEvaluator<'_, B> {
    #[inline]
    fn evaluate(&mut self, position: &Position<B>) -> Evaluation {
        let slot = self.probe(position, cache_key(position));
        self.cache[slot].1
    }

    #[inline]
    fn logits(&mut self, position: &Position<B>, moves: &[Move], logits: &mut Vec<f32>) {
        let key = cache_key(position);
        let slot = self.probe(position, key);
        self.simd.accelerate(
            #[inline(always)]
            || {
                let (query, threats) =
                    (self.queries[slot], &mut self.threats_cache[slot % THREATS_CACHED]);
                if std::mem::replace(&mut threats.0, key) != key {
                    self.encoder.find_threats(position, &mut threats.1);
                }
                self.run_policy(position, slot % THREATS_CACHED, &query, moves, logits);
            },
        );
    }
}

impl<B: Bitboard> FogEvaluator<B> for SparseEvaluator<'_, B> {
    #[inline(never)]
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
        self.threats_cache[0].0 = 0;
        self.encoder.fog_inputs(
            snapshot,
            &recollections,
            &mut self.threats_cache[0].1,
            &mut self.inputs,
        );
        let (_, query) = self.run_net();
        self.run_policy(snapshot.visible(), 0, &query, moves, logits);
    }
}

/// The greater of two values. Unlike `max`, it takes no care over NaN, and is one instruction.
#[inline(always)]
fn at_least(value: f32, least: f32) -> f32 {
    if value > least { value } else { least }
}

/// A dot product, summed in eight lanes so that the compiler can vectorise it.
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

/// Rounds by adding 1.5 * 2^23, which leaves the result in the low bits. Unlike `as`, this
/// vectorises.
#[inline(always)]
fn nearest_integer(value: f32) -> i16 {
    (value + 12_582_912.0).to_bits() as i16
}
