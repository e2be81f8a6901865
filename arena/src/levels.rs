//! Levels of play: a ladder of players, each measured to beat the one below.
//!
//! Candidates are tried in a fixed order, the weakest first, and with a fixed seed. So a level
//! depends only on those below it, and the costly top levels are measured only when they are
//! wanted.

use std::ops::RangeInclusive;
use std::path::Path;

use agoge_engine::{Bitboard, Game, GameType};
use agoge_search::{Effort, PuctParams, SearchOptions, Stop};
use serde::{Deserialize, Serialize};

use crate::arena::{Arena, Fixture};
use crate::entrant::Entrant;
use crate::spec::{NetId, PlayerSpec};
use crate::statistics::{Estimate, MatchScore};

/// A candidate becomes a level if the whole interval of its score lies above this.
const MIN_SCORE: f64 = 0.65;
/// The simulations that a candidate spends on each ply, summed over the games of its trial. This
/// sets the number of games, within [`TRIAL_GAMES`].
const TRIAL_SIMULATIONS: u32 = 8000;
const TRIAL_GAMES: RangeInclusive<u32> = 32..=300;
/// The weakest candidates play a young net's policy, whose mistakes look like a learner's. Each is
/// the first net to have learned from the run's games divided by one of these.
const YOUNG_NET_DIVISORS: [u64; 5] = [64, 32, 16, 8, 4];
/// The first candidate is the first net with at least this many games, if that is younger still, so
/// that a long run too has a level for a beginner.
const BEGINNERS_GAMES: u64 = 1000;
/// The searches with which the newest net is a candidate, the weakest first.
const SEARCHES: [Search; 12] = [
    Search { simulations: 1, temperature: 1.0 },
    Search { simulations: 1, temperature: 0.4 },
    Search { simulations: 4, temperature: 1.0 },
    Search { simulations: 8, temperature: 1.0 },
    Search { simulations: 16, temperature: 1.0 },
    Search { simulations: 32, temperature: 0.5 },
    Search { simulations: 64, temperature: 0.0 },
    Search { simulations: 128, temperature: 0.0 },
    Search { simulations: 256, temperature: 0.0 },
    Search { simulations: 1000, temperature: 0.0 },
    Search { simulations: 4000, temperature: 0.0 },
    Search { simulations: MAX_SIMULATIONS, temperature: 0.0 },
];
/// The simulations per move of the level `max`.
const MAX_SIMULATIONS: u32 = 20_000;

/// A [`Strength`] without its net.
struct Search {
    simulations: u32,
    temperature: f32,
}

/// How strongly a run plays: which of its nets, and with what search.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Strength {
    /// The net's number: how many games it had learned from.
    pub net: u64,
    pub simulations: u32,
    /// How freely every move is drawn. At 0 only the opening varies, among near-best moves.
    pub temperature: f32,
}

impl Strength {
    /// The level `max` of a run whose newest net is `net`. It needs no measuring. In a hidden game it
    /// keeps mixing its moves.
    pub fn greatest(net: u64, game_type: GameType) -> Self {
        Self {
            net,
            simulations: if game_type.searches() { MAX_SIMULATIONS } else { 1 },
            temperature: if game_type.perfect_information { 0.0 } else { 1.0 },
        }
    }

    /// The player of this strength in the run at the path `run`.
    pub fn player(self, run: &Path) -> PlayerSpec {
        PlayerSpec::net(NetId::Trained { run: run.to_owned(), games: self.net }, self.options())
    }

    pub fn options(self) -> SearchOptions {
        let usual = SearchOptions::for_play(Effort::Simulations(self.simulations));
        if self.temperature == 0.0 {
            return SearchOptions { settles: true, ..usual };
        }
        SearchOptions {
            temperature: self.temperature,
            // A larger number would not fit the 32-bit module of a shared page.
            varied_plies: u32::MAX as usize,
            puct: PuctParams::FOR_TRAINING,
            ..usual
        }
    }
}

/// A strength that was measured to beat the level below it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Level {
    #[serde(flatten)]
    pub strength: Strength,
    /// The Elo rating above the first level.
    pub elo: Estimate,
    /// The score against the level below. The first level has none.
    pub score: Option<Estimate>,
    /// The number of games behind `score`.
    pub games: u64,
}

