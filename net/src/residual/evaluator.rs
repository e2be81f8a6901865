//! Runs a residual net on positions.

use agoge_engine::{Bitboard, Move, Position};

use super::ResidualNet;
use crate::evaluator::{Evaluation, Evaluator, cache_key};
use crate::softmax::softmax;

/// The bounds on the number of positions in the cache.
const MIN_CACHED: usize = 1 << 10;
const MAX_CACHED: usize = 1 << 16;

#[derive(Clone, Default)]
struct CacheEntry {
    key: u64,
    evaluation: Evaluation,
    logits: Vec<(Move, f32)>,
}

/// One thread's evaluator for a residual net, with a cache of recent positions.
#[derive(Clone)]
pub struct ResidualEvaluator<'a, B: Bitboard> {
    net: &'a ResidualNet<'a, B>,
    /// Recent positions' outputs. A pass through the net costs so much that its policy is always
    /// kept, in case it is asked for.
    cache: Vec<CacheEntry>,
}

impl<'a, B: Bitboard> ResidualEvaluator<'a, B> {
    pub fn new(net: &'a ResidualNet<'a, B>) -> Self {
        Self { net, cache: Vec::new() }.for_searches_of(0)
    }

    /// Resizes the cache to suit searches of this many simulations.
    pub fn for_searches_of(self, simulations: usize) -> Self {
        let size = (16 * simulations).clamp(MIN_CACHED, MAX_CACHED);
        Self { cache: vec![CacheEntry::default(); size], ..self }
    }

    /// A position's cache entry, filled first if need be. `moves` are the legal ones, if the caller
    /// has them.
    fn probe(&mut self, position: &Position<B>, moves: Option<&[Move]>) -> &CacheEntry {
        let (key, size) = (cache_key(position), self.cache.len());
        let entry = &mut self.cache[key as usize % size];
        let has_moves = |moves: &[Move]| entry.logits.iter().map(|(mv, _)| mv).eq(moves);
        if entry.key != key || !moves.is_none_or(has_moves) {
            let moves = moves
                .map_or_else(|| position.decisions(self.net.encoder().rules), <[Move]>::to_vec);
            let mut outputs = self.net.run(self.net.encoder().leaf(position, &moves));
            softmax(&mut outputs.outcomes);
            let evaluation = Evaluation {
                value: outputs.outcomes[0] - outputs.outcomes[2],
                draw: outputs.outcomes[1],
            };
            *entry = CacheEntry {
                key,
                evaluation,
                logits: moves.into_iter().zip(outputs.moves).collect(),
            };
        }
        entry
    }
}

impl<B: Bitboard> Evaluator<B> for ResidualEvaluator<'_, B> {
    #[inline(never)]
    fn evaluate(&mut self, position: &Position<B>) -> Evaluation {
        self.probe(position, None).evaluation
    }

    #[inline(never)]
    fn logits(&mut self, position: &Position<B>, moves: &[Move], logits: &mut Vec<f32>) {
        logits.clear();
        logits.extend(self.probe(position, Some(moves)).logits.iter().map(|&(_, logit)| logit));
    }
}
