//! The search with which a run is measured. Draws and balance move with the search, so it follows the
//! budget and the board, and not how fast the machine happens to be.

use agoge_engine::GameType;

/// The fewest simulations a move that a verdict uses, in an open game.
const LEAST: u32 = 25;
/// The fewest simulations are doubled at most this often.
const DOUBLINGS: u32 = 8;
/// The core-seconds of main games from which an open game on 64 squares has twice the least search. The
/// steps are four times apart, and this keeps them well away from the round budgets that people give.
const FIRST_STEP: f64 = 46.5;
/// A game's cost grows as this power of the board's area, which an author's small changes leave alone.
const COST_OF_AREA: f64 = 1.5;
/// A machine must afford this many games times the square root of the core-seconds. An ordinary one
/// plays about ten times as many, so only a far slower machine or net gets a shallower search.
const FEWEST_GAMES: f64 = 60.0;

pub fn least(game_type: GameType) -> u32 {
    game_type.simulations(LEAST)
}

/// The simulations a move for main games of these `core_seconds`, on a board of this `area`. More time buys
/// more games and a deeper search in equal measure. A game at the least search took `game_seconds`.
pub fn simulations(game_type: GameType, area: usize, core_seconds: f64, game_seconds: f64) -> u32 {
    // Where a search needs several times the simulations, each also costs about that much more.
    let cost =
        (area as f64 / 64.0).powf(COST_OF_AREA) * f64::from(game_type.simulations(1)).powi(2);
    let planned = 1.0 + (core_seconds / FIRST_STEP).sqrt().log2() - cost.log2().round();
    let affordable = (core_seconds.sqrt() / (FEWEST_GAMES * game_seconds)).log2();
    let most = if game_type.searches() { DOUBLINGS } else { 0 };
    least(game_type) << (planned.min(affordable) as u32).min(most)
}

#[cfg(test)]
mod tests {
    use agoge_engine::language::built_in;

    use super::*;

    /// What `rate` chooses with this many minutes on two cores, where a game takes so many seconds.
    fn chosen(name: &str, minutes: f64, game_seconds: f64) -> u32 {
        let variant = built_in(name).unwrap();
        let (game_type, area) =
            (variant.definition().game_type(), variant.definition().board().area());
        simulations(game_type, area, 0.15 * 120.0 * minutes, game_seconds)
    }

    #[test]
    fn a_busy_machine_and_a_late_start_leave_the_search_as_it_is() {
        for (minutes, expected) in [(1.0, 25), (3.0, 50), (10.0, 50), (30.0, 100), (60.0, 200)] {
            for (left, game_seconds) in [(1.0, 0.002), (1.0, 0.04), (0.9, 0.006), (0.9, 0.04)] {
                for name in ["chess", "spartan"] {
                    assert_eq!(chosen(name, left * minutes, game_seconds), expected, "{minutes}");
                }
            }
        }
    }

    #[test]
    fn the_search_suits_the_board_and_what_is_hidden() {
        let hour =
            ["gardner", "chess", "xiangqi", "fog", "staff"].map(|name| chosen(name, 60.0, 1e-3));
        assert_eq!(hour, [800, 200, 100, 125, 1]);
    }

    #[test]
    fn the_search_stays_within_its_limits_and_what_a_slow_net_affords() {
        assert_eq!([0.2, 2.0, 200.0].map(|seconds| chosen("chess", 60.0, seconds)), [50, 25, 25]);
        assert_eq!([0.0, 1e9].map(|minutes| chosen("chess", minutes, 0.0)), [25, 6400]);
    }
}
