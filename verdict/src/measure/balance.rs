//! The main experiment: each net of the panel plays itself, with each side starting.

use std::time::{Duration, Instant};

use agoge_arena::Fixture;
use agoge_engine::{Bitboard, Game, Position};
use agoge_store::RunError;

use super::context::{Context, Quota};
use super::series::{Series, Trial};
use crate::measurements::{BalanceCounts, PanelCounts};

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
    pub fn measure<B: Bitboard>(
        context: &Context<B>,
        share: f64,
    ) -> Result<Option<Self>, RunError> {
        let starts: Vec<_> =
            [*context.rules.start()].into_iter().chain(context.rules.swapped_start()).collect();
        let (chosen, count) = (context.experiment.simulations, starts.len() as u64);
        let quota = || context.quota("balance", share, MAX_GAMES, |games| games * count);
        if context.time(share).is_none() {
            let level =
                chosen.unwrap_or(context.rules.game_type().simulations(LEVEL_WITHOUT_A_CLOCK));
            return Self::play(context, &starts, level, quota());
        }
        let (pilot, pilot_seconds) = Self::pilot(context, &starts)?;
        let (least, time) = (context.least_level(), context.time(share).unwrap_or_default());
        let core_seconds = time.as_secs_f64() * rayon::current_num_threads() as f64;
        let is_affordable = |level: &u32| {
            pilot_seconds * f64::from(level / least) * GAMES_FOR_A_SECOND * core_seconds.sqrt()
                <= core_seconds
        };
        let doublings = if context.rules.game_type().searches() { DOUBLINGS } else { 0 };
        let level =
            chosen.or((0..=doublings).map(|n| least << n).rfind(is_affordable)).unwrap_or(least);
        match Self::play(context, &starts, level, quota())? {
            _ if context.experiment.stop.was_requested() => Ok(None),
            None if chosen.is_some() => Err(RunError::Refused(format!(
                "no game at {level} simulations a move ended in time: give more time"
            ))),
            // A budget of seconds may be over by now. Then the pilot's games are all that there is.
            balance => Ok(balance.or(pilot)),
        }
    }

    /// A few quick games, and the core-seconds that one takes. The first from each start are played
    /// out whatever the time.
    fn pilot<B: Bitboard>(
        context: &Context<B>,
        starts: &[Position<B>],
    ) -> Result<(Option<Self>, f64), RunError> {
        let timed = |games: u64| {
            let (began, quota) = (
                Instant::now(),
                Quota { name: "pilot", games, last_start: None, must_finish: true },
            );
            let balance = Self::play(context, starts, context.least_level(), quota)?;
            let busy = games.min(rayon::current_num_threads() as u64);
            Ok((balance, began.elapsed().as_secs_f64() * busy as f64 / games as f64))
        };
        let (round, time) =
            (starts.len() as u64, context.time(PILOT_SHARE).unwrap_or(Duration::ZERO));
        let first = timed(round)?;
        let rounds = (time.as_secs_f64() / (first.1 * round as f64)) as u64;
        if rounds > 1 { timed(rounds.min(PILOT_GAMES) * round) } else { Ok(first) }
    }

    /// `None` if one of the starts got no game.
    fn play<B: Bitboard>(
        context: &Context<B>,
        starts: &[Position<B>],
        level: u32,
        quota: Quota,
    ) -> Result<Option<Self>, RunError> {
        let players = context.entrants(context.panel.iter().map(|net| net.searching(level)))?;
        let place = |number: u64| {
            (number as usize % starts.len(), number as usize / starts.len() % context.panel.len())
        };
        let fixture = |number| {
            let (start, net) = place(number);
            Fixture::against_itself(
                &players[net],
                Game::from_position(context.rules, starts[start]),
            )
        };
        let mut trials = [Vec::new(), Vec::new()];
        for (start, trial) in context.play(quota, fixture, |played| {
            (place(played.number).0, Trial::new(place(played.number).1, &played))
        }) {
            trials[start].push(trial);
        }
        let [usual, swapped] = trials.map(Series::new);
        let is_whole = swapped.is_some() == (starts.len() == 2);
        Ok(usual.filter(|_| is_whole).map(|usual| Self { level, usual, swapped }))
    }

    pub fn counts(&self) -> BalanceCounts {
        let nets = self.usual.trials.iter().map(|trial| trial.group + 1).max().unwrap_or(0);
        let panel = |series: &Series| PanelCounts {
            all: series.count(),
            by_net: (0..nets).map(|net| series.count_of(|group| group == net)).collect(),
        };
        let [newer, older] =
            [true, false].map(|is_newer| self.usual.count_of(|net| (net < nets / 2) == is_newer));
        BalanceCounts {
            usual: panel(&self.usual),
            swapped: self.swapped.as_ref().map(panel),
            halves: newer.zip(older).map(Into::into),
        }
    }
}
