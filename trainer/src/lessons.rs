//! The replay window of a game with officers or contacts. Its inputs take a whole game to work out,
//! so they are kept ready.

use std::collections::VecDeque;

use agoge_engine::Bitboard;
use agoge_selfplay::Rng;
use agoge_selfplay::command;
use agoge_selfplay::net::Encoder;
use agoge_selfplay::record::GameRecord;
use agoge_selfplay::search::Prospects;
use agoge_selfplay::settings::Stage;
use rand::RngExt;

use crate::batch::Batch;
use crate::window::lambda_returns;

/// The general learns some orders without his mail, so that its worth can be measured against his
/// own best play without it.
const UNREAD_SHARE: f64 = 0.15;

struct Decision {
    inputs: Box<[u16]>,
    from_mail: usize,
    actions: Box<[([u16; 4], f32)]>,
}

#[derive(Default)]
pub struct Lessons {
    decisions: VecDeque<Decision>,
    appraisals: VecDeque<(Box<[u16]>, Prospects)>,
    /// For each game: its plies, its decisions and its appraisals.
    games: VecDeque<(u64, usize, usize)>,
    plies: u64,
}

fn narrow(rows: &[u32]) -> Box<[u16]> {
    rows.iter().map(|&row| row as u16).collect()
}

impl Lessons {
    pub fn add<B: Bitboard>(
        &mut self,
        encoder: &Encoder<B>,
        record: &GameRecord,
        stage: &Stage,
    ) -> Result<(), String> {
        if encoder.layout().inputs.rows().max(encoder.layout().moves.rows()) > 1 << u16::BITS {
            return Err("this game has too many squares and kinds of piece to be learned with officers or contacts".to_owned());
        }
        let lessons = command::Lessons::of(encoder, record, &lambda_returns(record, stage.lambda))?;
        self.games.push_back((
            record.positions(),
            lessons.decisions.len(),
            lessons.appraisals.len(),
        ));
        self.plies += record.positions();
        self.appraisals
            .extend(lessons.appraisals.iter().map(|(inputs, outcome)| (narrow(inputs), *outcome)));
        self.decisions.extend(lessons.decisions.into_iter().map(
            |command::Lesson { question, logits }| {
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
    pub fn fill(&self, batch: &mut Batch, size: u32, rng: &mut Rng) {
        batch.clear();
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
