//! `--level`: from what the user wrote to a way of playing.

use std::str::FromStr;

use agoge_engine::Bitboard;
use agoge_selfplay::Stop;
use agoge_selfplay::net::{Encoder, Net};
use agoge_selfplay::run::Run;
use agoge_selfplay::search::SearchOptions;
use agoge_verdict::levels::{Ladder, Strength};
use anyhow::Result;

use crate::failure::{Interrupted, refuse};
use crate::progress::Meter;

#[derive(Clone, Copy)]
pub enum Level {
    /// From 1.
    Numbered(usize),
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

/// The run's ladder, measured until it has so many levels or can have no more.
pub fn ladder<B: Bitboard>(
    run: &Run,
    encoder: &Encoder<B>,
    levels: usize,
    stop: &Stop,
) -> Result<Ladder> {
    let (mut ladder, meter) = (Ladder::open(run)?, Meter::new("Measuring levels, once", None));
    let count_game = meter.counter();
    while ladder.levels.len() < levels && !ladder.is_complete() {
        ladder.climb(run, encoder, stop, &|| count_game(""))?;
        if stop.was_requested() {
            return Err(Interrupted("The levels measured so far are kept.".to_owned()).into());
        }
    }
    Ok(ladder)
}

impl Level {
    pub fn load<B: Bitboard>(
        self,
        run: &Run,
        encoder: &Encoder<B>,
        stop: &Stop,
    ) -> Result<(Net, SearchOptions)> {
        let strength = match self {
            Self::Max => Strength::greatest(run)?,
            Self::Numbered(number) if number > Ladder::MOST_LEVELS => {
                refuse!(
                    "there is no level {number}: `agoge levels` lists a run's, and `max` is its strongest"
                )
            }
            Self::Numbered(number) => {
                let ladder = ladder(run, encoder, number, stop)?;
                let Some(strength) = ladder.strength(number) else {
                    let (name, top) = (&run.variant().name, ladder.levels.len());
                    refuse!(
                        "this run of {name} has no level {number}: after level {top} comes `max`"
                    );
                };
                strength
            }
        };
        Ok((run.load_net(strength.net, encoder.layout())?.0, strength.options()))
    }
}

/// What a game's record calls a player.
pub fn label(name: &str, level: Option<Level>) -> String {
    match level {
        Some(Level::Numbered(number)) => format!("{name} level {number}"),
        Some(Level::Max) => format!("{name} level max"),
        None => name.to_owned(),
    }
}

/// A level's player, or else the newest net with the `usual` search.
pub fn player<B: Bitboard>(
    level: Option<Level>,
    run: &Run,
    encoder: &Encoder<B>,
    usual: SearchOptions,
    stop: &Stop,
) -> Result<(Net, SearchOptions)> {
    match level {
        Some(level) => level.load(run, encoder, stop),
        None => Ok((run.newest_net(encoder.layout())?.0, usual)),
    }
}
