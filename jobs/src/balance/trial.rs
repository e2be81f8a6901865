//! Changed rules on trial: quick games among a few nets, and how near they come to the goal.

use std::sync::Arc;
use std::time::{Duration, Instant};

use agoge_arena::statistics::Tally;
use agoge_arena::{Arena, CannotPlay, Entrant, Fixture, NetId, PlayerSpec};
use agoge_engine::{Bitboard, BySide, Color, Game, Rules, Variant, with_rules};
use agoge_net::StoredNet;
use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};

use super::Goal;
use crate::Job;

const SIMULATIONS: u32 = 25;
const MOST_GAMES: u64 = 4000;
/// What a second change must gain, in score, to be preferred to one alone.
const COST_OF_A_CHANGE: f64 = 0.015;

/// Changed rules, and White's results under them.
#[derive(Clone, Serialize, Deserialize)]
pub struct Trial {
    /// Each change in words.
    pub changes: Vec<String>,
    /// What kind of repair it is. Proposals should differ in this.
    pub theme: String,
    pub rules: String,
    pub usual: Tally,
    /// The games in which the other side began, if the goal needs them.
    pub swapped: Tally,
}

/// A score with one win and one loss added, which keeps its log-odds finite.
fn score(tally: Tally) -> f64 {
    (tally.points() + 1.0) / (tally.games() as f64 + 2.0)
}

/// The three figures that goals are about, as shares.
#[derive(Clone, Copy)]
pub struct Figures {
    pub white_score: f64,
    pub draw_rate: f64,
    pub first_move: f64,
}

impl Trial {
    pub fn figures(&self, starter: Color) -> Figures {
        let (usual, tally) = (score(self.usual), self.usual);
        let swapped = if self.swapped.games() > 0 { score(self.swapped) } else { 1.0 - usual };
        Figures {
            white_score: usual,
            draw_rate: (tally.draws + tally.unfinished) as f64 / tally.games().max(1) as f64,
            first_move: starter.pick(usual - swapped, swapped - usual) / 2.0,
        }
    }

    /// How far it is from the goal, with each change counted against it. Lower is better.
    pub fn cost(&self, goal: Goal) -> f64 {
        // A trial with few games must not pass for an even one.
        let doubt = 0.25 / (self.usual.games() as f64 + 1.0).sqrt();
        goal.distance(self.figures(Color::White))
            + doubt
            + COST_OF_A_CHANGE * self.changes.len() as f64
    }

    /// Adds games among these nets, begun within `time`. The nets must fit the variant.
    pub fn play(
        &mut self,
        variant: &Variant,
        nets: Vec<StoredNet>,
        goal: Goal,
        time: Duration,
        job: &Job,
    ) -> Result<()> {
        with_rules!(variant, |rules| self.play_under(rules, nets, goal, time, job))
    }

    fn play_under<B: Bitboard>(
        &mut self,
        rules: &Rules<B>,
        nets: Vec<StoredNet>,
        goal: Goal,
        time: Duration,
        job: &Job,
    ) -> Result<()> {
        // Each entrant is handed its net, whose name is never looked at.
        let spec = PlayerSpec::searching(
            NetId::Untrained { seed: 0 },
            rules.game_type().simulations(SIMULATIONS),
        );
        let enter = |net: StoredNet| {
            let net = Arc::new(net.unpack(rules, None).map_err(|cause| anyhow!(cause))?);
            anyhow::Ok(Entrant::new(&spec, (rules, ""), &job.stop, |_| Ok::<_, CannotPlay>(net))?)
        };
        let (players, began) =
            (nets.into_iter().map(enter).collect::<Result<Vec<_>>>()?, Instant::now());
        let swaps = goal == Goal::FirstMove && rules.swapped_start().is_some();
        let is_swapped = |number: u64| swaps && number % 2 == 1;
        let fixture = |number: u64| {
            let (game, count) = ((if swaps { number / 2 } else { number }) as usize, players.len());
            let array = *Game::from_seed(rules, number).start();
            let start = is_swapped(number).then(|| rules.swapped(array)).flatten().unwrap_or(array);
            Fixture {
                players: BySide([
                    &players[game % count],
                    &players[(game + 1 + game / count) % count],
                ]),
                opening: Game::from_position(rules, start),
            }
        };
        let first = self.usual.games() + self.swapped.games();
        let numbers = (first..first + MOST_GAMES)
            .take_while(|&number| number < first + 2 || began.elapsed() < time);
        let arena = Arena { seed: job.seed, stop: job.stop.clone() };
        for (number, outcome) in
            arena.play_all(numbers, fixture, |played| (played.number, played.outcome))
        {
            (if is_swapped(number) { &mut self.swapped } else { &mut self.usual })
                .add(outcome, Color::White);
        }
        Ok(())
    }
}

/// Keeps the `count` best trials. Of those that share a theme, the later ones count as a little worse.
pub fn keep_best(trials: &mut Vec<Trial>, goal: Goal, count: usize) {
    trials.sort_by(|a, b| a.cost(goal).total_cmp(&b.cost(goal)));
    let handicapped = |(nth, trial): (usize, &Trial)| {
        let alike = trials[..nth].iter().filter(|other| other.theme == trial.theme).count();
        (trial.cost(goal) + 2.0 * COST_OF_A_CHANGE * alike as f64, trial.clone())
    };
    let mut ranked: Vec<_> = trials.iter().enumerate().map(handicapped).collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    *trials = ranked.into_iter().take(count).map(|(_, trial)| trial).collect();
}