/// A run's levels so far, and the candidates that have yet to be tried.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ladder {
    /// The run's newest net, when this was measured.
    net: u64,
    pub levels: Vec<Level>,
    /// The candidates still to be tried, the strongest first.
    untried: Vec<Strength>,
}

impl Ladder {
    pub const MOST_LEVELS: usize = 1 + YOUNG_NET_DIVISORS.len() + SEARCHES.len();

    /// The unmeasured ladder of a run. `nets` has its nets' numbers, in rising order.
    pub fn new(nets: &[u64], game_type: GameType) -> Self {
        let net = nets.last().copied().unwrap_or(0);
        let ages = YOUNG_NET_DIVISORS.map(|share| net.div_ceil(share));
        let ages = [ages[0].min(BEGINNERS_GAMES)].into_iter().chain(ages);
        let young = ages.filter_map(|age| nets.iter().find(|&&games| games >= age));
        let young = young.map(|&net| Strength { net, simulations: 1, temperature: 1.0 });
        let grown = SEARCHES.map(|Search { simulations, temperature }| Strength {
            net,
            simulations,
            temperature,
        });
        let mut untried: Vec<Strength> = young.chain(grown).collect();
        untried.retain(|strength| strength.simulations == 1 || game_type.searches());
        untried.dedup();
        let first =
            Level { strength: untried.remove(0), elo: Estimate::exact(0.0), score: None, games: 0 };
        untried.reverse();
        Self { net, levels: vec![first], untried }
    }

    /// Whether it still holds for a run that has these nets. More training starts a ladder afresh.
    pub fn fits(&self, nets: &[u64]) -> bool {
        let mut strengths =
            self.untried.iter().chain(self.levels.iter().map(|level| &level.strength));
        nets.last() == Some(&self.net)
            && !self.levels.is_empty()
            && strengths.all(|strength| nets.contains(&strength.net))
    }

    pub fn is_complete(&self) -> bool {
        self.untried.is_empty()
    }

    /// Whether this ladder is for the same net as `other`, and has tried more of its candidates.
    pub fn is_further_than(&self, other: &Self) -> bool {
        self.net == other.net && self.untried.len() < other.untried.len()
    }

    /// The strength of a level, counting from 1, if it has been measured.
    pub fn strength(&self, level: usize) -> Option<Strength> {
        Some(self.levels.get(level.checked_sub(1)?)?.strength)
    }

    pub fn to_json(&self) -> serde_json::Value {
        let numbered = (1..).zip(&self.levels).map(|(number, level)| {
            let mut object = serde_json::json!(level);
            object["level"] = serde_json::json!(number);
            object
        });
        serde_json::json!({ "levels": numbered.collect::<Vec<_>>(), "complete": self.is_complete() })
    }

    /// Tries the next candidate against the top level. A stop leaves the ladder as it was.
    pub fn climb<'r, B: Bitboard, E>(
        &mut self,
        start: &Game<'r, B>,
        enter: impl Fn(Strength) -> Result<Entrant<'r, B>, E>,
        stop: &Stop,
        on_game: &(dyn Fn() + Sync),
    ) -> Result<(), E> {
        let (Some(&candidate), Some(&top)) = (self.untried.last(), self.levels.last()) else {
            return Ok(());
        };
        let (first, second) = (enter(candidate)?, enter(top.strength)?);
        let games = (TRIAL_SIMULATIONS / candidate.simulations)
            .clamp(*TRIAL_GAMES.start(), *TRIAL_GAMES.end());
        let arena = Arena { seed: self.untried.len() as u64, stop: stop.clone() };
        let results = arena.play_all(
            0..u64::from(games / 2 * 2),
            |number| Fixture::alternating(&first, &second, start.clone(), number),
            |played| {
                on_game();
                played.paired()
            },
        );
        if stop.is_due() {
            return Ok(());
        }
        let trial = MatchScore::of(results);
        if let Some((score, lead)) = trial.score().zip(trial.finite_elo())
            && score.low >= MIN_SCORE
        {
            let (elo, games) = (top.elo.plus(lead), trial.tally.games());
            self.levels.push(Level { strength: candidate, elo, score: Some(score), games });
        }
        self.untried.pop();

        Ok(())
    }
}
