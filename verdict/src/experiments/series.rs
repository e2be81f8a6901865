//! A set of games from one start, and the plain counts that describe it.

use std::collections::{BTreeMap, HashSet};

use agoge_engine::{Bitboard, Color, Game, Move, Outcome, Reason, Rules};
use agoge_selfplay::arena::{Played, Tally};
use serde::Serialize;

use crate::statistics::Estimate;
use crate::verdict::Sample;

/// A side has the lead once its player values the game at this much: a score of 65%.
const LEAD: f32 = 0.3;

/// What the verdict keeps of one game.
pub struct Trial {
    /// Which net, level or script it was a game of.
    pub group: usize,
    pub outcome: Outcome,
    pub moves: Vec<Move>,
    pub lead_changes: u32,
    fingerprint: u64,
}

impl Trial {
    pub fn new<B: Bitboard>(group: usize, played: &Played<B>) -> Self {
        let leads = played.values.iter().flatten().filter(|value| value.abs() >= LEAD);
        let mut leaders: Vec<bool> = leads.map(|&value| value > 0.0).collect();
        leaders.dedup();
        Self {
            group,
            outcome: played.outcome,
            moves: played.game.moves().to_vec(),
            lead_changes: leaders.len().saturating_sub(1) as u32,
            fingerprint: played.game.fingerprint(),
        }
    }

    /// For a game from the usual start.
    pub fn replay<'r, B: Bitboard>(&self, rules: &'r Rules<B>) -> Game<'r, B> {
        let mut game = Game::new(rules);
        self.moves.iter().for_each(|&mv| game.play(mv));
        game
    }
}

/// Results from one side. A game that was played twice is evidence only once.
#[derive(Clone, Copy)]
pub struct Count {
    pub tally: Tally,
    pub distinct: u64,
}

impl Count {
    /// `None` if there is no game.
    pub fn of<'a>(trials: impl Iterator<Item = &'a Trial> + Clone, side: Color) -> Option<Self> {
        let distinct =
            trials.clone().map(|trial| trial.fingerprint).collect::<HashSet<_>>().len() as u64;
        (distinct > 0)
            .then(|| Self { tally: Tally::of(trials.map(|trial| trial.outcome), side), distinct })
    }

    pub fn score(&self) -> Estimate {
        Estimate::score(&self.tally, self.distinct as f64)
    }

    pub fn share(&self, games: u64) -> Estimate {
        Estimate::share(games as f64 / self.tally.games() as f64, self.distinct as f64)
    }
}

/// At least one game. It counts from White's side.
pub struct Series {
    pub trials: Vec<Trial>,
    pub tally: Tally,
    pub distinct: u64,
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

impl Series {
    pub fn new(trials: Vec<Trial>) -> Option<Self> {
        let Count { tally, distinct } = Count::of(trials.iter(), Color::White)?;
        Some(Self { trials, tally, distinct })
    }

    pub fn count(&self) -> Count {
        Count { tally: self.tally, distinct: self.distinct }
    }

    /// Of the games whose group is wanted.
    pub fn count_of(&self, is_wanted: impl Fn(usize) -> bool + Clone) -> Option<Count> {
        Count::of(self.trials.iter().filter(move |trial| is_wanted(trial.group)), Color::White)
    }

    pub fn length(&self) -> Length {
        let mut plies: Vec<u32> =
            self.trials.iter().map(|trial| trial.moves.len() as u32).collect();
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
                share: self.count().share(games),
                outcome,
            }
        };
        let mut endings: Vec<Ending> = counts.into_iter().map(ending).collect();
        endings.sort_by_key(|ending| std::cmp::Reverse(ending.games));
        endings
    }

    /// For each result a game of middling length, and then each side's shortest win.
    pub fn samples<B: Bitboard>(&self, rules: &Rules<B>) -> Vec<Sample> {
        let (mut typical, mut shortest) = (Vec::new(), Vec::new());
        let sample =
            |title: String, trial: &Trial| Sample::new(title, &trial.replay(rules), trial.outcome);
        for winner in [Some(Color::White), Some(Color::Black), None] {
            let mut games: Vec<&Trial> =
                self.trials.iter().filter(|trial| trial.outcome.winner == winner).collect();
            games.sort_by_key(|trial| trial.moves.len());
            let Some(middling) = games.get(games.len() / 2) else { continue };
            let Some(side) = winner else {
                typical.push(sample("A typical game that nobody won".to_owned(), middling));
                continue;
            };
            typical.push(sample(format!("A typical win for {side}"), middling));
            if games[0].moves.len() < middling.moves.len() {
                shortest.push(sample(format!("{side}'s shortest win"), games[0]));
            }
        }
        typical.into_iter().chain(shortest).collect()
    }
}
