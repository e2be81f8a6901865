//! The main experiment: each net of the panel plays itself, with each side starting.

use std::time::{Duration, Instant};

use agoge_engine::{Bitboard, Game, Position, Rules};
use agoge_selfplay::arena::Tally;
use agoge_selfplay::run::RunError;
use agoge_selfplay::search::usual_simulations;

use super::court::{Court, Session, against_itself, searching};
use super::series::{Count, Series, Trial};
use crate::statistics::{Estimate, panel};
use crate::verdict::Drift;

/// The search is the least one, doubled up to so many times: few, so that like budgets give the same.
const DOUBLINGS: u32 = 8;
const LEVEL_WITHOUT_A_CLOCK: u32 = 400;
const PILOT_GAMES: u64 = 12;
const PILOT_SHARE: f64 = 0.05;
/// More time buys both more games and a deeper search, each as its square root.
const GAMES_FOR_A_SECOND: f64 = 180.0;
/// More would narrow no interval that matters, and a trivial game would play millions.
const MAX_GAMES: u64 = 40_000;

pub struct Balance {
    pub level: u32,
    pub usual: Series,
    /// With the other side starting, where that is a different game.
    pub swapped: Option<Series>,
}

impl Balance {
    /// Gives `None` if a stop was requested.
    pub fn measure<B: Bitboard>(court: &Court<B>, share: f64) -> Result<Option<Self>, RunError> {
        let starts: Vec<_> =
            [*court.rules.start()].into_iter().chain(court.rules.swapped_start()).collect();
        let (chosen, count) = (court.experiment.simulations, starts.len() as u64);
        let session = || court.session("balance", share, MAX_GAMES, |games| games * count);
        if court.time(share).is_none() {
            let level = chosen.unwrap_or(usual_simulations(court.rules, LEVEL_WITHOUT_A_CLOCK));
            return Ok(Self::play(court, &starts, level, session()));
        }
        let (pilot, pilot_seconds) = Self::pilot(court, &starts);
        let (least, time) = (court.least_level(), court.time(share).unwrap_or_default());
        let core_seconds = time.as_secs_f64() * rayon::current_num_threads() as f64;
        let is_affordable = |level: &u32| {
            pilot_seconds * f64::from(level / least) * GAMES_FOR_A_SECOND * core_seconds.sqrt()
                <= core_seconds
        };
        let doublings = if court.rules.definition().has_command() { 0 } else { DOUBLINGS };
        let level =
            chosen.or((0..=doublings).map(|n| least << n).rfind(is_affordable)).unwrap_or(least);
        match Self::play(court, &starts, level, session()) {
            _ if court.experiment.stop.was_requested() => Ok(None),
            None if chosen.is_some() => Err(RunError::Refused(format!(
                "no game at {level} simulations a move ended in time: give more time"
            ))),
            // A budget of seconds may be over by now. Then the pilot's games are all that there is.
            balance => Ok(balance.or(pilot)),
        }
    }

    /// A few quick games, and the core-seconds that one takes. The first from each start are played
    /// out whatever the time.
    fn pilot<B: Bitboard>(court: &Court<B>, starts: &[Position<B>]) -> (Option<Self>, f64) {
        let timed = |games: u64| {
            let (began, session) = (
                Instant::now(),
                Session { name: "pilot", games, last_start: None, must_finish: true },
            );
            let balance = Self::play(court, starts, court.least_level(), session);
            let busy = games.min(rayon::current_num_threads() as u64);
            (balance, began.elapsed().as_secs_f64() * busy as f64 / games as f64)
        };
        let (round, time) =
            (starts.len() as u64, court.time(PILOT_SHARE).unwrap_or(Duration::ZERO));
        let first = timed(round);
        let rounds = (time.as_secs_f64() / (first.1 * round as f64)) as u64;
        if rounds > 1 { timed(rounds.min(PILOT_GAMES) * round) } else { first }
    }

    /// `None` if one of the starts got no game.
    fn play<B: Bitboard>(
        court: &Court<B>,
        starts: &[Position<B>],
        level: u32,
        session: Session,
    ) -> Option<Self> {
        let place = |number: u64| {
            (number as usize % starts.len(), number as usize / starts.len() % court.panel.len())
        };
        let fixture = |number| {
            let (start, net) = place(number);
            against_itself(
                searching(&court.panel[net].0, level),
                Game::from_position(court.rules, starts[start]),
            )
        };
        let mut trials = [Vec::new(), Vec::new()];
        for (start, trial) in court.play(session, fixture, |played| {
            (place(played.number).0, Trial::new(place(played.number).1, &played))
        }) {
            trials[start].push(trial);
        }
        let [usual, swapped] = trials.map(Series::new);
        (swapped.is_some() == (starts.len() == 2)).then_some(Self { level, usual: usual?, swapped })
    }

    pub fn nets(&self) -> usize {
        self.usual.trials.iter().map(|trial| trial.group + 1).max().unwrap_or(0)
    }

    /// A figure of the usual games and the swapped ones, with the spread among nets in its interval.
    fn pooled(
        &self,
        range: (f64, f64),
        figure: impl Fn(Count, Option<Count>) -> Option<Estimate>,
    ) -> Option<Estimate> {
        let of_net = |net| {
            let count = |series: &Series| series.count_of(move |group| group == net);
            figure(count(&self.usual)?, self.swapped.as_ref().and_then(count))
        };
        let each_net: Vec<Estimate> = (0..self.nets()).filter_map(of_net).collect();
        Some(panel::widen(
            figure(self.usual.count(), self.swapped.as_ref().map(Series::count))?,
            &each_net,
            range,
        ))
    }

    fn of_usual(&self, figure: impl Fn(Count) -> Estimate) -> Estimate {
        self.pooled((0.0, 1.0), |usual, _| Some(figure(usual)))
            .unwrap_or_else(|| figure(self.usual.count()))
    }

    pub fn white_score(&self) -> Estimate {
        self.of_usual(|count| count.score())
    }

    pub fn share(&self, games: fn(Tally) -> u64) -> Estimate {
        self.of_usual(|count| count.share(games(count.tally)))
    }

    /// With W1 and W2 as White's score moving first and second: (W1 - W2) / 2 and (W1 + W2) / 2 - 0.5.
    pub fn first_move_and_army<B: Bitboard>(
        &self,
        rules: &Rules<B>,
    ) -> Option<(Estimate, Estimate)> {
        let white_starts = rules.start().side_to_move().pick(1.0, -1.0);
        if rules.start_is_symmetric() {
            return Some((
                self.white_score().scaled(white_starts, -white_starts / 2.0),
                Estimate::exact(0.0),
            ));
        }
        let first_move = self.pooled((-0.5, 0.5), |usual, swapped| {
            Some(usual.score().minus(swapped?.score()).scaled(white_starts / 2.0, 0.0))
        });
        first_move.zip(self.pooled((-0.5, 0.5), |usual, swapped| {
            Some(usual.score().plus(swapped?.score()).scaled(0.5, -0.5))
        }))
    }

    pub fn drift(&self) -> Option<Drift> {
        let half = self.nets() / 2;
        let (newer, older) =
            (self.usual.count_of(|net| net < half)?, self.usual.count_of(|net| net >= half)?);
        let draws = |count: Count| count.share(count.tally.draws);
        Some(Drift {
            white_score: newer.score().minus(older.score()),
            draw_rate: draws(newer).minus(draws(older)),
        })
    }
}
