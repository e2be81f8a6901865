//! Turns a stored game with officers into training examples: each seat's inputs, and what its
//! actions were worth.

use agoge_arena::games::officers::logit_scale;
use agoge_engine::officers::Duty;
use agoge_engine::session::{Action, OfficersSession, Session};
use agoge_engine::{Bitboard, Color};
use agoge_net::Evaluation;
use agoge_net::features::{Encoder, Question, Threats};
use agoge_store::record::{GameRecord, Target};

/// One decision of one seat, as an example for the policy head.
pub struct Example {
    pub question: Question,
    /// The target logit of each action, up to an additive constant.
    pub logits: Vec<f32>,
}

/// All the training examples of one game.
#[derive(Default)]
pub struct Examples {
    pub decisions: Vec<Example>,
    /// Examples for the value head: inputs, and the return that followed.
    pub value_examples: Vec<(Vec<u32>, Evaluation)>,
}

/// Encodes a seat's decision among the actions that `target` lists. Gives `None` if the seat did
/// not have one of them.
fn question<B: Bitboard>(
    encoder: &Encoder<B>,
    session: &OfficersSession<B>,
    (side, duty): (Color, Duty),
    target: &Target,
    threats: &mut Threats<B>,
) -> Option<Question> {
    let (quarters, actions) =
        (session.quarters(side), target.policy.iter().map(|&(action, _)| action));
    match duty {
        Duty::Order => {
            let mut question = encoder.order_question(quarters.general(), None);
            let rows = |action| {
                if let Action::Order(officer) = action {
                    question.actions.get(usize::from(officer)).copied()
                } else {
                    None
                }
            };
            question.actions = actions.map(rows).collect::<Option<_>>()?;
            Some(question)
        }
        Duty::Move(officer) => {
            let mut briefing = quarters.briefing(officer);
            let legal = |action: Action| action.as_move().filter(|mv| briefing.moves.contains(mv));
            briefing.moves = actions.map(legal).collect::<Option<_>>()?;
            Some(encoder.move_question(&quarters.officers()[officer], &briefing, threats))
        }
        Duty::Report(officer) => {
            let note = |action| if let Action::Report(note) = action { Some(note) } else { None };
            Some(encoder.report_question(
                &quarters.officers()[officer],
                &actions.map(note).collect::<Option<Vec<_>>>()?,
                threats,
            ))
        }
    }
}

impl Examples {
    /// Replays `record` to collect its examples. `returns` has each ply's return, for its mover.
    pub fn of<B: Bitboard>(
        encoder: &Encoder<B>,
        record: &GameRecord,
        returns: &[Evaluation],
    ) -> Result<Self, String> {
        let rules = encoder.rules();
        let mut session = OfficersSession::new(record.opening(rules)?);
        let (mut examples, mut threats, mut turns) =
            (Self::default(), Threats::default(), record.turns.iter());
        // Each entry is an officer's inputs at some turn, and the sum of his shares of the army up
        // to then.
        let mut ambitions = Vec::new();
        session.replay(record.steps(), |session, side, duty, _| {
            let (target, position) =
                (turns.next().and_then(|turn| turn.target.as_ref()), session.game().position());
            examples.decisions.extend(target.and_then(|target| {
                let question = question(encoder, session, (side, duty), target, &mut threats)?;
                Some(Example {
                    question,
                    logits: target
                        .advantages()
                        .zip(&target.policy)
                        .map(|(lead, &(action, _))| logit_scale(action) * lead)
                        .collect(),
                })
            }));
            let ply = session.game().moves().len();
            if let (Duty::Move(_), Some(&outcome)) = (duty, returns.get(ply)) {
                let mut inputs = Vec::new();
                encoder.inputs(position, &mut threats, &mut inputs);
                inputs.extend(encoder.command_inputs(session, side, None));
                examples.value_examples.push((inputs, outcome));
            }
            // These inputs are taken just after the move, which is when self-play's critic asks for
            // this value.
            if let (Duty::Report(officer), 1.., Some(_)) =
                (duty, rules.definition().ambition_hundredths, target)
            {
                let (quarters, view) =
                    (session.quarters(side), &session.quarters(side).officers()[officer]);
                ambitions.push((
                    encoder.share_inputs(view, view.command, position),
                    side,
                    officer,
                    quarters.shares_so_far(officer),
                ));
            }
        })?;
        for (inputs, side, officer, so_far) in ambitions {
            let quarters = session.quarters(side);
            let value = (quarters.shares_so_far(officer) - so_far) / quarters.general().turn as f32;
            examples.value_examples.push((inputs, Evaluation { value, draw: 0.0 }));
        }
        Ok(examples)
    }
}
