//! Runs a residual net on positions.

use agoge_engine::{Bitboard, Move, Position};

use super::ResidualNet;
use crate::net::Encoder;
use crate::search::{Evaluator, Prospects, softmax};

const REMEMBERED: (usize, usize) = (1 << 10, 1 << 16);

#[derive(Clone, Default)]
struct Memo {
    key: u64,
    prospects: Prospects,
    logits: Vec<(Move, f32)>,
}

#[derive(Clone)]
pub struct ResidualEvaluator<'a, B: Bitboard> {
    encoder: &'a Encoder<'a, B>,
    net: &'a ResidualNet,
    /// A pass through the net is so dear that its policy is always kept, in case it is asked for.
    remembered: Vec<Memo>,
}

impl<'a, B: Bitboard> ResidualEvaluator<'a, B> {
    pub fn new(encoder: &'a Encoder<'a, B>, net: &'a ResidualNet) -> Self {
        Self { encoder, net, remembered: Vec::new() }.for_searches_of(0)
    }

    pub fn for_searches_of(self, simulations: usize) -> Self {
        let size = (16 * simulations).clamp(REMEMBERED.0, REMEMBERED.1);
        Self { remembered: vec![Memo::default(); size], ..self }
    }

    /// `moves` are the legal ones, if the caller has them.
    fn recall(&mut self, position: &Position<B>, moves: Option<&[Move]>) -> &Memo {
        let (key, size) = (self.encoder.key(position), self.remembered.len());
        let memo = &mut self.remembered[key as usize % size];
        let has_moves = |moves: &[Move]| memo.logits.iter().map(|(mv, _)| mv).eq(moves);
        if memo.key != key || !moves.is_none_or(has_moves) {
            let moves =
                moves.map_or_else(|| position.legal_moves(self.encoder.rules()), <[Move]>::to_vec);
            let mut judged = self.net.judge(self.encoder.leaf(position, &moves));
            softmax(&mut judged.outcomes);
            let prospects = Prospects {
                value: judged.outcomes[0] - judged.outcomes[2],
                draw: judged.outcomes[1],
            };
            *memo = Memo { key, prospects, logits: moves.into_iter().zip(judged.moves).collect() };
        }
        memo
    }
}

impl<B: Bitboard> Evaluator<B> for ResidualEvaluator<'_, B> {
    #[inline(never)]
    fn prospects(&mut self, position: &Position<B>) -> Prospects {
        self.recall(position, None).prospects
    }

    #[inline(never)]
    fn logits(&mut self, position: &Position<B>, moves: &[Move], logits: &mut Vec<f32>) {
        logits.clear();
        logits.extend(self.recall(position, Some(moves)).logits.iter().map(|&(_, logit)| logit));
    }
}
