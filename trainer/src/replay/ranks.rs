//! The replay buffer of a game with hidden ranks. Its inputs can only be found by replaying the whole game, so a
//! sample of its plies is stored encoded.

use agoge_engine::random::{Rng, seeded};
use agoge_engine::ranks::Phase;
use agoge_engine::session::{RanksSession, Session, Step};
use agoge_engine::{Bitboard, Game};
use agoge_net::Evaluation;
use agoge_net::features::{Choices, Encoder, RanksEncoder};
use agoge_store::record::GameRecord;
use agoge_store::settings::Stage;
use rand::RngExt;
use rand::seq::IteratorRandom;

use super::ReplayBuffer;
use super::credit::credits;
use super::encoded::EncodedWindow;
use crate::batch::Batch;
use crate::targets::{Lesson, Loss, Targets};

/// The shares of the plies that teach the critic, and the belief.
const VALUE_SHARE: f64 = 0.25;
const BELIEF_SHARE: f64 = 0.04;
/// A decision whose advantage is this many standard deviations is always kept. A lesser one is kept by chance, and
/// then counts for as much. That leaves the gradient as it was, for a quarter of the work.
const ALWAYS_KEPT: f32 = 2.5;
/// The most that one decision counts for, in such units.
const MOST_ADVANTAGE: f32 = 6.0;
/// The decisions over which the advantages' variance is averaged.
const VARIANCE_SPAN: f32 = 20_000.0;

/// How much more a set-up is pulled towards mixed play. One that settles early is all that the critic ever sees.
const SET_UP_MIXING: f32 = 3.0;

/// In games shorter than this, each decision weighs more, and self-play would go round in circles. So the pull
/// towards mixed play grows as the square root of the shortfall.
const LONG_GAME: f32 = 500.0;

type Decision = (Choices, Lesson);

/// The encoded examples of the newest games.
#[derive(Default)]
pub struct RanksBuffer {
    window: EncodedWindow<(Vec<u32>, f32), Decision>,
    /// The advantages' mean square, and the decisions behind it: in the set-up, and after it.
    variances: [(f32, f32); 2],
}

impl RanksBuffer {
    /// An advantage in units of [`ALWAYS_KEPT`].
    fn standardise(&mut self, advantage: f32, is_in_battle: bool) -> f32 {
        let (variance, count) = &mut self.variances[usize::from(is_in_battle)];
        *count = (*count + 1.0).min(VARIANCE_SPAN);
        *variance += (advantage * advantage - *variance) / *count;
        advantage / (ALWAYS_KEPT * variance.sqrt()).max(1e-6)
    }
}

/// The lesson of a step that was taken, with all the steps that might have been.
fn decision<B: Bitboard>(
    encoder: &RanksEncoder<B>,
    session: &RanksSession<B>,
    step: Step,
    lesson: Lesson,
) -> Option<Decision> {
    let mut choices = Choices::default();
    let moves = encoder.decision(session.view().ranks(), &mut choices);
    let taken = moves.iter().position(|&mv| Some(mv) == step.as_move())?;
    Some((choices, Lesson { taken, ..lesson }))
}

/// The question of what one unknown enemy piece is, with the true answer.
fn suspicion<B: Bitboard>(
    encoder: &RanksEncoder<B>,
    session: &RanksSession<B>,
    rng: &mut Rng,
) -> Option<Decision> {
    let Phase::Battle(known) = session.phase(session.asked().side()) else { return None };
    let unknown =
        known.dossier.standing(!known.side).filter(|&(number, _)| known.suspects[number].len() > 1);
    let (number, square) = unknown.choose(rng)?;
    let (truth, mut choices) = (session.game().position().piece(square).kind(), Choices::default());
    encoder.suspicions(known, [number].into_iter(), &mut choices);
    let taken = known.suspects[number].iter().position(|kind| kind == truth)?;
    Some((choices, Lesson { taken, advantage: 1.0, chance: None, mixing: 0.0 }))
}

impl<B: Bitboard> ReplayBuffer<B> for RanksBuffer {
    fn new_batch(&self) -> Batch {
        Batch::new(Targets::new(Loss::PolicyGradient(Vec::new())))
    }

    fn add(
        &mut self,
        encoder: &Encoder<B>,
        record: &GameRecord,
        game: &Game<B>,
        stage: &Stage,
    ) -> Result<(), String> {
        let plies = self.window.plies();
        let (encoder, mut rng) = (encoder.ranks(), seeded(game.fingerprint(), plies));
        let mean_plies = (plies + record.positions()) as f32 / (self.window.games() + 1) as f32;
        let mixing = stage.mixing * (LONG_GAME / mean_plies).sqrt().max(1.0);
        let mut session = RanksSession::new(game.rewound(0));
        let (mut values, mut decisions) = (Vec::new(), Vec::new());
        for (turn, credit) in record.turns.iter().zip(credits(record, game, stage)) {
            let (sign, step) = (turn.side().pick(1.0, -1.0), Step::Act(turn.action));
            if rng.random_bool(VALUE_SHARE) {
                let mut inputs = Vec::new();
                encoder.value_inputs(session.game().position(), session.dossier(), &mut inputs);
                values.push((inputs, sign * credit.value));
            }
            if let Some(chance) = turn.target.as_ref().and_then(|target| target.chance()) {
                let advantage =
                    self.standardise(sign * credit.advantage, session.dossier().is_some());
                if rng.random::<f32>() < advantage.abs() {
                    let advantage = advantage.abs().clamp(1.0, MOST_ADVANTAGE).copysign(advantage);
                    let mixing =
                        mixing * if session.dossier().is_some() { 1.0 } else { SET_UP_MIXING };
                    let lesson = Lesson { taken: 0, advantage, chance: Some(chance), mixing };
                    decisions.extend(decision(encoder, &session, step, lesson));
                }
            }
            if rng.random_bool(BELIEF_SHARE) {
                decisions.extend(suspicion(encoder, &session, &mut rng));
            }
            session.apply(step);
        }
        self.window.add(record.positions(), values, decisions, stage.window);
        Ok(())
    }

    fn is_empty(&self) -> bool {
        self.window.is_empty()
    }

    fn fill(&self, _: &Encoder<B>, batch: &mut Batch, size: u32, rng: &mut Rng) {
        for _ in 0..size {
            let ((inputs, value), (choices, lesson)) = self.window.draw(rng);
            for bag in [inputs, &choices.inputs] {
                batch.body.add(bag.iter().copied());
            }
            batch.moves.extend_from_slice(&choices.rows);
            batch.targets.add_lesson(&choices.priors, *lesson);
            batch.close(Evaluation { value: *value, draw: 0.0 });
        }
    }
}
