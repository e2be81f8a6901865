//! Sight, the referee, and what a view must not give away.

use crate::common::{game, seeded, try_load};
use agoge_engine::fog::Referee;
use agoge_engine::language::{built_in, built_in_names};
use agoge_engine::notation::fen;
use agoge_engine::{Bitboard, Color, Game, Reason, with_rules};
use rand::seq::IndexedRandom;

#[test]
fn every_reference_mask_and_move_count_matches() {
    let tables = [
        ("fog", include_str!("data/fog/fog.tsv")),
        ("fog", include_str!("data/fog/fog-waiting.tsv")),
        ("dark", include_str!("data/fog/dark.tsv")),
        ("dark", include_str!("data/fog/dark-waiting.tsv")),
    ];
    for (name, table) in tables {
        with_rules!(built_in(name).unwrap(), |rules| {
            for row in table.lines().map(|line| line.split('\t').collect::<Vec<_>>()) {
                let position =
                    fen::parse(rules, row[0]).unwrap_or_else(|e| panic!("{}: {e}", row[0]));
                let side = if row[1] == "w" { Color::White } else { Color::Black };
                assert_eq!(
                    format!("{:016x}", position.sight(rules, side)),
                    row[2],
                    "{name} {}",
                    row[0]
                );
                assert_eq!(
                    position.legal_moves(rules).len().to_string(),
                    row[3],
                    "{name} {}",
                    row[0]
                );
            }
        });
    }
}

#[test]
fn the_worked_example() {
    let (no_black, no_white) = ("No black pieces in sight", "No white pieces in sight");
    let e4 = "Your pawn on e5 sees a white pawn on e4";
    let both = format!("{e4}; Your pawn on e5 sees a white pawn on f4");
    with_rules!(built_in("fog").unwrap(), |rules| {
        for (moves, earlier, now, mask) in [
            ("e4", no_white, no_white, "ffffffff00000000"),
            ("e4 e5", no_black, "Your pawn on e4 sees a black pawn on e5", "000001baffffffff"),
            ("e4 c5", no_black, no_black, "000001baffffffff"),
            ("e4 Nf6", no_black, no_black, "000001baffffffff"),
            ("e4 e5 Qf3", e4, e4, "ffffffffba010000"),
            ("e4 e5 f4", e4, &both, "ffffffffba010000"),
        ] {
            let game = game(rules, "", moves);
            let mut referee = Referee::new(rules, *game.start(), game.position().side_to_move());
            let (view, ply) = (referee.report(&game), game.moves().len());
            let told = [ply - 1, ply].map(|ply| view.news(rules, ply).join("; "));
            assert_eq!(told, [earlier, now], "{moves}");
            assert_eq!(format!("{:016x}", view.now().sight()), mask, "{moves}");
        }
    });
}

#[test]
fn a_glimpse_and_a_loss_are_both_reported() {
    with_rules!(built_in("fog").unwrap(), |rules| {
        let news = |moves, ply| {
            Referee::new(rules, *rules.start(), Color::Black)
                .report(&game(rules, "", moves))
                .news(rules, ply)
        };
        assert_eq!(news("e3 e6 Qg4 Nf6 Qd1", 4), ["Your knight on f6 sees a white queen on g4"]);
        assert_eq!(news("e3 e6 Qg4 Nf6 Qd1", 5), ["No white pieces in sight"]);
        assert_eq!(news("d4 e5 dxe5", 3)[0], "Your pawn on e5 is gone");
    });
}

#[test]
fn in_the_dark_a_pawn_is_seen_just_while_it_can_be_taken_en_passant() {
    with_rules!(built_in("dark").unwrap(), |rules| {
        let sees_d5 = |moves| {
            let d5 = rules.board().parse_square("d5").unwrap();
            game(rules, "", moves)
                .position()
                .snapshot(rules, Color::White)
                .visible()
                .at(d5)
                .is_some()
        };
        assert!(sees_d5("e4 a6 e5 d5"));
        assert!(!sees_d5("e4 a6 e5 d5 h3") && !sees_d5("e4 d6 e5 d5"));
        assert_eq!(game(rules, "", "e4 a6 e5 d5 exd6").position().own(Color::Black).count(), 15);
    });
}

#[test]
fn only_the_last_king_ends_the_game_and_bare_kings_play_on() {
    let ending = |name, start, moves| {
        with_rules!(built_in(name).unwrap(), |rules| game(rules, start, moves)
            .outcome()
            .map(|o| (o.result(), o.reason)))
    };
    assert_eq!(ending("fog", "", "f3 e5 g4 Qh4 a3 Qxe1"), Some(("0-1", Reason::KingCapture)));
    assert_eq!(ending("fog", "k7/8/8/8/8/8/8/K7 w", ""), None);
    let two_kings = "k6k/8/8/8/8/8/8/R3K3 w";
    assert_eq!(ending("spartan-fog", two_kings, "Rxa8"), None);
    assert_eq!(
        ending("spartan-fog", two_kings, "Rxa8 Kg8 Rxg8"),
        Some(("1-0", Reason::KingCapture))
    );
}

#[test]
fn a_variant_takes_a_fog_or_says_why_not_and_its_fatal_moves_are_those_that_trying_finds() {
    let mut rng = seeded(1);
    for (name, sight) in built_in_names().zip(["fog", "dark"].iter().cycle()) {
        let text = format!("[x:{name}]\nsight = {sight}");
        let loaded = try_load(&text);
        let has_drops = built_in(name).unwrap().definition().piece_drops;
        if let Err(error) = &loaded {
            let cause = if has_drops { "pieceDrops" } else { "does not combine with" };
            assert!(error.to_string().contains(cause), "{name}: {error}");
            continue;
        }
        assert!(!has_drops, "{name}");
        with_rules!(loaded.unwrap(), |rules| {
            let mut game = Game::new(rules);
            while game.outcome().is_none() && game.moves().len() < 80 {
                let (position, moves) = (*game.position(), game.legal_moves());
                let us = position.side_to_move();
                let exposes = |&index: &usize| {
                    let next = position.after(rules, moves[index]);
                    let king = next.royals(us);
                    king.is_single() && next.is_attacked(rules, king.first(), !us)
                };
                let mut fatal = Vec::new();
                position.fatal_moves(rules, &moves, |index| fatal.push(index));
                let plays_on =
                    |&index: &usize| !position.after(rules, moves[index]).is_decided(rules);
                if position.royals(us).is_single() {
                    let tried: Vec<_> = (0..moves.len()).filter(exposes).filter(plays_on).collect();
                    assert_eq!(
                        fatal.into_iter().filter(plays_on).collect::<Vec<_>>(),
                        tried,
                        "{name}"
                    );
                }
                assert!(position.snapshot(rules, us).fits(rules, &position));
                game.play(*moves.choose(&mut rng).unwrap());
            }
        });
    }
}
