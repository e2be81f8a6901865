//! Games in which the side that starts has some free moves. They magnify a first move's worth that is
//! too small for the main games to show.

use agoge_arena::Contestant;
use agoge_arena::statistics::Tally;
use agoge_engine::random::seeded;
use agoge_engine::{Bitboard, BySide, Game, Position, Rules, session};
use agoge_search::Stop;
use agoge_store::RunError;

use super::context::{Context, strength};
use super::series::{self, Field, Series};
use crate::measurements::{CrossTable, FREE_MOVES};

const NAME: &str = "head start";
const MOST_GAMES: u64 = 20_000;
/// A budget that affords fewer main games would show nothing here.
const FEWEST_MAIN_GAMES: u64 = 5000;
/// A net with fewer training games makes nothing even of free moves.
const FEWEST_TRAINING_GAMES: u64 = 15_000;
/// The main games show a lead of more than this by themselves.
const SMALL_LEAD: f64 = 0.03;

/// Whether the game is open, its sides are alike, and White's results in many `main` games between
/// well-trained nets were about even.
fn is_called_for<B: Bitboard>(rules: &Rules<B>, training_games: u64, main: Tally) -> bool {
    rules.game_type().perfect_information
        && rules.start_is_symmetric()
        && training_games >= FEWEST_TRAINING_GAMES
        && main.games() >= FEWEST_MAIN_GAMES
        && (main.points() / main.games() as f64 - 0.5).abs() <= SMALL_LEAD
}

/// Plays in a `share` of the time left, if the `main` games call for it.
pub fn examine<B: Bitboard>(
    context: &Context<B>,
    main: Tally,
    simulations: u32,
    share: f64,
) -> Result<Option<CrossTable>, RunError> {
    let rules = context.rules;
    if !is_called_for(rules, strength(context.newest(), simulations).games, main) {
        return Ok(None);
    }
    let players = context.panel_searching(simulations)?;
    let (arrays, seed) = (context.arrays(), context.seed("free moves"));
    let start = |game: usize, seats: BySide<usize>| {
        let array = arrays[game % arrays.len()];
        let starter = &players[seats[array.side_to_move()]];
        after_free_moves(rules, starter.contestant(seeded(seed, game as u64)), array, &context.stop)
    };
    let quota = context.quota(NAME, share, MOST_GAMES, |games| (games / 2).max(20));
    let played =
        series::play(context, quota, &[Field { players: &players, start: Box::new(start) }]);
    Ok(played[0].as_ref().map(Series::table))
}

/// The position after a player's free moves. A move that gives check or ends the game cannot go unanswered,
/// and is lost, which can only make the head start look smaller.
fn after_free_moves<B: Bitboard>(
    rules: &Rules<B>,
    mut player: Contestant<B>,
    start: Position<B>,
    stop: &Stop,
) -> Position<B> {
    let mut free_move = |position: Position<B>| {
        let session = session::start(Game::from_position(rules, position));
        player.prepare(session.game(), stop).ok()?;
        let after = position.after(rules, player.decide(&*session).ok()?.step.as_move()?);
        let again = after.with_turn_skipped();
        let is_quiet = !after.is_in_check(rules, after.side_to_move())
            && [after, again].iter().all(|position| position.outcome(rules).is_none());
        is_quiet.then_some(again)
    };
    (0..FREE_MOVES).fold(start, |position, _| free_move(position).unwrap_or(position))
}

#[cfg(test)]
mod tests {
    use agoge_arena::{Baseline, PlayerSpec};
    use agoge_engine::language::{built_in, built_in_names};
    use agoge_engine::with_rules;
    use agoge_store::Roster;

    use super::*;

    /// The starts that random free moves give.
    fn head_starts<B: Bitboard>(rules: &Rules<B>, count: u64) -> Vec<Position<B>> {
        let (random, stop) = (PlayerSpec::Baseline(Baseline::Random), Stop::default());
        let player = Roster::new(rules, "", Vec::new()).entrant(&random, &stop).unwrap();
        let contestants = (0..count).map(|seed| player.contestant(seeded(seed, 0)));
        contestants.map(|player| after_free_moves(rules, player, *rules.start(), &stop)).collect()
    }

    #[test]
    fn only_an_even_open_game_between_like_sides_gets_a_head_start() {
        let gets_one = |name: &str, training_games, [wins, losses]: [u64; 2]| {
            let main = Tally { wins, losses, ..Tally::default() };
            with_rules!(built_in(name).unwrap(), |rules| is_called_for(rules, training_games, main))
        };
        let even = [2600, 2400];
        let games = ["chess", "spartan", "fog"];
        assert_eq!(games.map(|name| gets_one(name, 15_000, even)), [true, false, false]);
        assert!(!gets_one("chess", 14_000, even));
        for main in [[2700, 2300], [2300, 2700], [2000, 2000]] {
            assert!(!gets_one("chess", 15_000, main), "{main:?}");
        }
    }

    #[test]
    fn the_starter_makes_four_moves_and_the_other_side_none() {
        with_rules!(built_in("chess").unwrap(), |rules| {
            let (start, ends) = (rules.start(), head_starts(rules, 50));
            let moved = |side| {
                ends.iter().map(|end| (end.own(side) & !start.own(side)).count()).max().unwrap()
            };
            assert_eq!(agoge_engine::Color::BOTH.map(moved), [4, 0]);
        });
    }

    #[test]
    fn every_open_game_can_go_on_from_a_head_start() {
        for name in built_in_names() {
            with_rules!(built_in(name).unwrap(), |rules| {
                if !rules.game_type().perfect_information {
                    continue;
                }
                for end in head_starts(rules, 20) {
                    let starter = rules.start().side_to_move();
                    assert_eq!(end.side_to_move(), starter, "{name}");
                    assert!(!end.is_in_check(rules, !starter), "{name}");
                    assert!(!Game::from_position(rules, end).legal_moves().is_empty(), "{name}");
                }
            });
        }
    }
}
