//! The net as the player of every seat. Its logits are the actions' advantages, with a separate
//! scale for moves, orders and reports.

use agoge_engine::Bitboard;
use agoge_engine::officers::{Briefing, GeneralView, Note, OfficerView, Request};
use agoge_engine::random::{Rng, draw};
use agoge_engine::session::{Action, View};
use agoge_net::features::{Encoder, Question, Threats};
use agoge_net::sparse::SparseEvaluator;
use agoge_net::{Net, softmax};
use agoge_search::SearchOptions;

use super::decision_rng;
use crate::player::{Decision, Player, Withdrawal};
use crate::spec::NetPlay;

/// The inverse temperature in training games, which explore.
const TRAINING_SHARPNESS: f32 = 4.0;
/// The inverse temperature in all other games.
const PLAYING_SHARPNESS: f32 = 8.0;

/// The logits per unit of pay-off for this kind of action. Reports are scaled most, since they
/// change the pay-off least.
pub fn logit_scale(action: Action) -> f32 {
    match action {
        Action::Move(_) => 12.0,
        Action::Order(_) => 16.0,
        Action::Report(_) => 50.0,
    }
}

/// A net's policy for every seat. It does not search.
pub struct Learned<'a, B: Bitboard> {
    pub encoder: &'a Encoder<'a, B>,
    pub evaluator: SparseEvaluator<'a, B>,
    pub threats: Threats<B>,
    sharpness: f32,
    /// The options of a game that is not for training, which may lower the temperature as it goes on.
    options: Option<SearchOptions>,
    reads_mail: bool,
}

impl<'a, B: Bitboard> Learned<'a, B> {
    pub fn for_training(net: &'a Net<'a, B>) -> Self {
        let evaluator = SparseEvaluator::new(net.sparse());
        Self {
            encoder: evaluator.encoder(),
            evaluator,
            threats: Threats::default(),
            sharpness: TRAINING_SHARPNESS,
            options: None,
            reads_mail: true,
        }
    }

    pub fn for_play(net: &'a Net<'a, B>, NetPlay { search, reads_mail, .. }: NetPlay) -> Self {
        Self { options: Some(search), reads_mail, ..Self::for_training(net) }
    }

    /// The probability of each action. `prior` gives an action's weight when all logits are equal.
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

    /// The general's probability of calling each officer who `may_answer`. `instead` replaces one
    /// officer's report with another.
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

    pub fn order(&mut self, view: &GeneralView, rng: &mut Rng) -> usize {
        draw(&self.order_policy(view, None, |officer| !view.unanswered.contains(&officer)), rng)
    }

    pub fn report(&mut self, view: &OfficerView<B>, rng: &mut Rng) -> Option<Note> {
        let (notes, first_claim) = (view.reports(self.encoder.rules()), 1 + view.notebook.len());
        let question = self.encoder.report_question(view, &notes, &mut self.threats);
        // All claims together have the prior of one report, or their sheer number would make him a
        // liar.
        let prior =
            |nth| if nth < first_claim { 1.0 } else { 1.0 / (notes.len() - first_claim) as f32 };
        notes[draw(&self.policy(&question, prior), rng)]
    }
}

impl<B: Bitboard> Player<B> for Learned<'_, B> {
    fn decide(&mut self, view: View<B>, rng: &mut Rng) -> Result<Decision, Withdrawal> {
        let rng = &mut decision_rng(rng);
        let request = view.officers();
        let plies = match &request {
            Request::Order(general) => 2 * general.turn as usize,
            Request::Move(officer, _) | Request::Report(officer) => officer.plies.into(),
        };
        if let Some(options) = &self.options {
            self.sharpness = PLAYING_SHARPNESS / options.divisor_after(plies);
        }
        Ok(Decision::from(match request {
            Request::Order(view) => Action::Order(self.order(view, rng) as u8),
            Request::Move(view, briefing) => {
                Action::Move(briefing.moves[draw(&self.move_policy(view, &briefing), rng)])
            }
            Request::Report(view) => Action::Report(self.report(view, rng)),
        }))
    }
}
