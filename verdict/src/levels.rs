//! Levels of play: a ladder of players, each measured to beat the one below.
//!
//! Candidates are tried in a fixed order, the weakest first, and with a fixed seed. So a level
//! depends only on those below it, and nobody waits for the costly ones who does not use them.

use agoge_engine::{Bitboard, Game};
use agoge_selfplay::Stop;
use agoge_selfplay::arena::{Arena, Fixture};
use agoge_selfplay::net::Encoder;
use agoge_selfplay::player::Style;
use agoge_selfplay::run::{FORMAT, Run, RunError};
use agoge_selfplay::search::{Breadth, Effort, SearchOptions};
use serde::{Deserialize, Serialize};

use crate::statistics::Estimate;
use crate::statistics::duel::{Bout, Duel};

const FILE: &str = "levels.json";
/// A candidate becomes a level if the whole interval of its score lies above this.
const LEAST_SCORE: f64 = 0.65;
/// A trial takes about so many simulations for each ply, within these numbers of games.
const TRIAL_SIMULATIONS: u32 = 8000;
const TRIAL_GAMES: (u32, u32) = (32, 300);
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
    /// `max`, which needs no measuring.
    pub fn greatest(run: &Run) -> Result<Self, RunError> {
        let simulations =
            if run.variant().definition().has_command() { 1 } else { MOST_SIMULATIONS };
        Ok(Self { net: run.newest_net_number()?, simulations, temperature: 0.0 })
    }

    pub fn options(self) -> SearchOptions {
        let usual = SearchOptions::for_play(Effort::Simulations(self.simulations));
        if self.temperature == 0.0 {
            return usual;
        }
        SearchOptions {
            temperature: self.temperature,
            varied_plies: usize::MAX,
            breadth: Breadth::FOR_TRAINING,
            ..usual
        }
    }
}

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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ladder {
    format: u32,
    /// The run's newest net, when this was measured.
    net: u64,
    pub levels: Vec<Level>,
    /// The strongest first.
    untried: Vec<Strength>,
}

impl Ladder {
    pub const MOST_LEVELS: usize = 1 + YOUNG_NETS.len() + SEARCHES.len();

    /// As far as it has been measured. More training starts it afresh.
    pub fn open(run: &Run) -> Result<Self, RunError> {
        let (net, nets) = (run.newest_net_number()?, run.nets().numbers()?);
        let file = run.open_file(FILE).ok().map(std::io::BufReader::new);
        let stored = file.and_then(|file| serde_json::from_reader::<_, Self>(file).ok());
        let holds = |ladder: &Self| {
            let mut strengths =
                ladder.untried.iter().chain(ladder.levels.iter().map(|l| &l.strength));
            (ladder.format, ladder.net) == (FORMAT, net)
                && !ladder.levels.is_empty()
                && strengths.all(|strength| nets.contains(&strength.net))
        };
        if let Some(ladder) = stored.filter(holds) {
            return Ok(ladder);
        }
        let ages = YOUNG_NETS.map(|share| net.div_ceil(share));
        let ages = [ages[0].min(BEGINNERS_GAMES)].into_iter().chain(ages);
        let young = ages.filter_map(|age| nets.iter().find(|&&games| games >= age));
        let young = young.map(|&net| Strength { net, simulations: 1, temperature: 1.0 });
        let grown =
            SEARCHES.map(|(simulations, temperature)| Strength { net, simulations, temperature });
        let mut untried: Vec<Strength> = young.chain(grown).collect();
        if run.variant().definition().has_command() {
            // Nobody searches in such a game.
            untried.retain(|strength| strength.simulations == 1);
        }
        untried.dedup();
        let first =
            Level { strength: untried.remove(0), elo: Estimate::exact(0.0), score: None, games: 0 };
        untried.reverse();
        Ok(Self { format: FORMAT, net, levels: vec![first], untried })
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
    pub fn climb<B: Bitboard>(
        &mut self,
        run: &Run,
        encoder: &Encoder<B>,
        stop: &Stop,
        on_game: &(dyn Fn() + Sync),
    ) -> Result<(), RunError> {
        let (Some(&candidate), Some(&top)) = (self.untried.last(), self.levels.last()) else {
            return Ok(());
        };
        let load = |strength: Strength| run.load_net(strength.net, encoder.layout());
        let (first, second) = (load(candidate)?.0, load(top.strength)?.0);
        let first = Style::Search(&first, candidate.options());
        let second = Style::Search(&second, top.strength.options());
        let games = (TRIAL_SIMULATIONS / candidate.simulations).clamp(TRIAL_GAMES.0, TRIAL_GAMES.1);
        let arena = Arena { encoder, seed: self.untried.len() as u64, stop: stop.clone() };
        let bouts = arena.play_all(
            0..u64::from(games / 2 * 2),
            |number| Fixture::alternating(first, second, Game::new(encoder.rules()), number),
            |played| {
                on_game();
                Bout::of(&played)
            },
        );
        if stop.is_due() {
            return Ok(());
        }
        let duel = Duel::of(bouts);
        if let Some((score, lead)) = duel.score().zip(duel.finite_elo())
            && score.low >= LEAST_SCORE
        {
            let (elo, games) = (top.elo.plus(lead), duel.tally.games());
            self.levels.push(Level { strength: candidate, elo, score: Some(score), games });
        }
        self.untried.pop();
        // It can be measured again, so a run that cannot be written to still has its levels.
        if let Ok(json) = serde_json::to_vec_pretty(self) {
            let _ = run.write_file(FILE, &json);
        }
        Ok(())
    }
}
