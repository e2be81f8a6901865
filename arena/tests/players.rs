//! Players, from their descriptions to their moves.

use std::collections::BTreeSet;
use std::time::Duration;

use agoge_arena::external::{Protocol, Setup};
use agoge_arena::levels::Strength;
use agoge_arena::{Baseline, NetId, NetPlay, PlayerSpec, Script};
use agoge_engine::language::{RulesFile, built_in};
use agoge_engine::notation::{fen, uci};
use agoge_engine::random::seeded;
use agoge_engine::{Game, Kind, Move, MoveKind, Orientation, Square, with_rules};
use agoge_search::{Clock, Effort, SearchOptions};
use rand::seq::IndexedRandom;

use crate::common::{entrant, move_of};

#[test]
fn every_kind_of_player_survives_json() {
    let line = vec![
        Move::new(MoveKind::Plain, Square::new(12), Square::new(319)),
        Move::drop(Kind::new(3), Square::new(40)),
    ];
    let scripts = [
        Script::Mirror(Orientation::Flipped),
        Script::Mirror(Orientation::Rotated),
        Script::Shuffle,
        Script::Lines(vec![line, Vec::new()]),
    ];
    let mut specs = Vec::from(scripts.map(PlayerSpec::Script));
    specs.extend([Baseline::Random, Baseline::Greedy, Baseline::Belief].map(PlayerSpec::Baseline));
    let clock = Clock { left: Duration::from_secs(60), increment: Duration::from_millis(600) };
    let time = Duration::from_micros(1500);
    for effort in [Effort::Simulations(800), Effort::Time(time), Effort::Clock(clock)] {
        let search = SearchOptions { temperature: 0.1, ..SearchOptions::for_play(effort) };
        let trained = NetId::Trained { run: "runs/my game".into(), games: 1 << 40 };
        specs.push(PlayerSpec::net(NetId::Untrained { seed: u64::MAX }, search));
        specs.push(PlayerSpec::Net(
            trained,
            NetPlay { search, reads_mail: false, random_share: 0.25 },
        ));
        specs.extend([Protocol::Uci, Protocol::XBoard].map(|protocol| {
            PlayerSpec::Engine(Setup {
                protocol,
                command: vec!["an engine".to_owned(), "--quiet".to_owned()],
                options: vec![("Hash".to_owned(), "16".to_owned())],
                variant: "spartan".to_owned(),
                effort,
                needs_positions: true,
            })
        }));
    }
    for spec in specs {
        let json = serde_json::to_string(&spec).unwrap();
        assert_eq!(serde_json::from_str::<PlayerSpec>(&json).unwrap(), spec, "{json}");
    }
}

#[test]
fn greedy_prefers_mate_and_then_the_bigger_piece() {
    with_rules!(built_in("chess").unwrap(), |rules| {
        let greedy = entrant(rules, &PlayerSpec::Baseline(Baseline::Greedy));
        for (position, expected) in [
            ("6k1/5ppp/8/8/8/3n4/2P5/R6K w - - 0 1", "a1a8"),
            ("6k1/8/8/8/8/1n1r4/2P5/4K3 w - - 0 1", "c2d3"),
        ] {
            let game = Game::from_position(rules, fen::parse(rules, position).unwrap());
            let mv = move_of(&mut greedy.contestant(seeded(1, 0)), &game);
            assert_eq!(uci::write(rules, game.position(), mv), expected);
        }
    });
}

#[test]
fn where_losing_the_king_wins_the_search_in_the_fog_offers_it() {
    let file = RulesFile::new("", b"[x:losers]\nsight = fog").unwrap();
    with_rules!(file.variant(None).unwrap(), |rules| {
        let start = fen::parse(rules, "1r5k/7p/8/8/8/8/7P/K7 w - - 0 1").unwrap();
        let searching = entrant(rules, &PlayerSpec::searching(NetId::Untrained { seed: 1 }, 200));
        let mv =
            move_of(&mut searching.contestant(seeded(1, 0)), &Game::from_position(rules, start));
        assert_eq!(rules.board().file(mv.to()), 1);
    });
}

#[test]
fn a_level_of_temperature_zero_stops_varying_after_the_opening_in_every_kind_of_game() {
    for name in ["fog", "contacts"] {
        with_rules!(built_in(name).unwrap(), |rules| {
            let (mut game, mut rng) = (Game::new(rules), seeded(2, 0));
            while game.moves().len() < 32 {
                let mut quiet = game.legal_moves();
                quiet.retain(|&mv| {
                    game.position().victim(mv).is_none()
                        && rules.board().distance(mv.from(), mv.to()) == 1
                });
                game.play(*quiet.choose(&mut rng).unwrap());
            }
            let moves_at = |temperature| {
                let search = Strength { net: 0, simulations: 1, temperature }.options();
                let player = entrant(rules, &PlayerSpec::net(NetId::Untrained { seed: 1 }, search));
                let moves =
                    (0..30).map(|seed| move_of(&mut player.contestant(seeded(seed, 0)), &game));
                moves.collect::<BTreeSet<_>>().len()
            };
            let (cold, warm) = (moves_at(0.0), moves_at(1.0));
            assert!(cold <= 3 && warm > 8, "{name}: {cold} and {warm} moves");
        });
    }
}
