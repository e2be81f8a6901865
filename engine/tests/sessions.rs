//! What every kind of session promises, checked over random games.

use agoge_engine::language::built_in;
use agoge_engine::picture::Scene;
use agoge_engine::session::{self, Seat, Session, Step};
use agoge_engine::{AnyRules, Color, Game, Outcome, Payoff, Reason, Rules};
use rand::seq::IndexedRandom;

use crate::common::{game, seeded};

/// Two variants of each kind of game, and one with contacts alone, each with its number of seats.
const VARIANTS: [(&str, usize); 7] = [
    ("spartan", 2),
    ("crazyhouse", 2),
    ("fog", 2),
    ("dark", 2),
    ("staff", 8),
    ("tolstoy", 8),
    ("contacts", 2),
];

type AnySession<'r> = dyn Session<'r, u64> + 'r;

fn rules(name: &str) -> Box<Rules<u64>> {
    let AnyRules::Narrow(rules) = built_in(name).unwrap().rules else { panic!("{name} is 8x8") };
    rules
}

/// Plays random actions for at most `plies`, and shows `visit` the session before each.
fn play_at_random<'r>(
    opening: Game<'r, u64>,
    plies: usize,
    seed: u64,
    mut visit: impl FnMut(&AnySession<'r>),
) -> Box<AnySession<'r>> {
    let (mut session, mut rng) = (session::start(opening), seeded(seed));
    while session.game().outcome().is_none() && session.game().moves().len() < plies {
        visit(&*session);
        let action = *session.legal_actions().choose(&mut rng).expect("an asked seat can act");
        if let Some(mv) = action.as_move() {
            assert!(session.game().legal_moves().contains(&mv));
            assert_eq!(session.asked().side(), session.game().position().side_to_move());
        }
        session.apply(Step::Act(action));
    }
    session
}

/// All that a seat is shown, now and of the game so far, in a form that can be compared.
fn shown(session: &AnySession, seat: Seat) -> String {
    let Scene { board, footer, fen, bulletins } = session.scene(seat);
    let news: Vec<_> = bulletins.into_iter().map(|news| (news.heading, news.lines)).collect();
    serde_json::to_string(&(board, footer, fen, news, session.story(seat, false))).unwrap()
}

#[test]
fn every_seat_is_asked_and_the_steps_replay_to_the_same_game() {
    for (name, seats) in VARIANTS {
        let (rules, mut was_asked) = (rules(name), vec![false; seats]);
        assert_eq!(Seat::all(rules.definition()).len(), seats, "{name}");
        for (seed, opening) in [(1, ""), (2, "Nf3")] {
            let note_seat = |session: &AnySession| was_asked[session.asked().0] = true;
            let played = play_at_random(game(&rules, "", opening), 200, seed, note_seat);
            let mut replayed = session::start(Game::new(&rules));
            played.steps().into_iter().for_each(|step| replayed.apply(step));
            assert_eq!(replayed.game().moves(), played.game().moves(), "{name}");
            assert_eq!(replayed.game().outcome(), played.game().outcome(), "{name}");
            assert_eq!(replayed.steps(), played.steps(), "{name}");
            for seat in Seat::all(rules.definition()) {
                assert_eq!(shown(&*replayed, seat), shown(&*played, seat), "{name}");
            }
        }
        assert_eq!(was_asked, vec![true; seats], "{name}");
    }
}

#[test]
fn the_name_of_an_action_is_read_back_as_that_action() {
    for (name, _) in VARIANTS {
        let (rules, mut rng) = (rules(name), seeded(3));
        for seed in 0..3 {
            play_at_random(Game::new(&rules), 100, seed, |session| {
                for &action in session.legal_actions().sample(&mut rng, 6) {
                    let text = session.name(action);
                    assert_eq!(session.parse(&text), Ok(action), "`{text}` in {name}");
                }
                assert!(session.parse("nonsense").is_err() && session.parse("").is_err());
            });
        }
    }
}

#[test]
fn two_pieces_that_reach_one_square_are_told_apart_with_the_enemy_king_out_of_sight() {
    for name in ["fog", "dark", "contacts"] {
        let rules = rules(name);
        let session = session::start(game(&rules, "", "d4 a6 Nf3 a5"));
        let actions = session.legal_actions().into_iter();
        let mut names: Vec<_> = actions.map(|action| session.name(action)).collect();
        names.retain(|text| text.starts_with('N') && text.ends_with("d2"));
        names.sort();
        assert_eq!(names, ["Nbd2", "Nfd2"], "{name}");
    }
}

#[test]
fn each_seat_gets_its_sides_result_and_an_ambitious_officer_gets_more() {
    for (name, seats) in VARIANTS {
        let rules = rules(name);
        let session = play_at_random(Game::new(&rules), 20, 1, |_| {});
        let won_by = |side| Outcome::new(side, Payoff::Win, Reason::Resignation);
        for (outcome, results) in [
            (won_by(Color::White), [1.0, -1.0]),
            (won_by(Color::Black), [-1.0, 1.0]),
            (Outcome::UNFINISHED, [0.0, 0.0]),
        ] {
            let payoffs = session.payoffs(outcome);
            assert_eq!(payoffs.len(), seats, "{name}");
            for (seat, payoff) in payoffs.into_iter().enumerate() {
                let reward = payoff - results[seat % 2];
                let is_ambitious = name == "tolstoy" && seat >= 2;
                assert!(
                    if is_ambitious { 0.0 < reward && reward <= 0.5 } else { reward == 0.0 },
                    "seat {seat} of {name} gets {payoff}"
                );
            }
        }
    }
}

#[test]
fn a_seat_is_shown_a_difference_between_two_games_only_if_it_has_seen_one() {
    // After e3 the right officer's bishop sees a6, and the centre officer's queen sees h5.
    let unseen = ["h3 a6", "h3 Nc6"];
    let on_a6 = ["e3 a6", "e3 Nc6"];
    let on_h5 = ["e3 h6", "e3 h5"];
    for (name, openings, witnesses) in [
        ("chess", unseen, &["white"][..]),
        ("fog", unseen, &[]),
        ("fog", on_h5, &["white"]),
        ("contacts", unseen, &[]),
        ("contacts", on_h5, &["white"]),
        ("staff", unseen, &[]),
        ("staff", on_h5, &["white-centre"]),
        ("staff", on_a6, &["white-right"]),
        ("tolstoy", unseen, &[]),
        ("tolstoy", on_h5, &["white-centre"]),
    ] {
        let rules = rules(name);
        let [one, other] = openings.map(|moves| session::start(game(&rules, "", moves)));
        let found: Vec<_> = Seat::all(rules.definition())
            .filter(|&seat| {
                seat.side() == Color::White && shown(&*one, seat) != shown(&*other, seat)
            })
            .map(|seat| seat.id(rules.definition()))
            .collect();
        assert_eq!(found, witnesses, "{openings:?} in {name}");
    }
}
