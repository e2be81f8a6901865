//! Each line of the sea battle's rules, and the key that changes it.

use agoge_engine::language::built_in;
use agoge_engine::notation::{parse_move, san};
use agoge_engine::ranks::Event;
use agoge_engine::session::{self, Seat};
use agoge_engine::{Bitboard, Color, Game, Piece, U320, with_rules};

use super::{game_of, left, played, sea};
use crate::common::{assert_mentions, error, game, legal};

fn turns(game: &Game<U320>) -> String {
    let mut names: Vec<_> = game
        .legal_moves()
        .into_iter()
        .map(|mv| san::write(game.rules(), game.position(), mv)[3..].to_owned())
        .collect();
    names.sort();
    names.join(" ")
}

fn words(keys: &str, pieces: &str, turn: &str) -> String {
    let rules = sea(keys);
    let game = played(&rules, pieces, "");
    Event::of(&rules, game.position(), parse_move(&rules, game.position(), turn).unwrap())
        .words(&rules)
        .join(". ")
}

#[test]
fn the_boards_and_the_fleet() {
    for (name, files, ranks, squares) in [("seabattle", 17, 16, 85), ("seabattle-small", 16, 8, 48)]
    {
        with_rules!(built_in(name).unwrap(), |rules| {
            assert_eq!((rules.board().files, rules.board().ranks), (files, ranks));
            assert!(rules.start_is_symmetric() && !rules.has_mirror_symmetry());
            for side in Color::BOTH {
                let count = |(kind, count)| format!("{}{count}", rules.kind(kind).letter);
                assert_eq!(
                    rules.start().hand(side).map(count).collect::<String>(),
                    "a1b1c2d4f2m6n6p4s6t6"
                );
                for (kind, _) in rules.start().hand(side) {
                    let room = rules.set_up_squares(Piece::new(side, kind));
                    let corner = rules.board().square(0, side.pick(0, ranks - 1));
                    assert!(room.count() == squares && room.has(corner));
                }
            }
            assert_eq!(rules.start().legal_moves(rules).len(), 10 * squares as usize);
        });
    }
}

#[test]
fn how_each_ship_moves() {
    let rules = sea("");
    for ship in "BCDMSPA".chars() {
        assert_eq!(turns(&played(&rules, &format!("{ship}i8"), "")), "-h8 -i7 -i9 -j8");
    }
    assert_eq!(
        turns(&played(&rules, "Ti8", "")),
        "-g8 -h7 -h8 -h9 -i10 -i6 -i7 -i9 -j7 -j8 -j9 -k8"
    );
    assert_eq!(turns(&played(&rules, "Fi8", "")), "");
}

#[test]
fn a_boat_jumps_any_ship_unless_it_is_lame_and_no_ship_moves_onto_another() {
    let jumps = |keys| turns(&played(&sea(keys), "Ti8 Fh8 fi7", ""));
    assert_mentions(&jumps(""), &["-g8", "-i6"]);
    let lame = jumps("customPiece4 = t:mKmnDcfsW");
    assert!(
        lame.contains("-k8")
            && ["-g8", "-i6", "-h8", "-i7"].iter().all(|step| !lame.contains(step))
    );
}

