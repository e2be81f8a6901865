//! The net in every seat. Its logits are the actions' advantages, each kind on a scale of its own.

use agoge_engine::command::{Action, Briefing, GeneralView, Note, OfficerView};
use agoge_engine::{Bitboard, Move};

use super::Staff;
use crate::net::{Encoder, Net, Question, SparseEvaluator, Threats};
use crate::search::softmax;
use crate::{Rng, draw};

/// Logits are multiplied by this in training games, and by the second in games that count.
const SHARPNESS: (f32, f32) = (4.0, 8.0);

/// Logits for each unit of pay-off. A report can do far less than a move.
pub fn scale(action: Action) -> f32 {
    match action {
        Action::Move(_) => 12.0,
        Action::Order(_) => 16.0,
        Action::Report(_) => 50.0,
    }
}

pub struct Learned<'a, B: Bitboard> {
    pub encoder: &'a Encoder<'a, B>,
    pub evaluator: SparseEvaluator<'a, B>,
    pub threats: Threats<B>,
    sharpness: f32,
    reads_mail: bool,
}

impl<'a, B: Bitboard> Learned<'a, B> {
    pub fn new(encoder: &'a Encoder<'a, B>, net: &'a Net) -> Self {
        let evaluator = SparseEvaluator::new(encoder, net.sparse());
        Self {
            encoder,
            evaluator,
            threats: Threats::default(),
            sharpness: SHARPNESS.0,
            reads_mail: true,
        }
    }

    pub fn for_play(self, temperature: f32) -> Self {
        Self { sharpness: SHARPNESS.1 / temperature, ..self }
    }

    pub fn without_mail(self) -> Self {
        Self { reads_mail: false, ..self }
    }

    /// `prior` gives each action's weight before anything is learned.
    fn policy(&mut self, question: &Question, prior: impl Fn(usize) -> f32) -> Vec<f32> {
        let unread = if self.reads_mail { 0 } else { question.from_mail };
        let mut policy = self
            .evaluator
            .logits_of(&question.inputs[..question.inputs.len() - unread], &question.actions);
        for (nth, logit) in policy.iter_mut().enumerate() {
            *logit = self.sharpness * *logit + prior(nth).ln().max(-1e9);
        }
        softmax(&mut policy);
        policy
    }

    /// Over those who `may_answer`. With `instead`, as if that officer had sent that.
    pub fn order_policy(
        &mut self,
        view: &GeneralView,
        instead: Option<(usize, Option<Note>)>,
        may_answer: impl Fn(usize) -> bool,
    ) -> Vec<f32> {
        self.policy(&self.encoder.order_question(view, instead), |officer| {
            may_answer(officer).into()
        })
    }

    pub fn move_policy(&mut self, view: &OfficerView<B>, briefing: &Briefing<B>) -> Vec<f32> {
        let question = self.encoder.move_question(view, briefing, &mut self.threats);
        self.policy(&question, |_| 1.0)
    }
}

/// Silence, the notebook, and then the claims.
pub fn reports<B: Bitboard>(encoder: &Encoder<B>, view: &OfficerView<B>) -> Vec<Option<Note>> {
    let notes = view.notebook.iter().copied().chain(view.claims(encoder.rules()));
    [None].into_iter().chain(notes.map(Some)).collect()
}

impl<B: Bitboard> Staff<B> for Learned<'_, B> {
    fn order(&mut self, view: &GeneralView, rng: &mut Rng) -> usize {
        draw(&self.order_policy(view, None, |officer| !view.unanswered.contains(&officer)), rng)
    }

    fn choose_move(
        &mut self,
        view: &OfficerView<B>,
        briefing: &Briefing<B>,
        rng: &mut Rng,
    ) -> Move {
        briefing.moves[draw(&self.move_policy(view, briefing), rng)]
    }

    fn report(&mut self, view: &OfficerView<B>, rng: &mut Rng) -> Option<Note> {
        let (notes, first_claim) = (reports(self.encoder, view), 1 + view.notebook.len());
        let question = self.encoder.report_question(view, &notes, &mut self.threats);
        // Together the claims weigh as one item, or their mere number would make him a liar.
        let prior =
            |nth| if nth < first_claim { 1.0 } else { 1.0 / (notes.len() - first_claim) as f32 };
        notes[draw(&self.policy(&question, prior), rng)]
    }
}
