//! Flags that several commands share.

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use agoge_engine::GameType;
use agoge_jobs::libtorch::Device;
use agoge_jobs::train::Design;
use agoge_jobs::{Job, refuse};
use agoge_search::{Algorithm, Budget, Clock, Effort, SearchOptions, Stop};
use anyhow::Result;
use clap::value_parser;

use crate::progress::STANDARD_ERROR;

/// The most milliseconds for a move.
pub const MAX_MOVETIME: u64 = 3_600_000;
pub const MAX_THREADS: u16 = 1024;
pub const MAX_GAMES: u64 = agoge_jobs::export::MAX_GAMES;
pub const MAX_SIMULATIONS: i64 = 10_000_000;
const MAX_TIME: Duration = Duration::from_secs(365 * 24 * 3600);

// The flags for a command's threads and seed. A doc comment here would become help text.
#[derive(clap::Args)]
pub struct Resources {
    /// Threads to use [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=MAX_THREADS.into()))]
    threads: Option<u16>,
    /// Fixes the random choices [default: a fresh one each time]
    #[arg(long, value_name = "N", default_value_t = rand::random(), hide_default_value = true)]
    pub seed: u64,
}

impl Resources {
    pub fn with_threads(threads: u16, seed: u64) -> Self {
        Self { threads: Some(threads), seed }
    }

    pub fn threads(&self) -> usize {
        self.threads_or(std::thread::available_parallelism().map_or(1, NonZeroUsize::get))
    }

    pub fn threads_or(&self, usual: usize) -> usize {
        self.threads.map_or(usual, usize::from)
    }

    /// A job with these threads and this seed, whose progress goes to standard error.
    pub fn job(&self, stop: Stop) -> Job<'static> {
        Job { threads: self.threads(), seed: self.seed, stop, observer: &STANDARD_ERROR }
    }
}

// The flag for a verdict's search. A doc comment here would become help text.
#[derive(clap::Args)]
pub struct MeasuringSearch {
    /// Simulations for each move of the measured games [default: by the time and the board; 400 with --games]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_SIMULATIONS))]
    pub nodes: Option<u32>,
}

/// The values of `--device`.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DeviceChoice {
    /// CUDA if there is a GPU, and else the processor
    Auto,
    Cpu,
    /// An error if there is no GPU
    Cuda,
}

impl DeviceChoice {
    pub fn find(self) -> Result<Device> {
        match self {
            Self::Auto => Ok(Device::best(&STANDARD_ERROR)),
            Self::Cpu => Ok(Device::CPU),
            Self::Cuda => Device::cuda(),
        }
    }
}

/// The values of `--net`.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum NetChoice {
    /// Small and quick: the one for a processor
    Sparse,
    /// AlphaZero's residual network, for open games on a GPU
    Resnet,
}

impl From<NetChoice> for Design {
    fn from(choice: NetChoice) -> Self {
        match choice {
            NetChoice::Sparse => Self::Sparse,
            NetChoice::Resnet => Self::Residual,
        }
    }
}

/// The values of `--search`.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum SearchChoice {
    /// Monte Carlo tree search
    Mcts,
    /// For open games. With it, --nodes counts its nodes
    #[value(alias = "alpha-beta")]
    Alphabeta,
}

impl SearchChoice {
    pub fn algorithm(self, game_type: GameType) -> Result<Algorithm> {
        Ok(match self {
            Self::Mcts => Algorithm::Mcts,
            Self::Alphabeta if game_type.splits_turns => {
                refuse!("alpha-beta cannot search a turn that moves a piece and places a wall")
            }
            Self::Alphabeta if game_type.perfect_information => Algorithm::AlphaBeta,
            Self::Alphabeta => refuse!("alpha-beta needs the whole board, which this game hides"),
        })
    }
}

// The flags for how a player searches. A doc comment here would become help text.
#[derive(clap::Args)]
pub struct EffortArgs {
    /// Simulations for each move
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_SIMULATIONS))]
    nodes: Option<u32>,
    /// Milliseconds for each move, instead of --nodes
    #[arg(long, value_name = "MS", conflicts_with = "nodes", value_parser = value_parser!(u64).range(1..=MAX_MOVETIME))]
    movetime: Option<u64>,
    /// [default: the stronger for a timed search, and mcts for --nodes]
    #[arg(long, ignore_case = true)]
    search: Option<SearchChoice>,
}

