//! What a side knows is true, and is all that it is shown.

use agoge_engine::random::{Rng, seeded};
use agoge_engine::ranks::Phase;
use agoge_engine::session::{Presentation, RanksSession, Seat, Session, Step};
use agoge_engine::{Bitboard, Color, Game, Move, with_rules};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{played, sea};
use crate::common::{assert_round_trips, game, load};

/// Random play that meets the enemy often.
fn bold_move<B: Bitboard>(game: &Game<B>, rng: &mut Rng) -> Move {
    let (moves, forward) = (game.legal_moves(), game.position().side_to_move() == Color::White);
    let weight = |mv: &Move| {
        if mv.met().is_some() { 8 } else { 1 + 5 * u32::from((mv.to() > mv.from()) == forward) }
    };
    *moves.choose_weighted(rng, weight).unwrap()
}

#[test]
fn every_piece_is_one_of_the_kinds_that_the_enemy_suspects_under_any_keys() {
    let keys = [
        "tieRemoves = neither",
        "tieRemoves = asker",
        "meetingNames = neither",
        "showsRemoved = false",
        "winnerAdvances = true",
        "escortTouches = after",
        "enemyEscorts = true",
        "weaponsAreSpent = false",
        "explodesWhenAsked = true",
        "blastReach = 1",
        "fireImmuneTypes = b",
        "blastImmuneTypes = f",
        "beatsWhenAsking = s:c",
        "customPiece2 = c:mRcpR",
    ];
    let (mut rng, mut narrowed) = (seeded(1, 0), 0);
    for round in 0..40 {
        let mut chosen: Vec<_> = keys.into_iter().filter(|_| rng.random_bool(0.4)).collect();
        chosen.dedup_by_key(|key| key.split(' ').next().map(str::to_owned));
        let text = if round == 0 {
            "[x:lakes]".to_owned()
        } else {
            format!("[x:seabattle-small]\n{}", chosen.join("\n"))
        };
        with_rules!(load(&text), |rules| {
            let mut session = RanksSession::new(Game::new(rules));
            while session.game().outcome().is_none() && session.game().moves().len() < 400 {
                session.apply(Step::Impose(bold_move(session.game(), &mut rng)));
                let (position, side) = (session.game().position(), session.asked().side());
                let Phase::Battle(known) = session.phase(side) else { continue };
                assert_eq!(
                    known.dossier.occupied.0,
                    Color::BOTH.map(|side| position.own(side)),
                    "{text}"
                );
                assert_eq!(known.dossier.clock, position.clock());
                for (number, square) in known.dossier.standing(!side) {
                    let truth = position.piece(square).kind();
                    assert!(
                        known.suspects[number].has(truth)
                            && known.chances[number][truth.index()] > 0.0,
                        "{text}"
                    );
                    assert!((known.chances[number].iter().sum::<f32>() - 1.0).abs() < 1e-3);
                    narrowed += usize::from(known.suspects[number].len() == 1);
                }
                assert!(
                    known
                        .dossier
                        .standing(side)
                        .all(|(number, at)| known.own[number] == position.piece(at).kind())
                );
            }
            if round < 3 {
                assert_round_trips(session.game());
            }
        });
    }
    assert!(narrowed > 1000);
}

#[test]
fn a_ship_gives_itself_away_by_how_it_moves_and_whom_it_beats() {
    let rules = sea("");
    let could_be = |turns| {
        let session =
            RanksSession::new(played(&rules, "Bb5 Ci8 Df2 Tk2 Mp2 Np3 Nm2 Sd2 di9 sa16", turns));
        let unknown = session.scene(Seat(1)).board.unknown;
        let moved = session.game().moves()[0].to().index();
        unknown
            .iter()
            .find(|piece| piece.square == moved)
            .map_or("known".to_owned(), |piece| piece.could_be.clone())
    };
    assert_eq!(
        [could_be("b5b6"), could_be("p3p4"), could_be("k2k4"), could_be("i8xi9")],
        ["BCDMST", "BCDMNST", "known", "BC"]
    );
}

fn all_that_is_shown<B: Bitboard>(session: &RanksSession<B>, seat: Seat) -> String {
    let (scene, view) =
        (session.scene(seat), (session.asked() == seat).then(|| session.view().ranks()));
    let bulletins: Vec<_> = scene.bulletins.iter().map(|bulletin| &bulletin.lines).collect();
    let offers = view
        .as_ref()
        .and(session.move_choice())
        .map(|choice| choice.moves.iter().map(|&mv| choice.offer(mv)).collect::<Vec<_>>());
    format!(
        "{view:?}{}",
        serde_json::json!([
            session.story(seat, false),
            scene.board,
            scene.fen,
            scene.footer,
            bulletins,
            offers
        ])
    )
}

#[test]
fn games_that_look_alike_to_a_side_give_it_the_same_bytes() {
    let rules = sea(&format!("startFen = {}[FBCDfbcds] w", ["17"; 16].join("/")));
    let steps = "a5a6 a12a11 a6a7 a11a10 a7a8 b12b11 b5b6 a10a9 b6b7 a9xa8 c5c6 c12c11";
    // Black's ships differ, and so does the order in which their squares were filled.
    let [one, other] = [
        "-- F@q16 F@q1 S@a12 B@a5 B@b12 C@b5 C@c12 D@c5 D@d12",
        "-- D@b12 F@q1 B@c12 B@a5 F@d12 C@b5 S@a12 D@c5 C@q16",
    ]
    .map(|set_up| game(&rules, "", &format!("{set_up} {steps}")));
    for plies in 0..=one.moves().len() {
        let [one, other] = [&one, &other].map(|game| RanksSession::new(game.rewound(plies)));
        assert_eq!(
            all_that_is_shown(&one, Seat(0)),
            all_that_is_shown(&other, Seat(0)),
            "after {plies} plies"
        );
        assert_eq!(
            all_that_is_shown(&one, Seat(1)) == all_that_is_shown(&other, Seat(1)),
            plies < 2
        );
    }
}
