//! The games behind a verdict, and how a budget is shared among them.

use std::time::{Duration, Instant};

use agoge_engine::{Bitboard, BySide, Color, Game, Position, Rules};
use agoge_selfplay::arena::{Arena, Fixture};
use agoge_selfplay::net::{Encoder, Net};
use agoge_selfplay::player::Style;
use agoge_selfplay::run::{FORMAT, Run, RunError};
use agoge_selfplay::search::{Effort, SearchOptions, usual_simulations};
use agoge_selfplay::{Budget, Stop};

use crate::estimate::Estimate;
use crate::ladder;
use crate::verdict::{Games, Series, Spent, Trial, Verdict};

/// The searches that a verdict can be played at. Few, so that like budgets give the same one.
const LEVELS: [u32; 9] = [25, 50, 100, 200, 400, 800, 1600, 3200, 6400];
const LEVEL_WITHOUT_A_CLOCK: u32 = 400;
const PILOT_GAMES: u64 = 12;
const PILOT_SHARE: f64 = 0.05;
const LADDER_SHARE: f64 = 0.15;
const MAX_LADDER_GAMES: u64 = 20_000;
/// More would narrow no interval that matters, and a trivial game would play millions.
const MAX_GAMES: u64 = 100_000;

pub struct Experiment<'a> {
    /// Games are from the usual start; as many again if the other side's start is played too.
    pub budget: Budget,
    /// Chosen from the budget if absent.
    pub simulations: Option<u32>,
    pub seed: u64,
    pub stop: &'a Stop,
    /// Called after each game that counts.
    pub on_game: &'a (dyn Fn() + Sync),
    pub warn: &'a (dyn Fn(&str) + Sync),
}

/// Measures the run's newest net against itself. Gives `None` if a stop was requested.
pub fn measure<B: Bitboard>(
    run: &Run,
    rules: &Rules<B>,
    experiment: &Experiment,
) -> Result<Option<Verdict>, RunError> {
    let encoder = Encoder::new(rules);
    let (net, experience) = run.newest_net(encoder.layout())?;
    let starts: Vec<_> = [*rules.start()].into_iter().chain(rules.swapped_start()).collect();
    let contest = Contest { encoder: &encoder, net: &net, starts: &starts, experiment };

    let (ladder_games, ladder_deadline) = match experiment.budget {
        Budget::Games(games) => ((4 * games).clamp(160, MAX_LADDER_GAMES), None),
        Budget::Until(deadline) => {
            (MAX_LADDER_GAMES, Some(Instant::now() + left(deadline).mul_f64(LADDER_SHARE)))
        }
    };
    let arena = Arena {
        encoder: &encoder,
        seed: !experiment.seed,
        stop: experiment.stop.at(ladder_deadline),
    };
    let strength = ladder::climb(run, &arena, ladder_games, experiment.warn)?;
    let (simulations, series) = match experiment.budget {
        Budget::Games(games) => {
            let level =
                experiment.simulations.unwrap_or(usual_simulations(rules, LEVEL_WITHOUT_A_CLOCK));
            (level, contest.play(level, games, None))
        }
        Budget::Until(deadline) => contest.play_until(deadline)?,
    };
    let Some((usual, others)) = series.split_first().filter(|_| !experiment.stop.was_requested())
    else {
        return Ok(None);
    };

    let white_score = usual.white_score();
    // With W1 and W2 as White's score moving first and second: (W1 - W2) / 2 and (W1 + W2) / 2 - 0.5.
    let white_starts = if rules.start().side_to_move() == Color::White { 1.0 } else { -1.0 };
    let (first_move, army) = match others.first().map(Series::white_score) {
        Some(other) => (
            Some(white_score.plus(other.scaled(-1.0, 0.0)).scaled(white_starts / 2.0, 0.0)),
            Some(white_score.plus(other).scaled(0.5, -0.5)),
        ),
        None if rules.start_is_symmetric() => (
            Some(white_score.scaled(white_starts, -white_starts / 2.0)),
            Some(Estimate::exact(0.0)),
        ),
        None => (None, None),
    };
    Ok(Some(Verdict {
        format: FORMAT,
        variant: run.variant().name.clone(),
        rules_hash: format!("{:016x}", run.variant().hash()),
        fog: rules.has_fog(),
        games: Games {
            training: experience.games,
            measured: usual.tally.games(),
            distinct: usual.distinct,
            swapped: others.iter().map(|series| series.tally.games()).sum(),
        },
        budget: Spent { core_seconds: experience.core_seconds, simulations },
        white_score,
        draw_rate: usual.share(usual.tally.draws),
        unfinished_rate: usual.share(usual.tally.unfinished),
        first_move,
        army,
        results: usual.tally,
        length: usual.length(),
        endings: usual.endings(),
        strength,
    }))
}

