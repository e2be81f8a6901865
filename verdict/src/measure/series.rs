//! Series of games among a field of nets, and the plain counts that describe one.

use std::collections::{BTreeSet, HashSet};

use agoge_arena::statistics::Tally;
use agoge_arena::{Entrant, Fixture, Played};
use agoge_engine::notation::fen;
use agoge_engine::{Bitboard, BySide, Color, Game, Move, Outcome, Position, Rules};

use super::context::{Context, Quota};
use crate::measurements::{CrossTable, GameCounts};
use crate::verdict::Sample;

/// The name of the main experiment, whose first field is the usual start.
pub const MAIN_GAMES: &str = "balance";
/// A side has the lead once the players value the game at this much for it, from -1 to 1: a score
/// of 65%.
const LEAD: f32 = 0.3;
/// Among replicates, one round of games in this many is of each against itself.
const ROUNDS_PER_SELF_PLAY: usize = 4;

/// What the verdict keeps of one game.
pub struct Trial {
    /// The numbers of the players that had White and Black.
    pub players: BySide<usize>,
    pub outcome: Outcome,
    pub moves: Vec<Move>,
    /// The FEN of its start, unless that is the usual one.
    start: Option<String>,
    lead_changes: u32,
    fingerprint: u64,
}

impl Trial {
    pub fn new<B: Bitboard>(players: BySide<usize>, played: &Played<B>) -> Self {
        let leads = played.values.iter().flatten().filter(|value| value.abs() >= LEAD);
        let mut leaders: Vec<bool> = leads.map(|&value| value > 0.0).collect();
        leaders.dedup();
        let (rules, start) = (played.game().rules(), played.game().start());
        Self {
            start: (start != rules.start()).then(|| fen::write(rules, start)),
            players,
            outcome: played.outcome,
            moves: played.game().moves().to_vec(),
            lead_changes: leaders.len().saturating_sub(1) as u32,
            fingerprint: played.game().fingerprint(),
        }
    }

    /// Plays the game again.
    pub fn replay<'r, B: Bitboard>(&self, rules: &'r Rules<B>) -> Game<'r, B> {
        let start = self
            .start
            .as_ref()
            .map(|text| fen::parse(rules, text).expect("it was written under these rules"));
        let mut game = Game::from_position(rules, start.unwrap_or(*rules.start()));
        self.moves.iter().for_each(|&mv| game.play(mv));
        game
    }
}

/// Makes the start of a series' game from its number and its players.
type Start<'a, B> = Box<dyn Fn(usize, BySide<usize>) -> Position<B> + Sync + 'a>;

/// Who plays a series, and from where.
pub struct Field<'a, B: Bitboard> {
    pub players: &'a [Entrant<'a, B>],
    pub start: Start<'a, B>,
}

impl<'a, B: Bitboard> Field<'a, B> {
    /// A field that goes through the `starts`, each for a round of games.
    pub fn new(players: &'a [Entrant<'a, B>], starts: &'a [Position<B>]) -> Self {
        let round = players.len();
        Self { players, start: Box::new(move |game, _| starts[game / round % starts.len()]) }
    }
}

/// The players of a series' game with this number. Each has White in turn, and replicates meet all
/// the others equally often, with both colours.
fn pairing(game: usize, players: usize, are_replicates: bool) -> BySide<usize> {
    let (white, round) = (game % players, game / players);
    let is_self_play =
        !are_replicates || players == 1 || (round + 1).is_multiple_of(ROUNDS_PER_SELF_PLAY);
    let offset =
        if is_self_play { 0 } else { 1 + (round - round / ROUNDS_PER_SELF_PLAY) % (players - 1) };
    BySide([white, (white + offset) % players])
}

/// Plays a quota's games in the fields by turns. A field that got no game has no series.
pub fn play<B: Bitboard>(
    context: &Context<B>,
    quota: Quota,
    fields: &[Field<B>],
) -> Vec<Option<Series>> {
    let place = |number: u64| {
        let (field, game) = (number as usize % fields.len(), number as usize / fields.len());
        (field, game, pairing(game, fields[field].players.len(), context.runs.len() > 1))
    };
    let fixture = |number| {
        let (field, game, seats) = place(number);
        let Field { players, start } = &fields[field];
        Fixture {
            players: BySide::new(|side| &players[seats[side]]),
            opening: Game::from_position(context.rules, start(game, seats)),
        }
    };
    let keep = |played: Played<B>| {
        let (field, _, seats) = place(played.number);
        if (quota.name, field) == (MAIN_GAMES, 0) {
            (context.experiment.on_outcome)(played.outcome);
        }
        (field, Trial::new(seats, &played))
    };
    let mut all: Vec<_> = fields
        .iter()
        .map(|field| Series { nets: field.players.len(), trials: Vec::new() })
        .collect();
    for (field, trial) in context.play(quota, fixture, keep) {
        all[field].trials.push(trial);
    }
    all.into_iter().map(|series| (!series.trials.is_empty()).then_some(series)).collect()
}

/// The games of one field, of which there is at least one.
pub struct Series {
    nets: usize,
    pub trials: Vec<Trial>,
}

impl Series {
    /// A table of what `add` makes of each game.
    fn tabulate(&self, add: impl Fn(&mut Tally, &Trial)) -> CrossTable {
        let mut tallies = vec![vec![Tally::default(); self.nets]; self.nets];
        for trial @ &Trial { players: BySide([white, black]), .. } in &self.trials {
            add(&mut tallies[white][black], trial);
        }
        CrossTable::new(self.nets, |white, black| tallies[white][black])
    }

    /// A table in which the wins are the games that are wanted.
    pub fn table_of(&self, is_wanted: impl Fn(&Trial) -> bool) -> CrossTable {
        self.tabulate(|tally, trial| {
            *(if is_wanted(trial) { &mut tally.wins } else { &mut tally.losses }) += 1
        })
    }

    /// White's results.
    pub fn table(&self) -> CrossTable {
        self.tabulate(|tally, trial| tally.add(trial.outcome, Color::White))
    }

    /// How many of the games differ in their moves.
    pub fn distinct(&self) -> u64 {
        self.trials.iter().map(|trial| trial.fingerprint).collect::<HashSet<_>>().len() as u64
    }

    pub fn game_counts<B: Bitboard>(&self, rules: &Rules<B>) -> GameCounts {
        let endings: BTreeSet<_> =
            self.trials.iter().map(|trial| (trial.outcome.winner, trial.outcome.reason)).collect();
        let counted = endings.into_iter().map(|(winner, reason)| {
            let ending = Outcome { winner, reason };
            (ending, self.table_of(|trial| trial.outcome == ending))
        });
        GameCounts {
            plies: self.trials.iter().map(|trial| trial.moves.len() as u32).collect(),
            lead_changes: self.trials.iter().map(|trial| trial.lead_changes).collect(),
            endings: counted.collect(),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replicates_meet_each_other_equally_often_and_themselves_in_a_quarter_of_the_games() {
        let mut met = [[0; 5]; 5];
        for BySide([white, black]) in (0..400).map(|game| pairing(game, 5, true)) {
            met[white][black] += 1;
        }
        assert_eq!(
            met,
            std::array::from_fn(|white| std::array::from_fn(|black| if white == black {
                20
            } else {
                15
            }))
        );
        assert!(
            (0..50)
                .map(|game| pairing(game, 5, false))
                .all(|BySide([white, black])| white == black)
        );
    }
}
