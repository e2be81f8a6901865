//! The main experiment: the nets of the panel play from the start, with each side starting.

use std::time::{Duration, Instant};

use agoge_engine::{Bitboard, Position};
use agoge_store::RunError;

use super::context::{Context, Quota};
use super::effort;
use super::series::{self, Field, Series};
use crate::measurements::BalanceCounts;

/// The simulations a move when the budget is a number of games.
const UNTIMED_SIMULATIONS: u32 = 400;
/// The most games from each start in the pilot, which shows whether the machine can afford the search.
const PILOT_GAMES: u64 = 12;
/// The pilot's share of the time left.
const PILOT_SHARE: f64 = 0.05;
/// The most games under a deadline. More would narrow no interval that matters, and a trivial game
/// would play millions.
const MAX_GAMES: u64 = 40_000;

/// The games of the main experiment, and the simulations a move that they were played with.
pub struct Balance {
    pub simulations: u32,
    pub usual: Series,
    /// The games in which the other side moved first, where that is a different game.
    pub swapped: Option<Series>,
}

impl Balance {
    /// Plays the main experiment in a `share` of the time left. Gives `None` if a stop was
    /// requested.
    pub fn measure<B: Bitboard>(
        context: &Context<B>,
        share: f64,
    ) -> Result<Option<Self>, RunError> {
        let usual = context.arrays();
        let swapped = usual.iter().filter_map(|&array| context.rules.swapped(array)).collect();
        let mut starts = vec![usual, swapped];
        starts.retain(|arrays| !arrays.is_empty());
        let (game_type, count) = (context.rules.game_type(), starts.len() as u64);
        // Where no seat searches, a count of simulations means nothing.
        let chosen = context.experiment.simulations.filter(|_| game_type.searches());
        let quota = || context.quota(series::MAIN_GAMES, share, MAX_GAMES, |games| games * count);
        let Some(time) = context.time(share) else {
            let simulations = chosen.unwrap_or(game_type.simulations(UNTIMED_SIMULATIONS));
            return Self::play(context, &starts, simulations, quota());
        };
        let (pilot, game_seconds) = Self::pilot(context, &starts)?;
        let core_seconds = time.as_secs_f64() * rayon::current_num_threads() as f64;
        let area = context.rules.board().area();
        let simulations =
            chosen.unwrap_or(effort::simulations(game_type, area, core_seconds, game_seconds));
        match Self::play(context, &starts, simulations, quota())? {
            _ if context.experiment.stop.was_requested() => Ok(None),
            None if chosen.is_some() => Err(RunError::Refused(format!(
                "no game at {simulations} simulations a move ended in time: give more time"
            ))),
            // A budget of seconds may be over by now. Then the pilot's games are all that there is.
            balance => Ok(balance.or(pilot)),
        }
    }

    /// Plays a few games with the fewest simulations, and also gives the core-seconds that one
    /// takes. The first game from each start is played out even past the deadline.
    fn pilot<B: Bitboard>(
        context: &Context<B>,
        starts: &[Vec<Position<B>>],
    ) -> Result<(Option<Self>, f64), RunError> {
        let timed = |games: u64| {
            let (began, quota) = (
                Instant::now(),
                Quota { name: "pilot", games, last_start: None, must_finish: true },
            );
            let balance = Self::play(context, starts, context.least_simulations(), quota)?;
            let busy = games.min(rayon::current_num_threads() as u64);
            Ok((balance, began.elapsed().as_secs_f64() * busy as f64 / games as f64))
        };
        let (round, time) =
            (starts.len() as u64, context.time(PILOT_SHARE).unwrap_or(Duration::ZERO));
        let first = timed(round)?;
        let rounds = (time.as_secs_f64() / (first.1 * round as f64)) as u64;
        if rounds > 1 { timed(rounds.min(PILOT_GAMES) * round) } else { Ok(first) }
    }

    /// Plays a quota of games, from each start and with each net in turn. Gives `None` if a start
    /// got no game.
    fn play<B: Bitboard>(
        context: &Context<B>,
        starts: &[Vec<Position<B>>],
        simulations: u32,
        quota: Quota,
    ) -> Result<Option<Self>, RunError> {
        let players = context.panel_searching(simulations)?;
        let fields: Vec<_> = starts.iter().map(|starts| Field::new(&players, starts)).collect();
        let mut all = series::play(context, quota, &fields)
            .into_iter()
            .collect::<Option<Vec<_>>>()
            .into_iter()
            .flatten();
        Ok(all.next().map(|usual| Self { simulations, usual, swapped: all.next() }))
    }

    pub fn counts(&self) -> BalanceCounts {
        BalanceCounts {
            usual: self.usual.table(),
            distinct: self.usual.distinct(),
            swapped: self.swapped.as_ref().map(Series::table),
        }
    }
}