fn left(deadline: Instant) -> Duration {
    deadline.saturating_duration_since(Instant::now())
}

/// One net against itself, from each start in turn.
struct Contest<'a, B: Bitboard> {
    encoder: &'a Encoder<'a, B>,
    net: &'a Net,
    starts: &'a [Position<B>],
    experiment: &'a Experiment<'a>,
}

/// No game starts after the first moment, and none goes on past the second. Dropping the games
/// under way would drop the long ones, so the gap between the two is time for them to end.
type Deadlines = (Instant, Instant);

impl<B: Bitboard> Contest<'_, B> {
    /// A series for each start, or none at all if one of them got no game.
    fn play(&self, level: u32, games_each: u64, deadlines: Option<Deadlines>) -> Vec<Series> {
        let (experiment, starts) = (self.experiment, self.starts.len() as u64);
        let stop = experiment.stop.at(deadlines.map(|(_, last)| last));
        let arena = Arena { encoder: self.encoder, seed: experiment.seed, stop };
        let style = Style::Search(self.net, SearchOptions::for_play(Effort::Simulations(level)));
        let may_start =
            |_: &u64| deadlines.is_none_or(|(last_start, _)| Instant::now() < last_start);
        let trials = arena.play_all(
            (0..games_each * starts).take_while(may_start),
            |number| Fixture {
                players: BySide([style; 2]),
                opening: Game::from_position(
                    self.encoder.rules(),
                    self.starts[(number % starts) as usize],
                ),
            },
            |played| {
                (experiment.on_game)();
                let (outcome, plies) = (played.outcome, played.game.moves().len() as u32);
                (
                    played.number % starts,
                    Trial { outcome, plies, fingerprint: played.fingerprint() },
                )
            },
        );
        let from =
            |start| trials.iter().filter(|trial| trial.0 == start).map(|trial| trial.1).collect();
        (0..starts).map(|start| Series::new(from(start))).collect::<Option<_>>().unwrap_or_default()
    }

    /// More time buys both more games and a deeper search, each as its square root.
    fn play_until(&self, deadline: Instant) -> Result<(u32, Vec<Series>), RunError> {
        let levels = LEVELS.map(|level| usual_simulations(self.encoder.rules(), level));
        let (pilot, pilot_seconds) = self.pilot(levels[0], deadline);
        let game_seconds = |level: u32| pilot_seconds * f64::from(level) / f64::from(levels[0]);

        let core_seconds = left(deadline).as_secs_f64() * rayon::current_num_threads() as f64;
        let games_wanted = 100.0 * core_seconds.sqrt();
        let affordable = |&level: &u32| game_seconds(level) * games_wanted <= core_seconds;
        let chosen = self.experiment.simulations;
        let level = chosen.or(levels.into_iter().rfind(affordable)).unwrap_or(levels[0]);
        let run_out = Duration::from_secs_f64(5.0 * game_seconds(level)).min(left(deadline) / 3);
        let series = self.play(level, MAX_GAMES, Some((deadline - run_out, deadline)));
        if !series.is_empty() || self.experiment.stop.was_requested() {
            Ok((level, series))
        } else if chosen.is_some() {
            Err(RunError::Refused(format!(
                "no game at {level} simulations a move ended in time: give more time"
            )))
        } else {
            // A budget of seconds may be over by now. Then the pilot's games are all that there is.
            Ok((levels[0], pilot))
        }
    }

    /// A few quick games, and the core-seconds that one takes. Only the first game from each start
    /// may overrun the deadline.
    fn pilot(&self, level: u32, deadline: Instant) -> (Vec<Series>, f64) {
        let timed = |games_each: u64| {
            let (began, games) = (Instant::now(), (games_each * self.starts.len() as u64) as f64);
            let series = self.play(level, games_each, None);
            let busy = games.min(rayon::current_num_threads() as f64);
            (series, began.elapsed().as_secs_f64() * busy / games)
        };
        let first = timed(1);
        let round_seconds = first.1 * self.starts.len() as f64;
        let rounds = (PILOT_SHARE * left(deadline).as_secs_f64() / round_seconds) as u64;
        if rounds > 1 { timed(rounds.min(PILOT_GAMES)) } else { first }
    }
}
