//! A stored game as things to learn: the inputs that each seat had, and what its actions were worth.

use agoge_engine::command::{Action, Campaign, Duty};
use agoge_engine::{Bitboard, Color};

use super::learned::scale;
use crate::net::{Encoder, Question, Threats};
use crate::record::{GameRecord, Target};
use crate::search::Prospects;

pub struct Lesson {
    pub question: Question,
    /// For each action, but for a constant.
    pub logits: Vec<f32>,
}

#[derive(Default)]
pub struct Lessons {
    pub decisions: Vec<Lesson>,
    /// For the critics: inputs, and what came of them.
    pub appraisals: Vec<(Vec<u32>, Prospects)>,
}

/// How both armies are shared out, as `mover` is told it. A prize goes to one of its officers.
pub(super) fn command_inputs<B: Bitboard>(
    encoder: &Encoder<B>,
    campaign: &Campaign<B>,
    mover: Color,
    prize: Option<(usize, B)>,
) -> Vec<u32> {
    let (position, mut inputs) = (campaign.game().position(), Vec::new());
    encoder.command_inputs(campaign.quarters(mover), position, true, prize, &mut inputs);
    encoder.command_inputs(campaign.quarters(!mover), position, false, None, &mut inputs);
    inputs
}

/// `None` if the target names an action that the seat did not have.
fn question<B: Bitboard>(
    encoder: &Encoder<B>,
    campaign: &Campaign<B>,
    (side, duty): (Color, Duty),
    target: &Target,
    threats: &mut Threats<B>,
) -> Option<Question> {
    let (quarters, actions) =
        (campaign.quarters(side), target.policy.iter().map(|&(action, _)| action));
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

impl Lessons {
    /// `returns` say, for each ply, what came of it for its maker.
    pub fn of<B: Bitboard>(
        encoder: &Encoder<B>,
        record: &GameRecord,
        returns: &[Prospects],
    ) -> Result<Self, String> {
        let rules = encoder.rules();
        let mut campaign = Campaign::new(rules, *record.opening(rules)?.start());
        let (mut lessons, mut threats, mut turns) =
            (Self::default(), Threats::default(), record.turns.iter());
        // An officer's inputs at some turn, and his shares up to then.
        let mut ambitions = Vec::new();
        campaign.replay(
            record.turns.iter().map(|turn| turn.action),
            |campaign, side, duty, action| {
                let (target, position) = (
                    turns.next().and_then(|turn| turn.target.as_ref()),
                    campaign.game().position(),
                );
                lessons.decisions.extend(target.and_then(|target| {
                    let question = question(encoder, campaign, (side, duty), target, &mut threats)?;
                    Some(Lesson {
                        question,
                        logits: target.advantages().map(|lead| scale(action) * lead).collect(),
                    })
                }));
                let ply = campaign.game().moves().len();
                if let (Duty::Move(_), Some(&outcome)) = (duty, returns.get(ply)) {
                    let mut inputs = Vec::new();
                    encoder.inputs(position, &mut threats, &mut inputs);
                    inputs.extend(command_inputs(encoder, campaign, side, None));
                    lessons.appraisals.push((inputs, outcome));
                }
                // Taken just after the move, as the coach asks it.
                if let (Duty::Report(officer), 1.., Some(_)) =
                    (duty, rules.definition().ambition_hundredths, target)
                {
                    let (quarters, view) =
                        (campaign.quarters(side), &campaign.quarters(side).officers()[officer]);
                    ambitions.push((
                        encoder.share_inputs(view, view.command, position),
                        side,
                        officer,
                        quarters.shares_so_far(officer),
                    ));
                }
            },
        )?;
        for (inputs, side, officer, so_far) in ambitions {
            let quarters = campaign.quarters(side);
            let value = (quarters.shares_so_far(officer) - so_far) / quarters.general().turn as f32;
            lessons.appraisals.push((inputs, Prospects { value, draw: 0.0 }));
        }
        Ok(lessons)
    }
}
