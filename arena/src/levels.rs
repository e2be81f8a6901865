//! Levels of play: a ladder of players, each measured to beat the one below.
//!
//! Candidates are tried in a fixed order, the weakest first, and with a fixed seed. So a level
//! depends only on those below it, and nobody waits for the costly ones who does not use them.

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
const LEAST_SCORE: f64 = 0.65;
/// A trial takes about so many simulations for each ply, within these numbers of games.
const TRIAL_SIMULATIONS: u32 = 8000;
const TRIAL_GAMES: RangeInclusive<u32> = 32..=300;
/// The weakest candidates play a young net's policy, whose mistakes look like a learner's. These
/// are the nets' ages, as fractions of the run.
const YOUNG_NETS: [u64; 5] = [64, 32, 16, 8, 4];
/// The first is no older than this, so that a long run too has a level for a beginner.
const BEGINNERS_GAMES: u64 = 1000;
/// Then the newest net: its simulations, and its temperature.
const SEARCHES: [(u32, f32); 12] = [
    (1, 1.0),
    (1, 0.4),
    (4, 1.0),
    (8, 1.0),
    (16, 1.0),
    (32, 0.5),
    (64, 0.0),
    (128, 0.0),
    (256, 0.0),
    (1000, 0.0),
    (4000, 0.0),
    (MOST_SIMULATIONS, 0.0),
];
const MOST_SIMULATIONS: u32 = 20_000;

/// A way for a run to play.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Strength {
    /// The net, by its training games.
    pub net: u64,
    pub simulations: u32,
    /// How freely every move is drawn. At 0 only the opening varies, among near-best moves.
    pub temperature: f32,
}

impl Strength {
    /// The level `max` of a run whose newest net is `net`. It needs no measuring.
    pub fn greatest(net: u64, game_type: GameType) -> Self {
        Self {
            net,
            simulations: if game_type.searches() { MOST_SIMULATIONS } else { 1 },
            temperature: 0.0,
        }
    }

    /// The player that this is in the run at a path.
    pub fn player(self, run: &Path) -> PlayerSpec {
        PlayerSpec::net(NetId::Trained { run: run.to_owned(), games: self.net }, self.options())
    }

    pub fn options(self) -> SearchOptions {
        let usual = SearchOptions::for_play(Effort::Simulations(self.simulations));
        if self.temperature == 0.0 {
            return usual;
        }
        SearchOptions {
            temperature: self.temperature,
            varied_plies: usize::MAX,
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
    /// Above the first level.
    pub elo: Estimate,
    /// Against the level below, in so many games.
    pub score: Option<Estimate>,
    pub games: u64,
}

/// A run's levels so far, and the candidates that have yet to be tried.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ladder {
    /// The run's newest net, when this was measured.
    net: u64,
    pub levels: Vec<Level>,
    /// The strongest first.
    untried: Vec<Strength>,
}

impl Ladder {
    pub const MOST_LEVELS: usize = 1 + YOUNG_NETS.len() + SEARCHES.len();

    /// The unmeasured ladder of a run with these nets, which are given by their rising training games.
    pub fn new(nets: &[u64], game_type: GameType) -> Self {
        let net = nets.last().copied().unwrap_or(0);
        let ages = YOUNG_NETS.map(|share| net.div_ceil(share));
        let ages = [ages[0].min(BEGINNERS_GAMES)].into_iter().chain(ages);
        let young = ages.filter_map(|age| nets.iter().find(|&&games| games >= age));
        let young = young.map(|&net| Strength { net, simulations: 1, temperature: 1.0 });
        let grown =
            SEARCHES.map(|(simulations, temperature)| Strength { net, simulations, temperature });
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

    /// Whether it is the same ladder, measured higher.
    pub fn is_further_than(&self, other: &Self) -> bool {
        self.net == other.net && self.untried.len() < other.untried.len()
    }

    /// Levels count from 1.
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
            && score.low >= LEAST_SCORE
        {
            let (elo, games) = (top.elo.plus(lead), trial.tally.games());
            self.levels.push(Level { strength: candidate, elo, score: Some(score), games });
        }
        self.untried.pop();

        Ok(())
    }
}
