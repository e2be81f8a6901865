//! The replay buffer of a game with officers or contacts. Its inputs can only be found by replaying
//! the whole game, so they are stored encoded.

use agoge_engine::random::Rng;
use agoge_engine::{Bitboard, Game};
use agoge_net::Evaluation;
use agoge_net::features::Encoder;
use agoge_store::record::GameRecord;
use agoge_store::settings::Stage;
use rand::RngExt;

use super::ReplayBuffer;
use super::encoded::EncodedWindow;
use super::officer_examples::{Example, Examples};
use super::returns::lambda_returns;
use crate::batch::Batch;
use crate::targets::{Loss, Targets};

/// The share of the general's orders that are learned without his mail, so that the mail's worth
/// can be measured against his own best play without it.
const UNREAD_SHARE: f64 = 0.15;

/// An [`Example`] with its row numbers narrowed to save memory.
struct Decision {
    inputs: Box<[u16]>,
    /// How many of the last `inputs` come from the general's mail.
    from_mail: usize,
    /// Each action's rows of the move table, and its target logit.
    actions: Box<[([u16; 4], f32)]>,
}

/// The encoded examples of the newest games.
#[derive(Default)]
pub struct OfficersBuffer(EncodedWindow<(Box<[u16]>, Evaluation), Decision>);

fn narrow(rows: &[u32]) -> Box<[u16]> {
    rows.iter().map(|&row| row as u16).collect()
}

impl<B: Bitboard> ReplayBuffer<B> for OfficersBuffer {
    fn new_batch(&self) -> Batch {
        Batch::new(Targets::new(Loss::Regression))
    }

    fn add(
        &mut self,
        encoder: &Encoder<B>,
        record: &GameRecord,
        _: &Game<B>,
        stage: &Stage,
    ) -> Result<(), String> {
        if encoder.layout().inputs.rows().max(encoder.layout().moves.rows()) > 1 << u16::BITS {
            return Err("this game has too many squares and kinds of piece to be learned with officers or contacts".to_owned());
        }
        let examples = Examples::of(encoder, record, &lambda_returns(record, stage.lambda))?;
        let values =
            examples.value_examples.iter().map(|(inputs, outcome)| (narrow(inputs), *outcome));
        let decisions = examples.decisions.into_iter().map(|Example { question, logits }| {
            let actions = question.actions.iter().map(|rows| rows.map(|row| row as u16));
            Decision {
                inputs: narrow(&question.inputs),
                from_mail: question.from_mail,
                actions: actions.zip(logits).collect(),
            }
        });
        self.0.add(record.positions(), values.collect(), decisions.collect(), stage.window);
        Ok(())
    }

    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn fill(&self, _: &Encoder<B>, batch: &mut Batch, size: u32, rng: &mut Rng) {
        for _ in 0..size {
            let ((inputs, outcome), decision) = self.0.draw(rng);
            let unread = if rng.random_bool(UNREAD_SHARE) { decision.from_mail } else { 0 };
            for bag in [inputs, &decision.inputs[..decision.inputs.len() - unread]] {
                batch.body.add(bag.iter().map(|&row| row.into()));
            }
            batch.moves.extend(decision.actions.iter().map(|(rows, _)| rows.map(u32::from)));
            batch.targets.add(decision.actions.iter().map(|&(_, logit)| logit));
            batch.close(*outcome);
        }
    }
}
