//! The rules that need a game's history.

use crate::common::{game, load};
use agoge_engine::language::built_in;
use agoge_engine::{Outcome, with_rules};

fn ending(name: &str, start: &str, moves: &str) -> (&'static str, &'static str) {
    with_rules!(built_in(name).unwrap(), |rules| {
        let game = game(rules, start, moves);
        (game.outcome().map_or("*", Outcome::result), game.state())
    })
}

#[test]
fn the_third_occurrence_draws() {
    let shuffle = "Nf3 Nf6 Ng1 Ng8 ";
    assert_eq!(ending("chess", "", shuffle), ("*", "play-on"));
    assert_eq!(ending("chess", "", &shuffle.repeat(2)), ("1/2-1/2", "repetition"));
}

#[test]
fn a_lost_right_makes_a_new_position() {
    let rooks = "Rh2 Rh7 Rh1 Rh8 ".repeat(2);
    assert_eq!(ending("chess", "4k2r/7p/8/8/8/8/8/4K2R w K", &rooks.replace("Rh7", "Rg8")).0, "*");
    let after_double_step = format!("e4 a6 e5 d5 {}", "Nf3 Nf6 Ng1 Ng8 ".repeat(2));
    assert_eq!(ending("chess", "", &after_double_step).0, "*");
    // A custom pawn leaves two squares on one file, which Fairy-Stockfish does not tell from none.
    assert_eq!(ending("pawnback", "", &after_double_step).1, "repetition");
}

#[test]
fn a_pass_with_no_king_may_count_as_a_pawn_move() {
    with_rules!(load("[g:extinction]\nextinctionValue = none\npass = true"), |rules| {
        assert_eq!(game(rules, "7k/8/8/8/8/8/P7/7K w - - 5 9", "--").position().clock(), 6);
        assert_eq!(game(rules, "7k/8/8/8/8/7K/P7/8 w - - 5 9", "--").position().clock(), 0);
    });
}

#[test]
fn perpetual_check_loses_where_it_is_illegal() {
    let checks = "b3a3 a5b5 a3b3 b5a5 ".repeat(3);
    assert_eq!(ending("minishogi", "k4/5/1R3/5/4K[] w", &checks), ("0-1", "perpetual-check"));
}
