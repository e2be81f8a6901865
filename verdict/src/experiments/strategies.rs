//! Trivial strategies, each tried for each side against the strongest player.

use std::collections::HashMap;

use agoge_engine::{Bitboard, BySide, Color, Game, Move, Orientation, Position, Rules};
use agoge_selfplay::Stop;
use agoge_selfplay::arena::{Fixture, Tally};
use agoge_selfplay::player::Style;
use agoge_selfplay::script::Script;
use serde::Serialize;

use super::court::{Court, searching};
use super::series::{Count, Series, Trial};
use crate::statistics::Estimate;
use crate::verdict::Sample;

const MOST_GAMES_EACH: u64 = 200;
const OPENING_MOVES: usize = 10;
const LONGEST_RUSH: u32 = 6;
/// Bounds the search for a rush.
const RUSH_POSITIONS: u32 = 200_000;
/// The control: a strategy counts for nothing where moving at random does as well.
const RANDOM: &str = "random";

#[derive(Debug, Serialize)]
pub struct Strategy {
    pub name: &'static str,
    #[serde(serialize_with = "as_text")]
    pub side: Color,
    #[serde(flatten)]
    pub results: Tally,
    pub score: Estimate,
    /// In a sentence: "by ...".
    #[serde(skip)]
    pub words: &'static str,
    /// Its best and shortest game.
    #[serde(skip)]
    pub best_game: Sample,
}

fn as_text<S: serde::Serializer>(side: &Color, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(side.pick("white", "black"))
}

impl Strategy {
    pub fn is_control(&self) -> bool {
        self.name == RANDOM
    }
}

/// Those that there was no time for are left out.
pub fn try_all<B: Bitboard>(
    court: &Court<B>,
    usual: &Series,
    level: u32,
    share: f64,
) -> Vec<Strategy> {
    let (rules, strongest) = (court.rules, searching(&court.newest().0, level));
    let [reflection, rotation] = [Orientation::Flipped, Orientation::Rotated].map(Script::Mirror);
    let openings = BySide::new(|side| Script::Lines(vec![favourite_opening(rules, usual, side)]));
    let rushes = BySide::new(|side| {
        rules
            .has_fog()
            .then(|| shortest_rushes(rules, side, &court.stop))
            .flatten()
            .map(Script::Lines)
    });
    // No one seat of a chain of command sees enough to mirror.
    let mirror = |script| (!rules.definition().has_command()).then_some(Style::Scripted(script));
    let mut entries = Vec::new();
    for side in Color::BOTH {
        let tried = [
            (RANDOM, "moving at random", Some(Style::Random)),
            ("mirror-reflection", "mirroring (by reflection)", mirror(&reflection)),
            ("mirror-rotation", "mirroring (by rotation)", mirror(&rotation)),
            ("always-capture", "always capturing", Some(Style::Greedy)),
            ("shuffle", "shuffling one piece", Some(Style::Scripted(&Script::Shuffle))),
            ("fixed-opening", "one fixed opening", Some(Style::Scripted(&openings[side]))),
            ("king-rush", "a blind rush at the king", rushes[side].as_ref().map(Style::Scripted)),
        ];
        entries.extend(
            tried.into_iter().filter_map(|(name, words, style)| Some((side, name, words, style?))),
        );
    }
    let count = entries.len() as u64;
    let session = court.session("strategies", share, MOST_GAMES_EACH * count, |games| {
        (games / 10).clamp(12, MOST_GAMES_EACH) * count
    });
    let fixture = |number: u64| {
        let (scripted, _, _, style) = entries[(number % count) as usize];
        Fixture {
            players: BySide::new(|side| if side == scripted { style } else { strongest }),
            opening: Game::new(rules),
        }
    };
    let trials = court
        .play(session, fixture, |played| Trial::new((played.number % count) as usize, &played));
    let strategy =
        |(entry, &(side, name, words, _)): (usize, &(Color, &'static str, &'static str, Style))| {
            let games = trials.iter().filter(move |trial| trial.group == entry);
            let (count, best) = (
                Count::of(games.clone(), side)?,
                games.min_by_key(|trial| (-trial.outcome.payoff(side), trial.moves.len()))?,
            );
            let best_game =
                Sample::new(format!("{side} plays by {words}"), &best.replay(rules), best.outcome);
            Some(Strategy {
                name,
                side,
                results: count.tally,
                score: count.score(),
                words,
                best_game,
            })
        };
    entries.iter().enumerate().filter_map(strategy).collect()
}

/// A side's own moves: at each turn the one that earned it the most points, in the games that had
/// followed the line so far.
fn favourite_opening<B: Bitboard>(rules: &Rules<B>, usual: &Series, side: Color) -> Vec<Move> {
    let (mut games, mut line): (Vec<&Trial>, _) = (usual.trials.iter().collect(), Vec::new());
    for ply in (usize::from(side != rules.start().side_to_move())..).step_by(2).take(OPENING_MOVES)
    {
        let mut points: HashMap<Move, i32> = HashMap::new();
        for (trial, &mv) in games.iter().filter_map(|trial| Some((trial, trial.moves.get(ply)?))) {
            *points.entry(mv).or_default() += trial.outcome.payoff(side) as i32 + 1;
        }
        let Some((mv, _)) = points.into_iter().max_by_key(|&(mv, points)| (points, mv)) else {
            break;
        };
        games.retain(|trial| trial.moves.get(ply) == Some(&mv));
        line.push(mv);
    }
    line
}

/// The shortest ways to take a king that stands still, as its army does. They need only the start
/// position, which both sides know.
fn shortest_rushes<B: Bitboard>(
    rules: &Rules<B>,
    side: Color,
    stop: &Stop,
) -> Option<Vec<Vec<Move>>> {
    fn rushes<B: Bitboard>(
        rules: &Rules<B>,
        position: &Position<B>,
        moves: u32,
        room: &mut u32,
    ) -> Vec<Vec<Move>> {
        let mut found = Vec::new();
        *room = room.saturating_sub(1);
        for mv in position.legal_moves(rules) {
            if position.victim(mv).is_some_and(|victim| rules.is_royal(victim.kind())) {
                found.push(vec![mv]);
            } else if moves > 1 && *room > 0 {
                let rests =
                    rushes(rules, &position.after(rules, mv).with_turn_skipped(), moves - 1, room);
                found.extend(rests.into_iter().map(|rest| [vec![mv], rest].concat()));
            }
        }
        found
    }
    let start = if rules.start().side_to_move() == side {
        *rules.start()
    } else {
        rules.start().with_turn_skipped()
    };
    let mut room = RUSH_POSITIONS;
    (1..=LONGEST_RUSH)
        .take_while(|_| !stop.is_due())
        .map(|moves| rushes(rules, &start, moves, &mut room))
        .find(|found| !found.is_empty())
}

#[cfg(test)]
mod tests {
    use agoge_engine::notation::uci;
    use agoge_engine::{language::built_in, with_rules};

    use super::*;

    #[test]
    fn the_rushes_of_chess_include_the_scholars() {
        with_rules!(built_in("dark").unwrap(), |rules| {
            let spelled = |rush: &Vec<Move>| {
                rush.iter().map(|&mv| uci::write(rules, rules.start(), mv)).collect::<String>()
            };
            let rushes = shortest_rushes(rules, Color::Black, &Stop::default()).unwrap();
            assert!(rushes.iter().all(|rush| rush.len() == 4));
            assert!(rushes.iter().any(|rush| spelled(rush) == "e7e5d8h4h4f2f2e1"));
        });
    }
}
