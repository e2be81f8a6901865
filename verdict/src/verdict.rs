//! The verdict, as `verdict.json` holds it.

use std::collections::{BTreeMap, HashSet};

use agoge_engine::{Color, Outcome, Reason};
use agoge_selfplay::arena::Tally;
use serde::Serialize;

use crate::estimate::Estimate;

#[derive(Debug, Serialize)]
pub struct Verdict {
    pub format: u32,
    pub variant: String,
    pub rules_hash: String,
    pub fog: bool,
    pub games: Games,
    pub budget: Spent,
    pub white_score: Estimate,
    pub draw_rate: Estimate,
    pub unfinished_rate: Estimate,
    /// Both are absent if the other side cannot start from the same position.
    pub first_move: Option<Estimate>,
    pub army: Option<Estimate>,
    /// From White's side.
    pub results: Tally,
    pub length: Length,
    pub endings: Vec<Ending>,
    pub strength: Strength,
}

#[derive(Debug, Serialize)]
pub struct Games {
    pub training: u64,
    pub measured: u64,
    pub distinct: u64,
    /// Further games, in which the other side moved first.
    pub swapped: u64,
}

#[derive(Debug, Serialize)]
pub struct Spent {
    pub core_seconds: f64,
    pub simulations: u32,
}

/// In plies.
#[derive(Debug, Serialize)]
pub struct Length {
    pub mean: f64,
    pub shortest: u32,
    pub median: u32,
    pub longest: u32,
    /// `histogram[n]` counts the games of `n * bin` plies up to one less than `(n + 1) * bin`.
    pub bin: u32,
    pub histogram: Vec<u64>,
}

#[derive(Debug, Serialize)]
pub struct Ending {
    pub result: &'static str,
    pub reason: &'static str,
    pub games: u64,
    pub share: Estimate,
    #[serde(skip)]
    pub outcome: Outcome,
}

#[derive(Debug, Serialize)]
pub struct Strength {
    pub simulations: u32,
    pub games: u64,
    /// The first is untrained. Empty if there was no time to play them all.
    pub nets: Vec<Rung>,
}

#[derive(Debug, Serialize)]
pub struct Rung {
    pub training_games: u64,
    pub core_seconds: f64,
    /// Above random play.
    pub elo: Estimate,
}

/// What the verdict needs to know of one game.
#[derive(Clone, Copy)]
pub(crate) struct Trial {
    pub outcome: Outcome,
    pub plies: u32,
    pub fingerprint: u64,
}

/// Games from one start position; at least one.
pub(crate) struct Series {
    trials: Vec<Trial>,
    pub tally: Tally,
    /// A game that was played twice is evidence only once.
    pub distinct: u64,
}

impl Series {
    pub fn new(trials: Vec<Trial>) -> Option<Self> {
        let mut tally = Tally::default();
        trials.iter().for_each(|trial| tally.add(trial.outcome, Color::White));
        let distinct =
            trials.iter().map(|trial| trial.fingerprint).collect::<HashSet<_>>().len() as u64;
        (distinct > 0).then_some(Self { trials, tally, distinct })
    }

    pub fn white_score(&self) -> Estimate {
        Estimate::score(&self.tally, self.distinct as f64)
    }

    pub fn share(&self, games: u64) -> Estimate {
        Estimate::share(games as f64 / self.trials.len() as f64, self.distinct as f64)
    }

    pub fn length(&self) -> Length {
        let mut plies: Vec<u32> = self.trials.iter().map(|trial| trial.plies).collect();
        plies.sort_unstable();
        let longest = plies[plies.len() - 1];
        let bin = [2, 4, 10, 20, 40].into_iter().find(|bin| longest / bin < 26).unwrap_or(100);
        let mut histogram = vec![0; (longest / bin) as usize + 1];
        plies.iter().for_each(|length| histogram[(length / bin) as usize] += 1);
        let mean = plies.iter().map(|&length| f64::from(length)).sum::<f64>() / plies.len() as f64;
        Length { mean, shortest: plies[0], median: plies[plies.len() / 2], longest, bin, histogram }
    }

    /// The commonest first.
    pub fn endings(&self) -> Vec<Ending> {
        let mut counts: BTreeMap<(Option<Color>, Reason), u64> = BTreeMap::new();
        for Trial { outcome, .. } in &self.trials {
            *counts.entry((outcome.winner, outcome.reason)).or_default() += 1;
        }
        let ending = |((winner, reason), games)| {
            let outcome = Outcome { winner, reason };
            Ending {
                result: outcome.result(),
                reason: reason.key(),
                games,
                share: self.share(games),
                outcome,
            }
        };
        let mut endings: Vec<Ending> = counts.into_iter().map(ending).collect();
        endings.sort_by_key(|ending| std::cmp::Reverse(ending.games));
        endings
    }
}
