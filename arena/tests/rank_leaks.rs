//! With hidden ranks, no player may use the enemy's kinds.

use agoge_arena::{Baseline, NetId, PlayerSpec, Script, suggest_set_up};
use agoge_engine::language::built_in;
use agoge_engine::random::seeded;
use agoge_engine::session::{self, RanksSession, Seat, Session};
use agoge_engine::{AnyRules, Color, Game, Move, Rules};

use crate::common::entrant;

fn rules() -> Box<Rules<u128>> {
    let AnyRules::Wide(rules) = built_in("seabattle-small").unwrap().rules else {
        panic!("it is 16x8")
    };
    rules
}

/// The game with the kinds of two of Black's placements exchanged, if its moves are still legal.
fn exchanged<'r>(game: &Game<'r, u128>, [first, second]: [usize; 2]) -> Option<Game<'r, u128>> {
    let mut moves = game.moves().to_vec();
    let [one, other] = [first, second].map(|ply| moves[ply]);
    (moves[first], moves[second]) =
        (Move::drop(other.new_kind()?, one.to()), Move::drop(one.new_kind()?, other.to()));
    let mut twin = game.rewound(0);
    moves
        .into_iter()
        .all(|mv| twin.legal_moves().contains(&mv).then(|| twin.play(mv)).is_some())
        .then_some(twin)
}

/// Pairs of games that look alike to White, who is to move, though Black's ships differ.
fn look_alikes(rules: &Rules<u128>) -> Vec<[Game<'_, u128>; 2]> {
    let player = entrant(rules, &PlayerSpec::Baseline(Baseline::Greedy));
    let (mut session, mut player, mut pairs) =
        (RanksSession::new(Game::new(rules)), player.contestant(seeded(1, 0)), Vec::new());
    for ply in 1..=130 {
        session.apply(player.decide(&session).unwrap().step);
        let twins = (1..ply.min(76) / 2).filter(|_| ply % 6 == 4).filter_map(|nth| {
            exchanged(session.game(), [2 * nth - 1, (2 * nth + 25) % ply.min(76)])
        });
        let looks_alike = |twin: &Game<u128>| {
            twin.position() != session.game().position()
                && RanksSession::new(twin.clone()).phase(Color::White)
                    == session.phase(Color::White)
        };
        pairs.extend(twins.filter(looks_alike).take(3).map(|twin| [session.game().clone(), twin]));
    }
    pairs
}

#[test]
fn every_player_does_the_same_in_games_that_look_alike_and_one_that_peeks_does_not() {
    let rules = rules();
    let pairs = look_alikes(&rules);
    assert!(pairs.iter().filter(|[game, _]| !game.position().is_setting_up()).count() > 15);
    let baselines =
        [Baseline::Random, Baseline::Greedy, Baseline::Belief].map(PlayerSpec::Baseline);
    let nets = [1, 120]
        .map(|simulations| PlayerSpec::searching(NetId::Untrained { seed: 1 }, simulations));
    for spec in baselines
        .into_iter()
        .chain(nets)
        .chain([Script::BombRush, Script::Wait].map(PlayerSpec::Script))
    {
        let entrant = entrant(&rules, &spec);
        let conduct = |game: &Game<u128>| {
            let mut player = entrant.contestant(seeded(2, 0));
            let decision = player.decide(&*session::start(game.clone())).unwrap();
            (
                decision.step,
                decision.value,
                suggest_set_up(&mut player, game, Seat(0)),
                player.into_rng(),
            )
        };
        assert!(pairs.iter().all(|[one, other]| conduct(one) == conduct(other)), "{spec:?}");
    }
    let peek = |game: &Game<u128>| {
        let position = game.position();
        game.legal_moves()
            .into_iter()
            .max_by_key(|&mv| (position.victim(mv).is_some(), position.after(&rules, mv).key()))
    };
    assert!(pairs.iter().any(|[one, other]| peek(one) != peek(other)));
}
