//! Runs a sparse net on a game with hidden ranks.

use agoge_engine::ranks::{ByKind, Dossier, Knowledge, MAX_KINDS, RanksView, fit_to_counts};
use agoge_engine::{Bitboard, Move, Position, Rules};

use super::{SparseEvaluator, SparseNet};
use crate::features::{Choices, RanksEncoder};
use crate::softmax;

/// One thread's policy, belief and critic.
pub struct RanksEvaluator<'a, B: Bitboard> {
    encoder: &'a RanksEncoder<'a, B>,
    evaluator: SparseEvaluator<'a, B>,
    choices: Choices,
}

impl<'a, B: Bitboard> RanksEvaluator<'a, B> {
    pub fn new(net: &'a SparseNet<'a, B>) -> Self {
        Self {
            encoder: net.encoder.ranks(),
            evaluator: SparseEvaluator::new(net),
            choices: Choices::default(),
        }
    }

    pub fn rules(&self) -> &'a Rules<B> {
        self.encoder.rules()
    }

    fn logits(&mut self) -> Vec<f32> {
        let mut logits = self.evaluator.logits_of(&self.choices.inputs, &self.choices.rows);

        logits
            .iter_mut()
            .zip(&self.choices.priors)
            .for_each(|(logit, prior)| *logit = prior + Choices::SCALE * *logit);
        logits
    }

    /// The moves that the net chooses among, and their logits.
    pub fn policy(&mut self, view: RanksView<B>) -> (Vec<Move>, Vec<f32>) {
        (self.encoder.decision(view, &mut self.choices), self.logits())
    }

    /// Each enemy piece's chance of being each kind, by its number.
    pub fn belief(&mut self, known: Knowledge<B>) -> Vec<ByKind> {
        self.encoder.suspicions(known, 0..known.suspects.len(), &mut self.choices);
        let (mut logits, mut chances) =
            (self.logits(), vec![[0.0; MAX_KINDS]; known.suspects.len()]);
        let mut rest = &mut logits[..];
        for (chances, kinds) in chances.iter_mut().zip(known.suspects) {
            let own;
            (own, rest) = rest.split_at_mut(kinds.len());
            softmax(own);
            kinds
                .iter()
                .zip(own)
                .for_each(|(kind, chance)| chances[kind.index()] = chance.max(1e-6));
        }
        fit_to_counts(&mut chances, &known.dossier.counts[!known.side]);
        chances
    }

    /// The value of a whole position to its side to move. There is no dossier in the set-up.
    pub fn value(&mut self, position: &Position<B>, dossier: Option<&Dossier<B>>) -> f32 {
        self.encoder.value_inputs(position, dossier, &mut self.choices.inputs);
        self.evaluator.value_of(&self.choices.inputs)
    }
}
