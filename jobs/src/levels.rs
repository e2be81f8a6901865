//! Measuring a run's levels, and finding the player of one.

use std::str::FromStr;

use agoge_arena::PlayerSpec;
use agoge_arena::levels::{Ladder, Strength};
use agoge_engine::{Game, with_rules};
use agoge_search::SearchOptions;
use agoge_store::{Roster, Run};
use anyhow::Result;

use crate::{Interrupted, Job, refuse};

/// A level as a person names it.
#[derive(Clone, Copy)]
pub enum Level {
    /// A level of the run's ladder, counted from 1.
    Numbered(usize),
    /// The run's strongest player.
    Max,
}

impl FromStr for Level {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.trim().to_ascii_lowercase().as_str() {
            "max" | "strongest" => Ok(Self::Max),
            "min" | "beginner" => Ok(Self::Numbered(1)),
            number => number
                .parse()
                .ok()
                .filter(|&number| number > 0)
                .map(Self::Numbered)
                .ok_or("a level is a number from 1, or `max`; `agoge levels RUN` lists them"),
        }
    }
}

/// Measures the next candidate of a run's ladder, and stores the ladder.
pub fn climb(run: &Run, ladder: &mut Ladder, job: &Job, on_game: &(dyn Fn() + Sync)) -> Result<()> {
    job.in_pool(|| {
        with_rules!(run.variant(), |rules| {
            let roster = Roster::of(run, rules);
            let enter =
                |strength: Strength| roster.entrant(&strength.player(run.path()), &job.stop);
            Ok(ladder.climb(&Game::new(rules), enter, &job.stop, on_game)?)
        })
    })?;
    if job.stop.was_requested() {
        return Err(Interrupted("The levels measured so far are kept.".to_owned()).into());
    }
    run.keep_ladder(ladder);
    Ok(())
}

/// The run's ladder, measured until it has this many levels or can have no more.
pub fn ladder(run: &Run, levels: usize, job: &Job) -> Result<Ladder> {
    let (mut ladder, stage) = (run.ladder()?, job.stage("Measuring levels, once", None));
    while ladder.levels.len() < levels && !ladder.is_complete() {
        climb(run, &mut ladder, job, &|| stage.count_game(String::new))?;
    }
    Ok(ladder)
}

impl Level {
    /// The net and the search of this level in a run. The levels up to it are measured first, if
    /// need be.
    pub fn strength(self, run: &Run, job: &Job) -> Result<Strength> {
        match self {
            Self::Max => Ok(run.greatest_strength()?),
            Self::Numbered(number) if number > Ladder::MOST_LEVELS => {
                refuse!(
                    "there is no level {number}: `agoge levels` lists a run's, and `max` is its strongest"
                )
            }
            Self::Numbered(number) => {
                let ladder = ladder(run, number, job)?;
                let Some(strength) = ladder.strength(number) else {
                    let (name, top) = (&run.variant().name, ladder.levels.len());
                    refuse!(
                        "this run of {name} has no level {number}: after level {top} comes `max`"
                    );
                };
                Ok(strength)
            }
        }
    }
}

/// A player's name in a game's record, with its level if it has one.
pub fn label(name: &str, level: Option<Level>) -> String {
    match level {
        Some(Level::Numbered(number)) => format!("{name} level {number}"),
        Some(Level::Max) => format!("{name} level max"),
        None => name.to_owned(),
    }
}

/// A level's player, or else the newest net with the `usual` search.
pub fn player(
    level: Option<Level>,
    run: &Run,
    usual: SearchOptions,
    job: &Job,
) -> Result<PlayerSpec> {
    Ok(match level {
        Some(level) => level.strength(run, job)?.player(run.path()),
        None => PlayerSpec::net(run.newest_net_id()?, usual),
    })
}
