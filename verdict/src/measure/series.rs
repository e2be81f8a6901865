//! A set of games from one start, and the plain counts that describe it.

use std::collections::{BTreeMap, HashSet};

use agoge_arena::Played;
use agoge_arena::statistics::Tally;
use agoge_engine::{Bitboard, Color, Game, Move, Outcome, Reason, Rules};

use crate::measurements::{Count, GameCounts};
use crate::verdict::Sample;

/// A side has the lead once the players value the game at this much for it, from -1 to 1: a score
/// of 65%.
const LEAD: f32 = 0.3;

/// What the verdict keeps of one game.
pub struct Trial {
    /// The index of the net, pairing or tactic that played the game, within its experiment.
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
            moves: played.game().moves().to_vec(),
            lead_changes: leaders.len().saturating_sub(1) as u32,
            fingerprint: played.game().fingerprint(),
        }
    }

    /// Plays the moves again. The game must have begun at the usual start.
    pub fn replay<'r, B: Bitboard>(&self, rules: &'r Rules<B>) -> Game<'r, B> {
        let mut game = Game::new(rules);
        self.moves.iter().for_each(|&mv| game.play(mv));
        game
    }
}

impl Count {
    /// Counts `side`'s results in these games. Gives `None` if there is no game.
    pub fn of<'a>(trials: impl Iterator<Item = &'a Trial> + Clone, side: Color) -> Option<Self> {
        let distinct =
            trials.clone().map(|trial| trial.fingerprint).collect::<HashSet<_>>().len() as u64;
        (distinct > 0)
            .then(|| Self { tally: Tally::of(trials.map(|trial| trial.outcome), side), distinct })
    }
}

/// One or more games from the same start, with White's results in them.
pub struct Series {
    pub trials: Vec<Trial>,
    count: Count,
}

impl Series {
    pub fn new(trials: Vec<Trial>) -> Option<Self> {
        Some(Self { count: Count::of(trials.iter(), Color::White)?, trials })
    }

    pub fn count(&self) -> Count {
        self.count
    }

    /// White's results in the games whose group is wanted, if there are any.
    pub fn count_of(&self, is_wanted: impl Fn(usize) -> bool + Clone) -> Option<Count> {
        Count::of(self.trials.iter().filter(move |trial| is_wanted(trial.group)), Color::White)
    }

    pub fn game_counts<B: Bitboard>(&self, rules: &Rules<B>) -> GameCounts {
        let mut endings: BTreeMap<(Option<Color>, Reason), u64> = BTreeMap::new();
        for Trial { outcome, .. } in &self.trials {
            *endings.entry((outcome.winner, outcome.reason)).or_default() += 1;
        }
        GameCounts {
            plies: self.trials.iter().map(|trial| trial.moves.len() as u32).collect(),
            lead_changes: self.trials.iter().map(|trial| trial.lead_changes).collect(),
            endings: endings
                .into_iter()
                .map(|((winner, reason), games)| (Outcome { winner, reason }, games))
                .collect(),
            samples: self.samples(rules),
        }
    }

    /// A game of median length for each result, and then each side's shortest win.
    fn samples<B: Bitboard>(&self, rules: &Rules<B>) -> Vec<Sample> {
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
