//! Search over a belief: one step of mirror descent from the net's policy.
//!
//! Searching each particle as an open game would let both sides use what they cannot see. Here a
//! move's value is its average over the particles, and what follows it keeps to moves that their
//! maker can see.

use std::time::Duration;

use agoge_engine::fog::{FogView, Memory};
use agoge_engine::random::{Rng, gumbel};
use agoge_engine::{Bitboard, Move, Payoff, Position, Rules};
use agoge_net::{Evaluation, FogEvaluator, softmax};

use super::belief::Sampler;
use super::rollout::Rollout;
use super::{Belief, Particle};
use crate::{Effort, FogOptions, SearchOptions, SearchResult, Stop};

const MIN_PARTICLES: usize = 128;
const MAX_PARTICLES: usize = 32_768;
/// Particles per millisecond of a timed search. At this rate, updating the belief takes about a
/// quarter of the time.
const PARTICLES_PER_MILLISECOND: usize = 100;
/// The rounds among which the simulations are split. Each keeps a third of the last one's moves, as
/// in sequential halving.
const ROUNDS: u32 = 3;

/// The statistics of one legal move, as an arm of a bandit.
#[derive(Clone, Copy, Default)]
struct Arm {
    /// The log of the move's prior.
    logit: f32,
    /// Gumbel noise, by which the best arm is a sample from the improved policy.
    noise: f32,
    /// The probability, over the whole belief, that the move leaves the king to be taken.
    risk: f32,
    /// The move's value less the particle's own, summed over the sampled particles in which the
    /// king is safe. Taking the difference cancels most of the sampling noise.
    gain: f32,
    /// The number of samples in `gain`.
    samples: u32,
}

/// The search's statistics for all legal moves.
struct MoveEstimates {
    arms: Vec<Arm>,
    /// The sum of the sampled particles' own values, which is the baseline of each arm's `gain`.
    baseline_sum: f32,
    /// The number of particles sampled.
    samples: u32,
}

impl MoveEstimates {
    fn values(&self) -> Vec<f32> {
        let baseline = self.baseline_sum / self.samples.max(1) as f32;
        let mean = |arm: &Arm| arm.gain / arm.samples as f32;
        // A move that was not tried is taken to be as good as the policy's average one.
        let tried = || self.arms.iter().filter(|arm| arm.samples > 0);
        let mass: f32 = tried().map(|arm| arm.logit.exp()).sum();
        let usual = tried().map(|arm| arm.logit.exp() * mean(arm)).sum::<f32>() / mass.max(1e-30);
        let value = |arm: &Arm| {
            let if_safe = baseline + if arm.samples > 0 { mean(arm) } else { usual };
            (1.0 - arm.risk) * if_safe.clamp(-1.0, 1.0) - arm.risk
        };
        self.arms.iter().map(value).collect()
    }

    /// Keeps the `count` moves whose noisy new logits are highest, best first.
    fn narrow(&self, candidates: &mut Vec<usize>, count: usize, options: &FogOptions) {
        let values = self.values();
        let score = |n: usize| self.arms[n].noise + options.improve(self.arms[n].logit, values[n]);
        candidates.sort_unstable_by(|&a, &b| score(b).total_cmp(&score(a)));
        candidates.truncate(count);
    }
}

/// One side's search in the fog, with the belief and the memory that it keeps through one game.
pub struct FogSearcher<'a, B: Bitboard, E> {
    rollout: Rollout<'a, B, E>,
    options: SearchOptions,
    belief: Belief<'a, B>,
    memory: Option<Memory<B>>,
    /// Cuts a search short.
    stop: Stop,
}

impl<'a, B: Bitboard, E: FogEvaluator<B>> FogSearcher<'a, B, E> {
    pub fn new(rules: &'a Rules<B>, evaluator: E, options: SearchOptions) -> Self {
        let particles = match options.effort {
            Effort::Simulations(simulations) => simulations as usize,
            timed => {
                timed.time().unwrap_or_default().as_millis() as usize * PARTICLES_PER_MILLISECOND
            }
        };
        Self {
            rollout: Rollout::new(rules, evaluator),
            options,
            belief: Belief::new(rules, particles.clamp(MIN_PARTICLES, MAX_PARTICLES)),
            memory: None,
            stop: Stop::default(),
        }
    }

    /// From now on, a search is cut short when `stop` falls due.
    pub fn heed(&mut self, stop: &Stop) {
        self.stop = stop.clone();
    }

    /// The belief as of the last search.
    pub fn particles(&self) -> &[Particle<B>] {
        self.belief.particles()
    }

