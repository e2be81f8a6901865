//! Games in which the side that starts has some free moves. They magnify a first move's worth that is
//! too small for the main games to show.

use agoge_arena::Contestant;
use agoge_arena::statistics::Tally;
use agoge_engine::random::seeded;
use agoge_engine::{Bitboard, BySide, Game, Position, Rules, session};
use agoge_search::Stop;
use agoge_store::RunError;

use super::context::Context;
use super::series;
use crate::measurements::{CrossTable, FREE_MOVES};

const NAME: &str = "head start";
const MOST_GAMES: u64 = 20_000;
/// A budget that affords fewer main games would show nothing here.
const FEWEST_MAIN_GAMES: u64 = 5000;
/// The main games show a lead of more than this by themselves.
const SMALL_LEAD: f64 = 0.03;

/// Plays in a `share` of the time left, if the game is open, its sides are alike, and White's results in the
/// `main` games were about even.
pub fn examine<B: Bitboard>(
    context: &Context<B>,
    main: Tally,
    simulations: u32,
    share: f64,
) -> Result<Option<CrossTable>, RunError> {
    let rules = context.rules;
    if !rules.game_type().perfect_information
        || !rules.start_is_symmetric()
        || main.games() < FEWEST_MAIN_GAMES
        || (main.points() / main.games() as f64 - 0.5).abs() > SMALL_LEAD
    {
        return Ok(None);
    }
    let players = context.entrants(context.panel.iter().map(|net| net.searching(simulations)))?;
    let (arrays, seed) = (context.arrays(), context.seed("free moves"));
    let start = |game: usize, seats: BySide<usize>| {
        let array = arrays[game % arrays.len()];
        let starter = &players[seats[array.side_to_move()]];
        after_free_moves(rules, starter.contestant(seeded(seed, game as u64)), array, &context.stop)
    };
    let quota = context.quota(NAME, share, MOST_GAMES, |games| (games / 2).max(20));
    Ok(series::play_from(context, quota, &players, start).map(|series| series.table()))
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
    use agoge_engine::Color::{Black, White};
    use agoge_engine::{language::built_in, with_rules};
    use agoge_store::Roster;

    use super::*;

    #[test]
    fn only_the_starter_moves_and_the_other_side_is_left_out_of_check() {
        // On this small board a free move often gives check.
        with_rules!(built_in("gardner").unwrap(), |rules| {
            let (start, stop) = (*rules.start(), Stop::default());
            let random = PlayerSpec::Baseline(Baseline::Random);
            let player = Roster::new(rules, "gardner", Vec::new()).entrant(&random, &stop).unwrap();
            let mut most_moved = 0;
            for seed in 0..300 {
                let end = after_free_moves(rules, player.contestant(seeded(seed, 0)), start, &stop);
                assert!(end.side_to_move() == White && !end.is_in_check(rules, Black));
                assert!(end.own(Black).squares().all(|square| end.at(square) == start.at(square)));
                most_moved = most_moved.max((end.own(White) & !start.own(White)).count());
            }
            assert_eq!(most_moved, FREE_MOVES);
        });
    }
}
