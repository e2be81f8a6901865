//! FEN, SAN, UCI and PGN.

use crate::common::{
    HEADER, assert_mentions, assert_reloads, assert_round_trips, catalogue, game, random_game,
    seeded,
};
use agoge_engine::language::{RulesFile, built_in};
use agoge_engine::notation::{fen, parse_move, pgn, san};
use agoge_engine::{Color, Outcome, Reason, Variant, with_rules};

fn round_trip_random_games(variant: &Variant, games: u64) {
    with_rules!(variant, |rules| {
        for seed in 0..games {
            assert_round_trips(&random_game(rules, 400, &mut seeded(seed)));
        }
    });
}

#[test]
fn every_built_in_variant_reads_what_it_writes() {
    catalogue().for_each(|variant| round_trip_random_games(&variant, 5));
}

/// `AGOGE_TEST_INI` names another file to put through the same.
#[test]
fn every_variant_of_a_file_reads_what_it_writes() {
    let own = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/invented.ini");
    let path = std::env::var("AGOGE_TEST_INI").unwrap_or(own.to_owned());
    let file = RulesFile::new(&path, &std::fs::read(&path).unwrap()).unwrap();
    let variants: Vec<_> = file.names().filter_map(|name| file.variant(Some(name)).ok()).collect();
    assert!(!variants.is_empty());
    assert!(path != own || variants.len() == file.names().count());
    for variant in &variants {
        assert_reloads(variant);
        round_trip_random_games(variant, 20);
    }
}

#[test]
fn a_right_to_castle_keeps_its_rook() {
    with_rules!(built_in("chess").unwrap(), |rules| {
        for (given, written) in [("B", "B"), ("A", "Q"), ("HBq", "KBq"), ("Qc", "Qc")] {
            let text = |rights| format!("r1r1k3/8/8/8/8/8/8/RR2K2R w {rights} - 0 1");
            let position = fen::parse(rules, &text(given)).unwrap();
            assert_eq!(fen::write(rules, &position), text(written));
            assert_eq!(fen::parse(rules, &text(written)).unwrap().key(), position.key());
        }
    });
}

#[test]
fn a_bad_fen_is_told_its_fault() {
    let cases = [
        ("", "the FEN has 0"),
        ("k7/8/8/8/8/8/K7 w", "the FEN has 7"),
        ("k8/8/8/8/8/8/8/K7 w", "rank 8 of the FEN has 9"),
        ("kz6/8/8/8/8/8/8/K7 w", "`z`"),
        ("k7/8/8/8/8/8/8/K7 x", "side to move"),
        ("k7/8/8/8/8/8/8/K7 w Z", "`Z` is not a castling field"),
        ("k7/8/8/8/8/8/8/K7 w - e9", "`e9`"),
        ("k7/8/8/8/8/8/8/K7 w - - 99999", "halfmove clock"),
        ("k7/8/8/8/8/8/8/K7 w - - 0 1 2", "follows the move number"),
        ("k7/8/8/8/8/8/8/K7[Q] w", "no drops"),
        ("8/8/8/8/8/8/8/K7 w", "Black has no king"),
        ("k7/8/8/8/8/8/8/KK6 w", "White has 2 kings"),
        ("k6R/8/8/8/8/8/8/K7 w", "Black is in check"),
        ("k6P/8/8/8/8/8/8/K7 w", "never stand on h8"),
    ];
    with_rules!(built_in("chess").unwrap(), |rules| {
        for (text, cause) in cases {
            assert_mentions(&fen::parse(rules, text).expect_err(text).to_string(), &[cause]);
        }
    });
}

#[test]
fn san_is_written_as_players_write_it() {
    let cases = [
        ("chess", "", "e4 d5 exd5 e5 dxe6 Nf6 exf7+ Ke7 Nf3 Nbd7 Bc4 a6 O-O"),
        ("chess", "7k/P7/8/8/R7/8/8/R3K3 w", "R1a2 Kh7 a8=N"),
        ("chess", "", "f3 e5 g4 Qh4#"),
        ("spartan", "", "c4 Hac5 b3 Hxc4"),
        ("crazyhouse", "", "e4 d5 exd5 Qxd5 P@e4"),
    ];
    for (name, start, moves) in cases {
        with_rules!(built_in(name).unwrap(), |rules| {
            let played = game(rules, start, moves);
            let written: Vec<_> =
                played.replay().map(|(at, mv)| san::write(rules, &at, mv)).collect();
            assert_eq!(written.join(" "), moves);
        });
    }
}

#[test]
fn a_move_with_no_letter_is_a_shogi_pawns_though_another_piece_is_p() {
    with_rules!(built_in("torishogi").unwrap(), |rules| {
        let start = "3k3/7/5s1/5S1/5P1/7/3K3 w";
        assert_eq!(game(rules, start, "fxf5").moves(), game(rules, start, "f4f5").moves());
    });
}

#[test]
fn a_bad_move_is_told_its_fault() {
    with_rules!(built_in("chess").unwrap(), |rules| {
        let position = fen::parse(rules, "7k/P7/8/8/R7/8/8/R3K3 w").unwrap();
        let cases = [
            ("Ra2", "ambiguous"),
            ("a8", "a8=N"),
            ("Ke3", "not a legal"),
            ("\u{e9}", "not a move"),
        ];
        for (text, cause) in cases {
            assert_mentions(&parse_move(rules, &position, text).unwrap_err().to_string(), &[cause]);
        }
    });
}

#[test]
fn pgn_tags_are_escaped() {
    with_rules!(built_in("chess").unwrap(), |rules| {
        let header = pgn::Header { white: "a \"b\" \\]", black: "two\nlines", ..HEADER };
        let text = pgn::write(&header, &game(rules, "", "e4"), Outcome::UNFINISHED);
        let records = pgn::read(&text).unwrap();
        assert_eq!(records[0].tag("White"), Some(header.white));
        assert_eq!(records[0].tag("Black"), Some("two lines"));
        assert_eq!(records[0].tag("Variant"), None);
    });
}

#[test]
fn blacks_move_is_numbered_after_a_comment_and_a_loss_on_time_is_tagged() {
    with_rules!(built_in("chess").unwrap(), |rules| {
        let outcome = Outcome { winner: Some(Color::White), reason: Reason::TimeForfeit };
        let comment = |ply, _: &_| Vec::from_iter((ply == 0).then(|| "best".to_owned()));
        let text =
            pgn::write_with_comments(&HEADER, &game(rules, "", "e4 e5 d4 d5"), outcome, comment);
        assert_mentions(
            &text,
            &["1. e4 {best} 1... e5 2. d4 d5", "[Termination \"time forfeit\"]"],
        );
        assert_eq!(pgn::read(&text).unwrap()[0].outcome(Color::White), Some(outcome));
    });
}

#[test]
fn pgn_skips_all_but_the_main_line_and_places_faults() {
    with_rules!(built_in("chess").unwrap(), |rules| {
        let records =
            pgn::read("1. e4 {a} (1. d4 (1. c4)) $1 e5 ; b\n2.Nf3 *\n\n1. e4\ne4 *").unwrap();
        assert_eq!(records[0].replay(rules).unwrap().moves(), game(rules, "", "e4 e5 Nf3").moves());
        assert_mentions(&records[1].replay(rules).err().unwrap().to_string(), &["line 5"]);
    });
    for text in ["1. e4 {", "1. e4 (", "1. e4 )", "[Event"] {
        assert_mentions(&pgn::read(text).unwrap_err().to_string(), &["line 1"]);
    }
}