#[test]
fn a_mine_moves_only_beside_its_own_minesweeper() {
    let steps = |keys, others| {
        let rules = sea(keys);
        let game = played(&rules, &format!("Ni8 {others}"), "");
        legal(&game)
            .into_iter()
            .filter(|uci| uci.starts_with("i8"))
            .map(|uci| uci[2..].to_owned())
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!([steps("", "Mj9"), steps("", "Mj8")], ["h8 i7 i9 j8", "h8 i7 i9"]);
    assert_eq!([steps("", "Mk8"), steps("", "Dj9"), steps("", "mj9")], [""; 3]);
    assert_eq!(steps("enemyEscorts = true", "mj9"), "h8 i7 i9 j8");
    assert_eq!(
        [steps("escortTouches = after", "Mk8"), steps("escortTouches = both", "Mj9")],
        ["j8", "i9 j8"]
    );
}

#[test]
fn who_beats_whom() {
    // For each asker and each asked: w if it wins, l if it loses, and = if both go down.
    let table = [
        ('B', "=wwwwl===w"),
        ('C', "l=wwww===w"),
        ('D', "ll=www===w"),
        ('T', "lll==w===w"),
        ('M', "lll==ww==w"),
        ('S', "wllll====w"),
    ];
    let rules = sea("");
    for (asker, results) in table {
        for (asked, result) in "bcdtmsnpaf".chars().zip(results.chars()) {
            let (first, second) = (format!("{asker}i8"), format!("{asked}i9"));
            let survivor = match result {
                'w' => &first,
                'l' => &second,
                _ => "",
            };
            assert_eq!(
                left(&played(&rules, &format!("{first} {second}"), "i8xi9")),
                survivor,
                "{asker} asks {asked}"
            );
        }
    }
}

#[test]
fn a_ship_reveals_at_its_front_or_its_side_and_may_just_have_arrived() {
    let rules = sea("");
    assert_eq!(turns(&played(&rules, "Di8 si9 sh8 sj8 si7", "")), "xh8 xi9 xj8");
    assert_eq!(turns(&game_of(&rules, "Fa1 fq16 di8 Si9 Sh8 Sj8 Si7", 'b')), "xh8 xi7 xj8");
    assert_eq!(turns(&played(&rules, "Di8 sj9", "")), "-h8 -i7 -i9 -i9xj9 -j8 -j8xj9");
    assert_eq!(left(&played(&rules, "Di8 sj9", "Di8-j8xj9")), "Dj8");
    assert!(!turns(&played(&rules, "Ni8 Mh7 Fj8 sj9", "")).contains('x'));
    assert_eq!(turns(&played(&sea("moveAndMeet = false"), "Di8 sj9", "")), "-h8 -i7 -i9 -j8");
    assert_eq!(left(&played(&sea("winnerAdvances = true"), "Di8 sj9", "Di8-j8xj9")), "Dj9");
}

#[test]
fn the_asked_is_named_a_winning_asker_is_not_and_all_that_is_removed_is_shown() {
    assert_eq!(
        words("", "Ci8 di9", "i8xi9"),
        "White's piece on i8 asks Black's destroyer on i9. Black loses 1 destroyer"
    );
    assert_eq!(
        words("", "Di8 ci9", "i8xi9"),
        "White's destroyer on i8 asks Black's cruiser on i9. White loses 1 destroyer"
    );
    assert_mentions(&words("meetingNames = both", "Ci8 di9", "i8xi9"), &["White's cruiser"]);
    assert_eq!(
        words("meetingNames = neither\nshowsRemoved = false", "Di8 ci9", "i8xi9"),
        "White's piece on i8 asks Black's piece on i9. White loses 1 piece"
    );
}

#[test]
fn a_key_settles_ties_but_not_what_a_mine_does() {
    for (rule, survivors) in
        [("both", ""), ("asker", "mi9"), ("asked", "Ti8"), ("neither", "Ti8 mi9")]
    {
        let rules = sea(&format!("tieRemoves = {rule}"));
        assert_eq!(
            [left(&played(&rules, "Ti8 mi9", "i8xi9")), left(&played(&rules, "Ti8 ni9", "i8xi9"))],
            [survivors, ""]
        );
    }
}

#[test]
fn a_torpedo_sinks_any_ship_and_is_spent() {
    let rules = sea("");
    for ship in "bcdtmsnpaf".chars() {
        assert_eq!(left(&played(&rules, &format!("Pi8 {ship}i9 cj9"), "i8xi9")), "cj9");
    }
    assert_eq!(left(&played(&sea("weaponsAreSpent = false"), "Pi8 bi9", "i8xi9")), "Pi8");
    assert_eq!(left(&played(&sea("fireImmuneTypes = f"), "Pi8 fi9", "i8xi9")), "fi9");
}

#[test]
fn a_blast_clears_ten_by_ten_squares_as_its_owner_sees_them() {
    let (rules, inside, outside) = (sea(""), "De4 Fn4 fe13 dn13", "Se3 Sd4 so13 sn14");
    assert_eq!(left(&played(&rules, &format!("Ai8 ci9 {inside} {outside}"), "i8xi9")), outside);
    let mut game = game_of(&rules, "Fa1 fq16 ai8 Ci7 Sd3 Sm12 Dc3 Dd2 Dn12 Dm13", 'b');
    game.play(parse_move(&rules, game.position(), "i8xi7").unwrap());
    assert_eq!(left(&game), "Dd2 Dc3 Dn12 Dm13");
    assert_eq!(left(&played(&sea("blastReach = 1"), "Ai8 ci9 dj7 dk8", "i8xi9")), "dk8");
    assert_eq!(left(&played(&sea("blastImmuneTypes = f"), "Ai8 ci9 fj9", "i8xi9")), "fj9");
    assert_eq!(left(&played(&sea("weaponsAreSpent = false"), "Ai8 ci9", "i8xi9")), "Ai8");
}

#[test]
fn a_bomb_in_a_blast_goes_off_and_one_that_is_asked_does_not() {
    let pieces = "Ai8 ci9 ae12 sa16 sa6";
    assert_eq!(left(&played(&sea(""), pieces, "i8xi9")), "sa6");
    assert_eq!(left(&played(&sea("chainBlasts = false"), pieces, "i8xi9")), "sa6 sa16");
    assert_eq!(left(&played(&sea(""), "Bi8 ai9 Sj8", "i8xi9")), "Sj8");
    assert_eq!(left(&played(&sea("explodesWhenAsked = true"), "Bi8 ai9 Sj8 Sa2", "i8xi9")), "Sa2");
}

#[test]
fn how_the_game_ends() {
    let result = |keys, pieces, turn| {
        let rules = sea(keys);
        let mut game = game_of(&rules, pieces, 'w');
        game.play(parse_move(&rules, game.position(), turn).unwrap());
        game.outcome().map_or("*".to_owned(), |outcome| outcome.sentence())
    };
    assert_eq!(result("", "Fa1 Si8 fi9 fq16 sa16", "i8xi9"), "*");
    assert_eq!(result("", "Fa1 Si8 fi9 sa16", "i8xi9"), "White wins by extinction");
    assert_eq!(result("", "Fa1 Di8 si9 fq16 na16", "i8xi9"), "White wins by stalemate");
    assert_eq!(result("", "Fi7 Ai8 si9 fq16 sa16", "i8xi9"), "Black wins by extinction");
    assert_eq!(result("", "Fi7 Ai8 fi9 sa16", "i8xi9"), "Drawn by extinction");
    assert_eq!(
        result("mutualExtinctionValue = win", "Fi7 Ai8 fi9 sa16", "i8xi9"),
        "White wins by extinction"
    );

    let (rules, shuffle) = (sea(""), "c3c4 o14o13 c4c3 o13o14 ".repeat(50));
    let whole = played(&rules, "Sc3 so14", &shuffle);
    assert_eq!(
        (whole.rewound(199).outcome(), whole.outcome().unwrap().sentence().as_str()),
        (None, "Drawn by the n-move rule")
    );
    assert_eq!(played(&rules, "Sc3 so14 Di8 si9", "c3c4 o14o13 i8xi9").position().clock(), 0);
}

#[test]
fn the_classic_game_has_scouts_a_spy_bombs_and_lakes() {
    with_rules!(built_in("lakes").unwrap(), |rules| {
        let after = |rows: &str, turn| {
            let text = format!("f8o/10/10/10/2**2**2/2**2**2/{rows}/10/F8O[] w");
            agoge_engine::notation::fen::write(rules, game(rules, &text, turn).position())
                .split('/')
                .collect::<Vec<_>>()[6..8]
                .join("/")
        };
        assert_eq!(
            [after("m9/Y9", "a3xa4"), after("y9/M9", "a3xa4"), after("g9/Y9", "a3xa4")],
            ["Y9/10", "M9/10", "g9/10"]
        );
        assert_eq!(
            [after("b9/M9", "a3xa4"), after("b9/N9", "a3xa4"), after("c9/C9", "a3xa4")],
            ["b9/10", "N9/10", "10/10"]
        );
        assert!(rules.start_is_symmetric());
        assert_eq!(after("10/O7y1", "a3xi3"), "10/8O1");
        let scout = legal(&game(rules, "f8o/10/10/10/2**2**2/2**2**2/10/10/2O7/F9[] w", ""));
        assert!(
            scout.contains(&"c2c4".into())
                && !scout.contains(&"c2c5".into())
                && !scout.contains(&"c2c7".into())
        );
        assert_eq!(rules.start().held().map(|(_, count)| u32::from(count)).sum::<u32>(), 80);
    });
}

#[test]
fn the_side_with_fewer_pieces_waits_so_that_white_still_begins() {
    for (hands, plies) in [("FSSSfs", 8), ("FSfsss", 8), ("FSfs", 4)] {
        let rules = sea(&format!("startFen = {}[{hands}] w", ["17"; 16].join("/")));
        let mut game = Game::new(&rules);
        while game.position().is_setting_up() {
            game.play(game.legal_moves()[0]);
        }
        assert_eq!(
            (game.moves().len(), game.position().side_to_move(), game.outcome()),
            (plies, Color::White, None)
        );
    }
}

#[test]
fn an_illegal_turn_or_set_up_is_refused_with_its_cause() {
    let rules = sea("");
    let game = played(&rules, "Di8 Sh8 Nc3 ci9 ci7", "");
    for (text, cause) in [
        ("i9-i10", "White has no piece on i9"),
        ("Ci8-j8", "does not name the destroyer on i8"),
        ("i8-h8", "h8 is not empty"),
        ("i8-k8", "the destroyer on i8 cannot move to k8"),
        ("i8xi7", "cannot meet i7 from i8"),
        ("i8xj8", "no enemy is on j8"),
        ("a1-a2", "the fort on a1 never moves"),
        ("c3-c4", "only while it touches a minesweeper"),
        ("c3xi9", "never asks"),
        ("i8", "needs two squares"),
        ("z99", "is not a turn"),
        ("é", "is not a turn"),
    ] {
        assert_mentions(
            &parse_move(&rules, game.position(), text).unwrap_err().to_string(),
            &[cause],
        );
    }
    let session = session::start(crate::common::game(&rules, "", "F@a1 F@a16"));
    for (text, cause) in [
        ("B@a1", "a1 has a piece already"),
        ("B@a16", "White may not place a battleship on a16"),
        ("B@b16", "White may not place a battleship on b16"),
        ("B@b1 B@c1", "no battleship left"),
        ("B@b1", "lacks 1 atom bomb, 2 cruisers"),
        ("b1", "is not a piece's letter"),
    ] {
        assert_mentions(&session.parse_set_up(Seat(0), text).unwrap_err(), &[cause]);
    }
}

#[test]
fn rules_that_make_no_game_are_refused() {
    for (keys, cause) in [
        ("sight = fog", "sight: it does not combine with hiddenRanks"),
        ("mustCapture = true", "mustCapture: it does not combine"),
        ("pieceDrops = true", "pieceDrops: it does not combine"),
        ("mobilityRegionWhiteImmobile = *1", "the mobility region of `F` must hold all of it"),
        ("king = k", "does not combine with a `king`"),
        ("beats = d:c", "`c` and `d` beat each other"),
        ("beats = d:", "followed at once by piece letters"),
        ("beats = d:z", "no piece has the letter `z`"),
        ("firingTypes = n", "`n` has no capturing move"),
        ("blastReach = 1 2", "is not four numbers"),
        ("dropRegionBlack = *5 *6 *7", "may share no square"),
        ("dropRegionWhite = *1", "White has 38 pieces to place on 17 squares"),
        ("maxRank = 2\nstartFen = f16/F16[Ss] w", "all their pieces in hand"),
    ] {
        assert_mentions(&error(format!("[x:seabattle]\n{keys}")), &[cause]);
    }
    assert_mentions(&error("[x:chess]\nbeats = q:p"), &["no meaning without `hiddenRanks = true`"]);
    let rules = sea("");
    let refusal =
        agoge_engine::notation::fen::parse(&rules, &format!("{}/BB15[] w", ["17"; 15].join("/")))
            .unwrap_err();
    assert_mentions(&refusal.to_string(), &["White has 2 of `B`, but begins with 1"]);
}