    /// Updates the belief and searches. The move is drawn from the improved policy: in the fog, a
    /// player who can be predicted loses.
    #[inline(never)]
    pub fn search(&mut self, view: &FogView<B>, rng: &mut Rng) -> SearchResult {
        let began = self.options.effort.start_timing();
        let elapsed = || began.map_or(Duration::ZERO, |began| began.elapsed());
        self.belief.follow(view, &mut self.rollout, rng);
        let (moves, options) = (view.moves(), self.options.fog);
        let mut estimates = self.initial_estimates(view, rng);
        let mut candidates: Vec<usize> = (0..moves.len()).collect();
        let mut simulations = 0;
        if let Some(winner) = self.sure_win(moves) {
            estimates.arms.iter_mut().for_each(|arm| arm.risk = 1.0);
            estimates.arms[winner] = Arm { gain: 1.0, samples: 1, ..Arm::default() };
        } else {
            let sampler = Sampler::new(self.belief.particles());
            let mut count = match self.options.effort {
                Effort::Simulations(budget) => (budget / (2 * ROUNDS)) as usize,
                _ => moves.len(),
            };
            for round in 1..=ROUNDS {
                estimates.narrow(&mut candidates, count.max(2), &options);
                count = candidates.len().div_ceil(3);
                let effort = self.options.effort;
                let has_room = |spent: u32| match effort {
                    Effort::Simulations(budget) => {
                        spent + candidates.len() as u32 <= budget / ROUNDS * round
                    }
                    timed => {
                        spent == 0 || elapsed() < timed.time().unwrap_or_default() * round / ROUNDS
                    }
                };
                while has_room(simulations) && !self.stop.is_due() {
                    self.try_on_particle(
                        sampler.draw(rng),
                        moves,
                        &candidates,
                        &mut estimates,
                        rng,
                    );
                    simulations += candidates.len() as u32;
                }
            }
        }
        estimates.narrow(&mut candidates, 1, &options);
        let values = estimates.values();
        let mut policy: Vec<f32> = estimates
            .arms
            .iter()
            .zip(&values)
            .map(|(arm, &q)| options.improve(arm.logit, q))
            .collect();
        softmax(&mut policy);
        let value = policy.iter().zip(&values).map(|(share, value)| share * value).sum();
        self.options.effort.charge(elapsed());
        SearchResult {
            depth: None,
            best: moves[candidates[0]],
            evaluation: Evaluation { value, draw: 0.0 },
            proof: None,
            policy: moves.iter().copied().zip(policy).collect(),
            simulations,
        }
    }

    /// Makes each move's arm, with its prior from the net and its risk from the belief.
    fn initial_estimates(&mut self, view: &FogView<B>, rng: &mut Rng) -> MoveEstimates {
        let rules = self.rollout.rules;
        let memory = self.memory.get_or_insert_with(|| Memory::new(rules.board(), view));
        memory.follow(view);
        let mut priors = Vec::new();
        self.rollout.evaluator.view_logits(view.now(), Some(memory), view.moves(), &mut priors);
        softmax(&mut priors);
        let arm = |prior: &f32| Arm {
            logit: prior.ln(),
            noise: self.options.temperature_after(view.plies().len()) * gumbel(rng),
            ..Arm::default()
        };
        let mut arms: Vec<Arm> = priors.iter().map(arm).collect();
        // Where losing the king is no loss, such moves are simulated like any other.
        let kings_matter = rules.definition().checkmate_value == Payoff::Loss;
        for particle in self.belief.particles().iter().filter(|_| kings_matter) {
            particle
                .position
                .fatal_moves(rules, view.moves(), |index| arms[index].risk += particle.weight);
        }
        arms.iter_mut().for_each(|arm| arm.risk = arm.risk.min(1.0));
        MoveEstimates { arms, baseline_sum: 0.0, samples: 0 }
    }

    /// A move that ends the game in our favour in every particle, such as taking the king.
    fn sure_win(&self, moves: &[Move]) -> Option<usize> {
        let rules = self.rollout.rules;
        let wins = |position: &Position<B>, mv| {
            let winner = || position.after(rules, mv).outcome(rules)?.winner;
            position.admits(rules, mv) && winner() == Some(position.side_to_move())
        };
        moves.iter().position(|&mv| {
            self.belief.particles().iter().all(|particle| wins(&particle.position, mv))
        })
    }

    /// Tries every candidate on the same particle, so that their differences have less sampling
    /// noise.
    fn try_on_particle(
        &mut self,
        particle: usize,
        moves: &[Move],
        candidates: &[usize],
        estimates: &mut MoveEstimates,
        rng: &mut Rng,
    ) {
        let (rules, position) = (self.rollout.rules, &self.belief.particles()[particle].position);
        let baseline = self.rollout.evaluator.evaluate(position).value;
        estimates.baseline_sum += baseline;
        estimates.samples += 1;
        for &index in candidates {
            let (mv, arm) = (moves[index], &mut estimates.arms[index]);
            let mut is_fatal = false;
            if arm.risk > 0.0 {
                position.fatal_moves(rules, &[mv], |_| is_fatal = true);
            }
            if !is_fatal && position.admits(rules, mv) {
                arm.gain += self.rollout.simulate(position, mv, &self.options.fog, rng) - baseline;
                arm.samples += 1;
            }
        }
    }
}
