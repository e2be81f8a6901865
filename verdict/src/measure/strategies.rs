//! Trivial strategies, each tried for each side against the strongest player.

use std::collections::HashMap;

use agoge_arena::statistics::Tally;
use agoge_arena::{Baseline, Fixture, PlayerSpec, Script};
use agoge_engine::{Bitboard, BySide, Color, Game, Move, Orientation, Position, Rules};
use agoge_search::{Effort, SearchOptions, Stop};
use agoge_store::RunError;

use super::context::Context;
use super::series::{Series, Trial};
use crate::measurements::StrategyCount;
use crate::verdict::{Sample, Tactic};

const MOST_GAMES_EACH: u64 = 200;
/// Short of 1, so that a draw is still better than a loss.
const MOST_CONTEMPT: f32 = 0.9;
/// The length of the fixed opening, in one side's moves.
const OPENING_MOVES: usize = 10;
/// The most moves of one side in a rush at the king.
const LONGEST_RUSH: u32 = 6;
/// The most positions that the search for a rush expands.
const RUSH_POSITIONS: u32 = 200_000;

/// The player that follows a tactic for one side, or `None` if the tactic has no meaning in this game.
fn player<B: Bitboard>(
    context: &Context<B>,
    usual: &Series,
    tactic: Tactic,
    side: Color,
) -> Option<PlayerSpec> {
    let (rules, game_type) = (context.rules, context.rules.game_type());
    let script = match tactic {
        Tactic::Random => return Some(PlayerSpec::Baseline(Baseline::Random)),
        Tactic::AlwaysCapture => return Some(PlayerSpec::Baseline(Baseline::Greedy)),
        Tactic::MirrorReflection => {
            game_type.has_whole_view.then_some(Script::Mirror(Orientation::Flipped))?
        }
        Tactic::MirrorRotation => {
            game_type.has_whole_view.then_some(Script::Mirror(Orientation::Rotated))?
        }
        Tactic::Shuffle | Tactic::FixedOpening if game_type.has_secret_set_up => return None,
        Tactic::BombRush => (!rules.ranks().exploding.is_empty()).then_some(Script::BombRush)?,
        Tactic::Waiting => game_type.has_secret_set_up.then_some(Script::Wait)?,
        Tactic::Shuffle => Script::Shuffle,
        Tactic::FixedOpening if rules.definition().is_shuffled() => return None,
        Tactic::FixedOpening => Script::Lines(vec![favourite_opening(rules, usual, side)]),
        Tactic::KingRush => Script::Lines(
            game_type.captures_kings.then(|| shortest_rushes(rules, side, &context.stop))??,
        ),
    };
    Some(PlayerSpec::Script(script))
}

/// The results of every tactic for each side, except those that there was no time for.
pub fn try_all<B: Bitboard>(
    context: &Context<B>,
    usual: &Series,
    simulations: u32,
    share: f64,
) -> Result<Vec<StrategyCount>, RunError> {
    let (rules, tally) = (context.rules, usual.table().all());
    let white_score = (tally.points() / tally.games() as f64) as f32;
    // The weaker side would gladly repeat the start position, and a shuffler would draw with any net. So
    // that side values a draw at twice its handicap, and plays on.
    let strongest = |side: Color| {
        let contempt = (2.0 * (1.0 - 2.0 * side.pick(white_score, 1.0 - white_score)))
            .clamp(0.0, MOST_CONTEMPT);
        let search =
            SearchOptions { contempt, ..SearchOptions::for_play(Effort::Simulations(simulations)) };
        context.entrant(&PlayerSpec::net(context.strongest.id.clone(), search))
    };
    let strongest = BySide([strongest(Color::White)?, strongest(Color::Black)?]);
    let mut entries = Vec::new();
    for (side, tactic) in
        Color::BOTH.into_iter().flat_map(|side| Tactic::ALL.map(|tactic| (side, tactic)))
    {
        if let Some(spec) = player(context, usual, tactic, side) {
            entries.push((side, tactic, context.entrant(&spec)?));
        }
    }
    let count = entries.len() as u64;
    let quota = context.quota("strategies", share, MOST_GAMES_EACH * count, |games| {
        (games / 10).clamp(12, MOST_GAMES_EACH) * count
    });
    let fixture = |number: u64| {
        let (scripted, _, script) = &entries[(number % count) as usize];
        Fixture {
            players: BySide::new(|side| if side == *scripted { script } else { &strongest[side] }),
            opening: Game::from_seed(rules, number),
        }
    };
    let trials = context.play(quota, fixture, |played| {
        ((played.number % count) as usize, Trial::new(BySide::default(), &played))
    });
    let counted = entries.iter().enumerate().filter_map(|(entry, &(side, tactic, _))| {
        let games = trials.iter().filter(move |(own, _)| *own == entry).map(|(_, trial)| trial);
        let best =
            games.clone().min_by_key(|trial| (-trial.outcome.payoff(side), trial.moves.len()))?;
        let best_game = Sample::new(
            format!("{side} plays by {}", tactic.words()),
            &best.replay(rules),
            best.outcome,
        );
        Some(StrategyCount {
            tactic,
            side,
            tally: Tally::of(games.map(|trial| trial.outcome), side),
            best_game,
        })
    });
    Ok(counted.collect())
}

/// One side's moves of a fixed opening. Each is the move that earned that side the most points, in
/// the games that had followed the line until then.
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

/// The shortest sequences of moves that capture the king of an opponent who never moves. They need
/// only the start position, which both sides know.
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
