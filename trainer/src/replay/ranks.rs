//! The replay buffer of a game with hidden ranks. Its inputs can only be found by replaying the whole game, so a
//! sample of its plies is stored encoded.

use std::collections::VecDeque;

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

/// What one game added to the buffer.
struct Counts {
    plies: u64,
    decisions: usize,
    values: usize,
}

/// The encoded examples of the newest games, oldest first.
#[derive(Default)]
pub struct RanksBuffer {
    decisions: VecDeque<(Choices, Lesson)>,
    values: VecDeque<(Vec<u32>, f32)>,
    games: VecDeque<Counts>,
    plies: u64,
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

    fn add_decision<B: Bitboard>(
        &mut self,
        encoder: &RanksEncoder<B>,
        session: &RanksSession<B>,
        step: Step,
        lesson: Lesson,
    ) {
        let mut choices = Choices::default();
        let moves = encoder.decision(session.view().ranks(), &mut choices);
        let taken = moves.iter().position(|&mv| Some(mv) == step.as_move());
        self.decisions.extend(taken.map(|taken| (choices, Lesson { taken, ..lesson })));
    }

    /// Adds the question of what one unknown enemy piece is, with the true answer.
    fn add_suspicion<B: Bitboard>(
        &mut self,
        encoder: &RanksEncoder<B>,
        session: &RanksSession<B>,
        rng: &mut Rng,
    ) {
        let Phase::Battle(known) = session.phase(session.asked().side()) else { return };
        let unknown = known
            .dossier
            .standing(!known.side)
            .filter(|&(number, _)| known.suspects[number].len() > 1);
        let Some((number, square)) = unknown.choose(rng) else { return };
        let (truth, mut choices) =
            (session.game().position().piece(square).kind(), Choices::default());
        encoder.suspicions(known, [number].into_iter(), &mut choices);
        let taken = known.suspects[number].iter().position(|kind| kind == truth);
        self.decisions.extend(
            taken.map(|taken| {
                (choices, Lesson { taken, advantage: 1.0, chance: None, mixing: 0.0 })
            }),
        );
    }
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
        let (encoder, mut rng) = (encoder.ranks(), seeded(game.fingerprint(), self.plies));
        let mean_plies = (self.plies + record.positions()) as f32 / (self.games.len() + 1) as f32;
        let mixing = stage.mixing * (LONG_GAME / mean_plies).sqrt().max(1.0);
        let (mut session, before) =
            (RanksSession::new(game.rewound(0)), (self.decisions.len(), self.values.len()));
        for (turn, credit) in record.turns.iter().zip(credits(record, game, stage)) {
            let (sign, step) = (turn.side().pick(1.0, -1.0), Step::Act(turn.action));
            if rng.random_bool(VALUE_SHARE) {
                let mut inputs = Vec::new();
                encoder.value_inputs(session.game().position(), session.dossier(), &mut inputs);
                self.values.push_back((inputs, sign * credit.value));
            }
            if let Some(chance) = turn.target.as_ref().and_then(|target| target.chance()) {
                let advantage =
                    self.standardise(sign * credit.advantage, session.dossier().is_some());
                if rng.random::<f32>() < advantage.abs() {
                    let advantage = advantage.abs().clamp(1.0, MOST_ADVANTAGE).copysign(advantage);
                    self.add_decision(
                        encoder,
                        &session,
                        step,
                        Lesson {
                            taken: 0,
                            advantage,
                            chance: Some(chance),
                            mixing: mixing
                                * if session.dossier().is_some() { 1.0 } else { SET_UP_MIXING },
                        },
                    );
                }
            }
            if rng.random_bool(BELIEF_SHARE) {
                self.add_suspicion(encoder, &session, &mut rng);
            }
            session.apply(step);
        }
        let (decisions, values) = (self.decisions.len() - before.0, self.values.len() - before.1);
        self.games.push_back(Counts { plies: record.positions(), decisions, values });
        self.plies += record.positions();
        while self.plies > stage.window
            && self.games.len() > 1
            && let Some(oldest) = self.games.pop_front()
        {
            self.plies -= oldest.plies;
            self.decisions.drain(..oldest.decisions);
            self.values.drain(..oldest.values);
        }
        Ok(())
    }

    fn is_empty(&self) -> bool {
        self.decisions.is_empty() || self.values.is_empty()
    }

    /// Each position of the batch pairs a random value example with an unrelated random decision.
    fn fill(&self, _: &Encoder<B>, batch: &mut Batch, size: u32, rng: &mut Rng) {
        for _ in 0..size {
            let (inputs, value) = &self.values[rng.random_range(0..self.values.len())];
            let (choices, lesson) = &self.decisions[rng.random_range(0..self.decisions.len())];
            for bag in [inputs, &choices.inputs] {
                batch.body.add(bag.iter().copied());
            }
            batch.moves.extend_from_slice(&choices.rows);
            batch.targets.add_lesson(&choices.priors, *lesson);
            batch.close(Evaluation { value: *value, draw: 0.0 });
        }
    }
}
