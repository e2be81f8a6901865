//! Runs a residual net on positions.

use agoge_engine::{Bitboard, Move, Position};

use super::ResidualNet;
use crate::evaluator::{Evaluation, Evaluator, cache_key};
use crate::softmax::softmax;

/// The bounds on the number of positions in the cache.
const FEWEST_REMEMBERED: usize = 1 << 10;
const MOST_REMEMBERED: usize = 1 << 16;

#[derive(Clone, Default)]
struct Memo {
    key: u64,
    evaluation: Evaluation,
    logits: Vec<(Move, f32)>,
}

#[derive(Clone)]
pub struct ResidualEvaluator<'a, B: Bitboard> {
    net: &'a ResidualNet<'a, B>,
    /// A pass through the net is so dear that its policy is always kept, in case it is asked for.
    remembered: Vec<Memo>,
}

impl<'a, B: Bitboard> ResidualEvaluator<'a, B> {
    pub fn new(net: &'a ResidualNet<'a, B>) -> Self {
        Self { net, remembered: Vec::new() }.for_searches_of(0)
    }

    pub fn for_searches_of(self, simulations: usize) -> Self {
        let size = (16 * simulations).clamp(FEWEST_REMEMBERED, MOST_REMEMBERED);
        Self { remembered: vec![Memo::default(); size], ..self }
    }

    /// `moves` are the legal ones, if the caller has them.
    fn recall(&mut self, position: &Position<B>, moves: Option<&[Move]>) -> &Memo {
        let (key, size) = (cache_key(position), self.remembered.len());
        let memo = &mut self.remembered[key as usize % size];
        let has_moves = |moves: &[Move]| memo.logits.iter().map(|(mv, _)| mv).eq(moves);
        if memo.key != key || !moves.is_none_or(has_moves) {
            let moves = moves
                .map_or_else(|| position.legal_moves(self.net.encoder().rules), <[Move]>::to_vec);
            let mut judged = self.net.run(self.net.encoder().leaf(position, &moves));
            softmax(&mut judged.outcomes);
            let evaluation = Evaluation {
                value: judged.outcomes[0] - judged.outcomes[2],
                draw: judged.outcomes[1],
            };
            *memo = Memo { key, evaluation, logits: moves.into_iter().zip(judged.moves).collect() };
        }
        memo
    }
}

impl<B: Bitboard> Evaluator<B> for ResidualEvaluator<'_, B> {
    #[inline(never)]
    fn evaluate(&mut self, position: &Position<B>) -> Evaluation {
        self.recall(position, None).evaluation
    }

    #[inline(never)]
    fn logits(&mut self, position: &Position<B>, moves: &[Move], logits: &mut Vec<f32>) {
        logits.clear();
        logits.extend(self.recall(position, Some(moves)).logits.iter().map(|&(_, logit)| logit));
    }
}