impl EffortArgs {
    /// The effort that the flags ask for, or else the equivalent of `default` simulations in an
    /// open game.
    pub fn effort(&self, game_type: GameType, default: u32) -> Effort {
        self.given().unwrap_or(Effort::Simulations(game_type.simulations(default)))
    }

    pub fn given(&self) -> Option<Effort> {
        effort(self.nodes, self.movetime)
    }

    pub fn algorithm(&self, game_type: GameType) -> Result<Option<Algorithm>> {
        self.search.map(|choice| choice.algorithm(game_type)).transpose()
    }

    pub fn options(&self, game_type: GameType, default: u32) -> Result<SearchOptions> {
        let usual = SearchOptions::for_play(self.effort(game_type, default));
        Ok(SearchOptions { algorithm: self.algorithm(game_type)?, ..usual })
    }
}

pub fn effort(nodes: Option<u32>, movetime: Option<u64>) -> Option<Effort> {
    movetime.map(Duration::from_millis).map(Effort::Time).or(nodes.map(Effort::Simulations))
}

/// The moment at which work must stop, so that a command that has just begun ends within `time`.
pub fn deadline(time: Duration) -> Instant {
    // Loading LibTorch came before this, and saving comes after.
    let margin = (Duration::from_secs(1) + time / 200).min(time / 3).min(Duration::from_secs(5));
    Instant::now() + (time - margin)
}

/// The budget that `--games` gives, or else `--time`.
pub fn budget(games: Option<u64>, time: Duration) -> Budget {
    games.map_or(Budget::Until(deadline(time)), Budget::Games)
}

/// Reads `10+0.1` or `60`: the seconds for the game, and those that each move adds.
pub fn parse_clock(text: &str) -> Result<Clock, String> {
    let (left, increment) = text.split_once('+').unwrap_or((text, "0"));
    let seconds = |text: &str, least: f64| {
        let seconds =
            text.trim().parse().ok().filter(|seconds| (least..=86_400.0).contains(seconds));
        seconds.map(Duration::from_secs_f64)
    };
    let clock = seconds(left, 0.1).zip(seconds(increment, 0.0));
    clock.map(|(left, increment)| Clock { left, increment }).ok_or_else(|| {
        "a clock is the seconds for the game, from 0.1 to 86400, and those that each move adds, such as 10+0.1".to_owned()
    })
}

/// Reads `90s`, `10m`, `1.5h` or `1h30m`.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let malformed =
        || "a duration is a number and its unit, such as 90s, 10m, 1.5h or 1h30m".to_owned();
    let (mut rest, mut seconds) = (text.trim(), 0.0);
    while !rest.is_empty() {
        let digits = rest.find(|c: char| !c.is_ascii_digit() && c != '.').ok_or_else(malformed)?;
        let (number, after) = (&rest[..digits], rest[digits..].trim_start());
        let (unit, after) =
            after.split_at(after.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(after.len()));
        let unit = match unit.to_ascii_lowercase().as_str() {
            "s" | "sec" | "secs" | "second" | "seconds" => 1.0,
            "m" | "min" | "mins" | "minute" | "minutes" => 60.0,
            "h" | "hr" | "hour" | "hours" => 3600.0,
            "d" | "day" | "days" => 86_400.0,
            _ => return Err(malformed()),
        };
        seconds += unit * number.parse::<f64>().map_err(|_| malformed())?;
        rest = after.trim_start();
    }
    if (1.0..=MAX_TIME.as_secs_f64()).contains(&seconds) {
        Ok(Duration::from_secs_f64(seconds))
    } else {
        Err("a duration is from 1s to 365d".to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_need_a_unit_and_a_sane_size() {
        for (text, seconds) in
            [("90s", 90), ("10m", 600), ("1.5h", 5400), ("1h30m", 5400), ("2 Min", 120)]
        {
            assert_eq!(parse_duration(text), Ok(Duration::from_secs(seconds)));
        }
        for text in
            ["", "10", "m", "-5m", "0s", "1x", "1h30", "1..2s", "1e9h", "99999d", "５m", "5é"]
        {
            assert!(parse_duration(text).is_err(), "{text}");
        }
    }
}
