//! The moves that only a few games have. Their perft counts are in `data/perft`.

use std::collections::HashSet;

use agoge_engine::language::built_in;
use agoge_engine::notation::fen;
use agoge_engine::{Game, with_rules};

use crate::common::{assert_round_trips, game, legal, load, seeded};

/// The position after some moves in a built-in variant with extra keys, and its legal moves.
fn after(variant: &str, keys: &str, start: &str, moves: &str) -> (String, Vec<String>) {
    with_rules!(load(format!("[g:{variant}]\n{keys}")), |rules| {
        let game = game(rules, start, moves);
        assert_round_trips(&game);
        (fen::write(rules, game.position()), legal(&game))
    })
}

#[test]
fn chess960_draws_all_its_arrays_and_no_others() {
    with_rules!(built_in("fischerandom").unwrap(), |rules| {
        let mut rng = seeded(1);
        let arrays: HashSet<String> =
            (0..12_000).map(|_| fen::write(rules, &rules.draw_start(&mut rng))).collect();
        assert_eq!(arrays.len(), 960);
        assert!(arrays.contains("bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w HFhf - 0 1"));
    });
    with_rules!(built_in("chess").unwrap(), |rules| assert_eq!(
        Game::from_seed(rules, 5).start(),
        rules.start()
    ));
}

#[test]
fn chess960_castles_from_anywhere() {
    let start = "1k6/8/8/8/8/8/8/RK5R w KQ";
    assert_eq!(after("fischerandom", "", start, "b1h1").0, "1k6/8/8/8/8/8/8/R4RK1 b - - 1 1");
    assert_eq!(after("fischerandom", "", start, "O-O-O").0, "1k6/8/8/8/8/8/8/2KR3R b - - 1 1");
}

#[test]
fn a_piece_is_gated_behind_the_king_or_the_rook_but_not_behind_a_pinned_piece() {
    let start = "4k3/8/8/8/8/8/8/r1N1K2R[HE] w KC";
    let (_, moves) = after("seirawan", "", start, "");
    assert!(["e1g1h", "h1e1e", "h1h2h"].iter().all(|mv| moves.contains(&mv.to_string())));
    assert!(!moves.iter().any(|mv| mv.starts_with("c1")), "{moves:?}");
    assert_eq!(after("seirawan", "", start, "O-O/Hh1").0, "4k3/8/8/8/8/8/8/r1N2RKH[E] b C - 1 1");
}

#[test]
fn a_rook_that_aims_at_a_cambodian_king_ends_its_leap() {
    let start = "4k3/4p3/8/8/8/8/R7/3K4 w e";
    let may_leap = |mv| after("cambodian", "", start, mv).1.contains(&"e8g7".to_owned());
    assert_eq!(["Rb2", "Re2"].map(may_leap), [true, false]);
}

#[test]
fn walls_stop_slides_and_are_left_by_moves_and_captures() {
    let (_, moves) = after("chess", "", "7k/8/8/8/8/*7/1*6/R1*4K w", "");
    assert_eq!(moves, ["a1a2", "a1b1", "h1g1", "h1g2", "h1h2"]);
    assert_eq!(after("joust", "", "", "Nb3,d4").0, "8/8/8/4n3/3*4/1N6/8/8 b - - 1 1");
    assert_eq!(
        after("petrified", "", "r6k/8/8/8/8/8/8/R6K w", "Rxa8").0,
        "*6k/8/8/8/8/8/8/7K b - - 0 1"
    );
}

#[test]
fn a_piece_slides_in_from_any_side_until_it_is_stopped() {
    let keys = "maxRank = 3\nmaxFile = 3\nenclosingDrop = anyside\nflipEnclosedPieces = none\n\
                enclosingDropStart = -\nstartFen = 1*1/*p1/1*1[PP] w";
    let (_, moves) = after("flipersi", keys, "", "");
    assert_eq!(moves, ["P@a1", "P@a3", "P@c1", "P@c2", "P@c3"]);
    let (_, moves) = after("flipersi", keys, "*1*/*p*/*1*[P] w", "");
    assert_eq!(moves, ["P@b1", "P@b3"]);
}
