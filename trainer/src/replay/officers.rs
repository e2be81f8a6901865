//! The replay window of a game with officers or contacts. Its inputs take a whole game to work out,
//! so they are kept ready.

use std::collections::VecDeque;

use agoge_engine::random::Rng;
use agoge_engine::{Bitboard, Game};
use agoge_net::Evaluation;
use agoge_net::features::Encoder;
use agoge_store::record::GameRecord;
use agoge_store::settings::Stage;
use rand::RngExt;

use super::ReplayBuffer;
use super::officer_examples::{Example, Examples};
use super::returns::lambda_returns;
use crate::batch::Batch;
use crate::targets::Targets;

/// The general learns some orders without his mail, so that its worth can be measured against his
/// own best play without it.
const UNREAD_SHARE: f64 = 0.15;

struct Decision {
    inputs: Box<[u16]>,
    from_mail: usize,
    actions: Box<[([u16; 4], f32)]>,
}

#[derive(Default)]
pub struct OfficersBuffer {
    decisions: VecDeque<Decision>,
    appraisals: VecDeque<(Box<[u16]>, Evaluation)>,
    /// For each game: its plies, its decisions and its appraisals.
    games: VecDeque<(u64, usize, usize)>,
    plies: u64,
}

fn narrow(rows: &[u32]) -> Box<[u16]> {
    rows.iter().map(|&row| row as u16).collect()
}

impl<B: Bitboard> ReplayBuffer<B> for OfficersBuffer {
    fn new_batch(&self) -> Batch {
        Batch::new(Targets::new(true))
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
        self.games.push_back((
            record.positions(),
            examples.decisions.len(),
            examples.appraisals.len(),
        ));
        self.plies += record.positions();
        self.appraisals
            .extend(examples.appraisals.iter().map(|(inputs, outcome)| (narrow(inputs), *outcome)));
        self.decisions.extend(examples.decisions.into_iter().map(
            |Example { question, logits }| {
                Decision {
                    inputs: narrow(&question.inputs),
                    from_mail: question.from_mail,
                    actions: question
                        .actions
                        .iter()
                        .map(|rows| rows.map(|row| row as u16))
                        .zip(logits)
                        .collect(),
                }
            },
        ));
        while self.plies > stage.window
            && self.games.len() > 1
            && let Some((plies, decisions, appraisals)) = self.games.pop_front()
        {
            self.plies -= plies;
            self.decisions.drain(..decisions);
            self.appraisals.drain(..appraisals);
        }
        Ok(())
    }

    /// Each position of the batch pairs an appraisal, for the value, with any decision, for the policy.
    fn fill(&self, _: &Encoder<B>, batch: &mut Batch, size: u32, rng: &mut Rng) {
        for _ in 0..size {
            let (inputs, outcome) = &self.appraisals[rng.random_range(0..self.appraisals.len())];
            let decision = &self.decisions[rng.random_range(0..self.decisions.len())];
            let unread = if rng.random_bool(UNREAD_SHARE) { decision.from_mail } else { 0 };
            for bag in [inputs, &decision.inputs[..decision.inputs.len() - unread]] {
                batch.body.add(bag.iter().map(|&row| row.into()));
            }
            decision.actions.iter().for_each(|(rows, _)| batch.moves.add(rows.map(i32::from)));
            batch.targets.add(decision.actions.iter().map(|&(_, logit)| logit));
            batch.close(*outcome);
        }
    }
}
