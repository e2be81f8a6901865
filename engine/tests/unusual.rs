//! The moves that only a few games have. Their perft counts are in `data/perft`.

use std::collections::HashSet;

use agoge_engine::language::built_in;
use agoge_engine::notation::{fen, parse_move};
use agoge_engine::{Game, Reason, perft, with_rules};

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

fn leaves(rules: &str, depth: u32) -> u64 {
    with_rules!(load(rules), |rules| perft(rules, rules.start(), depth))
}

#[test]
fn a_duck_moves_with_every_turn_and_can_block_a_capture_en_passant() {
    let start = "4k3/8/8/8/3p4/*7/4P3/4K3 w";
    let (fen, moves) = after("duck", "", start, "e4,e3");
    assert_eq!(fen, "4k3/8/8/8/3pP3/4*3/8/4K3 b - - 0 1");
    assert!(moves.contains(&"d4d3,d3a3".to_owned()) && !moves.iter().any(|mv| mv.ends_with("e3")));
    assert!(after("duck", "", start, "e2e4,e4h1").1.contains(&"d4e3,e3e4".to_owned()));
    with_rules!(built_in("duck").unwrap(), |rules| {
        let refusal = |text| parse_move(rules, rules.start(), text).unwrap_err().to_string();
        assert!(refusal("e4").contains("lacks the square of its wall"));
        assert!(refusal("e4,e4").contains("not a legal move"));
        assert_eq!(
            parse_move(rules, rules.start(), "e4@d5"),
            parse_move(rules, rules.start(), "e2e4,e4d5")
        );
    });
}

#[test]
fn a_position_repeats_only_with_its_duck() {
    let there_and_back = |last| format!("Nf3,a4 Nf6,a5 Ng1,a4 Ng8,{last} ");
    let reason = |moves: String| {
        with_rules!(built_in("duck").unwrap(), |rules| game(rules, "", &moves)
            .outcome()
            .map(|end| end.reason))
    };
    assert_eq!(reason(there_and_back("a5").repeat(2) + "Nf3,a4"), Some(Reason::Repetition));
    assert_eq!(reason(there_and_back("a5").repeat(2) + "Nf3,b4"), None);
}

#[test]
fn a_wall_may_stand_in_for_a_move_but_not_in_check() {
    let keys = "wallingRule = edge\nwallOrMove = true";
    let (fen, moves) = after("chess", keys, "", "@a4");
    assert_eq!(fen, "rnbqkbnr/pppppppp/8/8/*7/8/PPPPPPPP/RNBQKBNR b KQkq - 1 1");
    assert!(moves.contains(&"a7a7,a7b4".to_owned()) && !moves.contains(&"a7a7,a7b5".to_owned()));
    assert_eq!(after("chess", keys, "k6r/8/8/8/8/8/6P1/7K w", "").1, ["h1g1,g1a1"]);
    let reached = |text| after("chess", keys, "k7/8/8/8/8/8/6P1/7K w", text).0;
    assert_eq!(["g3,a1", "g2g3", "g2g3,g3a1"].map(reached), ["k7/8/8/8/8/6P1/8/7K b - - 0 1"; 3]);
    assert_eq!(["Kh1,a1", "h1h1,h1a1"].map(reached), ["k7/8/8/8/8/8/6P1/*6K b - - 1 1"; 2]);
}

#[test]
fn moves_of_several_legs_match_their_plainer_spellings() {
    for (legs, plain) in
        [("afsW", "nN"), ("mRpafcR", "mRcpR"), ("gafQ", "gQ"), ("mpafsW", "N"), ("afF", "nA")]
    {
        let [legs, plain] =
            [legs, plain].map(|moves| leaves(&format!("[g:chess]\ncustomPiece1 = n:{moves}"), 4));
        assert_eq!(legs, plain);
    }
}

#[test]
fn a_griffon_turns_outwards_and_is_blocked_at_its_corner() {
    let (_, moves) = after("chess", "customPiece1 = q:FyafsF", "7k/8/8/1p6/8/8/8/Q6K w", "");
    let ends: Vec<&str> = moves.iter().filter_map(|mv| mv.strip_prefix("a1")).collect();
    assert_eq!(ends, ["b2", "b3", "b4", "b5", "c2", "d2", "e2", "f2", "g2", "h2"]);
    let (_, moves) = after("chess", "customPiece1 = q:FyafsF", "7k/8/8/8/8/8/1P6/Q6K w", "");
    assert!(!moves.iter().any(|mv| mv.starts_with("a1")));
}

#[test]
fn a_rifle_captures_and_checks_without_moving_and_a_lion_takes_two() {
    let (rifle, start) = ("customPiece1 = n:mNcabN", "7k/8/8/3p4/8/2N5/8/7K w");
    for text in ["c3d5,d5c3", "Nc3xd5-c3", "Nxd5"] {
        assert_eq!(after("chess", rifle, start, text).0, "7k/8/8/8/8/2N5/8/7K b - - 0 1");
    }
    assert_eq!(after("chess", rifle, "7k/p4N2/8/8/8/8/8/7K b", "").1, ["h8g7", "h8g8", "h8h7"]);
    let eaten = after("chess", "customPiece1 = q:KcaK", "7k/8/8/8/2p5/2p5/2Q5/7K w", "Qxc3xc4").0;
    assert_eq!(eaten, "7k/8/8/8/2Q5/8/8/7K b - - 0 1");
}

#[test]
fn a_cylinder_joins_the_outer_files() {
    let start = "3k4/8/8/8/8/8/1P6/RN4K1 w";
    let has = |keys, mv: &str| after("chess", keys, start, "").1.contains(&mv.to_owned());
    assert!(has("cylinder = true", "a1h1") && has("cylinder = true", "b1h2") && !has("", "a1h1"));
    assert!(has("customPiece1 = r:oR", "a1h1") && !has("customPiece1 = r:oR", "b1h2"));
}

#[test]
fn each_side_may_castle_to_its_own_files() {
    let (keys, start) = ("castlingKingsideFileBlack = h", "4k2r/8/8/8/8/8/7P/4K2R w Kk");
    assert_eq!(after("chess", keys, start, "Kd1 O-O").0, "6rk/8/8/8/8/8/7P/3K3R w - - 2 2");
    assert_eq!(after("chess", keys, start, "O-O").0, "4k2r/8/8/8/8/8/7P/5RK1 b k - 1 1");
    let both = "[g:chess]\ncastlingKingsideFileWhite = h\ncastlingKingsideFileBlack = h";
    assert_eq!(load(both).hash(), load("[g:chess]\ncastlingKingsideFile = h").hash());
    let apart = load("[g:chess]\ncastlingKingsideFileWhite = h");
    assert_eq!(load(apart.to_ini()).definition().castling_kingside_file.0, [7, 6]);
}

#[test]
fn a_game_begins_from_any_array_of_a_list() {
    let other = "rbnqknbr/pppppppp/8/8/8/8/PPPPPPPP/RBNQKNBR w KQkq - 0 1";
    with_rules!(load(format!("[g:chess]\notherStartFens = {other}")), |rules| {
        let mut rng = seeded(1);
        let others = (0..400).filter(|_| fen::write(rules, &rules.draw_start(&mut rng)) == other);
        assert!((170..230).contains(&others.count()) && rules.start_is_symmetric());
    });
}

#[test]
fn king_type_gives_the_king_another_piece_s_moves() {
    let hash = |keys| load(format!("[g:chess]\n{keys}")).hash();
    assert_eq!([hash("kingType = n"), hash("kingType = knight")], [hash("king = k:N"); 2]);
}

#[test]
fn regions_of_the_largest_board_survive_being_written() {
    let ranks = ["16"; 14].join("/");
    let text = format!(
        "[g:chess]\nmaxFile = p\nmaxRank = 16\nflagRegionWhite = p* *16\nstartFen = k15/{ranks}/14RK w"
    );
    let variant = load(text);
    assert_eq!(load(variant.to_ini()).definition().flag_region, variant.definition().flag_region);
    assert_eq!(with_rules!(variant, |rules| perft(rules, rules.start(), 1)), 15 + 14 + 2);
}

#[test]
fn a_wall_may_not_screen_a_cannon_against_its_own_king() {
    for keys in ["wallingRule = static", "wallingRule = static\nwallOrMove = true"] {
        let (_, moves) =
            after("chess", &format!("cannon = c\n{keys}"), "4c2k/8/8/8/8/8/P7/4K3 w", "");
        let walls_on = |square| {
            moves
                .iter()
                .any(|mv| !mv.starts_with("e1d") && !mv.starts_with("e1f") && mv.ends_with(square))
        };
        assert_eq!(["d4", "e4"].map(walls_on), [true, false]);
    }
}

#[test]
fn a_promoted_pawn_goes_to_hand_as_the_kind_that_it_was() {
    let (keys, start) = ("customPiece1 = h:fmFfcW\npawnTypes = ph", "r6k/1P1H4/8/8/8/8/8/7K[] w");
    let board =
        |moves| after("crazyhouse", keys, start, moves).0.split(' ').next().unwrap().to_owned();
    assert_eq!(board("b8=N Rxb8"), "1r5k/3H4/8/8/8/8/8/7K[p]");
    assert_eq!(board("Hc8=N Rxc8"), "2r4k/1P6/8/8/8/8/8/7K[h]");
    assert_eq!(board("b8=N Kh7 Na6 Kh8 Hc8=N"), "r1N~4k/8/N~(p)7/8/8/8/8/7K[]");
    assert_eq!(board("b8=N Kh7 Na6 Rxa6"), "8/3H3k/r7/8/8/8/8/7K[p]");
}
