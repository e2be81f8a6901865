//! Training games of every built-in variant.

use agoge_engine::language::{RulesFile, built_in, built_in_names};
use agoge_engine::random::seeded;
use agoge_engine::{Outcome, Position, with_rules};
use agoge_net::Net;
use agoge_search::Stop;
use agoge_selfplay::Worker;
use agoge_store::settings::Settings;

#[test]
fn every_built_in_variant_plays_a_game_that_replays_to_its_result() {
    let settings = Settings { resigning_share: 0.0, max_plies: 200, ..Settings::default() };
    for name in built_in_names() {
        with_rules!(built_in(name).unwrap(), |rules| {
            let record = Worker::new(rules, &settings)
                .play(&Net::untrained(rules, 1), 6, &mut seeded(1, 0), &Stop::default())
                .unwrap();
            let replayed = record.replay(rules).unwrap().outcome();
            assert_eq!(replayed.unwrap_or(Outcome::UNFINISHED), record.outcome(), "{name}");
            let session = record.session(rules).unwrap();
            assert_eq!(session.payoffs(record.outcome()), record.payoffs, "{name}");
        });
    }
}

#[test]
fn every_built_in_variant_without_drops_can_be_played_in_a_fog() {
    let settings =
        Settings { simulations: 20, max_plies: 60, fog_replies: 1, ..Settings::default() };
    let in_fog = |(parent, sight)| {
        let text = format!("[x:{parent}]\nsight = {sight}");
        RulesFile::new("", text.as_bytes()).unwrap().variant(None).ok()
    };
    for variant in built_in_names().zip(["dark", "fog"].iter().cycle()).filter_map(in_fog) {
        with_rules!(variant, |rules| {
            let record = Worker::new(rules, &settings).play(
                &Net::untrained(rules, 1),
                settings.simulations,
                &mut seeded(1, 0),
                &Stop::default(),
            );
            assert!(record.unwrap().replay(rules).is_ok());
        });
    }
}

#[test]
fn thinned_starts_keep_the_kings_and_grow_rarer_with_the_search() {
    let settings = Settings {
        thinned_starts: 1.0,
        branching_share: 0.0,
        simulations: 2,
        max_plies: 10,
        ..Settings::default()
    };
    with_rules!(built_in("duck").unwrap(), |rules| {
        let (net, mut worker, mut rng) =
            (Net::untrained(rules, 1), Worker::new(rules, &settings), seeded(1, 0));
        let mut thinned = |simulations| {
            let records = (0..100)
                .map(|_| worker.play(&net, simulations, &mut rng, &Stop::default()).unwrap());
            let starts: Vec<_> =
                records.map(|record| *record.replay(rules).unwrap().start()).collect();
            let kings = |start: &Position<_>| {
                start.pieces().filter(|(_, piece)| rules.is_vital(piece.kind())).count()
            };
            assert!(starts.iter().all(|start| kings(start) == 2));
            starts.iter().filter(|start| rules.is_thinned(start)).count()
        };
        assert!(thinned(2) > 85 && (12..38).contains(&thinned(8)));
    });
}

#[test]
fn a_branch_repeats_the_last_game_up_to_a_searched_move_and_learns_only_from_there() {
    let settings = Settings { random_plies: 0, max_plies: 40, ..Settings::default() };
    for (name, branches) in [("spartan", 35..65), ("fog", 0..1)] {
        with_rules!(built_in(name).unwrap(), |rules| {
            let (net, mut worker, mut rng) =
                (Net::untrained(rules, 1), Worker::new(rules, &settings), seeded(1, 0));
            let records: Vec<_> = (0..100)
                .map(|_| worker.play(&net, 6, &mut rng, &Stop::default()).unwrap())
                .collect();
            let pairs = records.windows(2).filter(|pair| pair[1].turns[0].target.is_none());
            for [parent, branch] in pairs.clone().map(|pair| [&pair[0], &pair[1]]) {
                let repeated = branch.turns.len() - branch.positions() as usize;
                assert!(branch.is_branch(rules, &settings) && branch.start == parent.start);
                assert!(branch.moves().take(repeated).eq(parent.moves().take(repeated)));
                assert!(parent.turns[repeated].target.is_some() && branch.replay(rules).is_ok());
            }
            assert!(branches.contains(&pairs.count()), "{name}");
        });
    }
}

#[test]
fn a_frozen_opponent_in_the_fog_has_one_side_and_teaches_no_policy() {
    let settings = Settings { random_plies: 0, max_plies: 8, ..Settings::default() };
    with_rules!(built_in("fog").unwrap(), |rules| {
        let [net, frozen] = [1, 2].map(|seed| Net::untrained(rules, seed));
        let mut worker = Worker::new(rules, &settings).against(Some(&frozen));
        let mut frozen_games = [0; 2];
        for seed in 0..12 {
            let turns =
                worker.play(&net, 12, &mut seeded(seed, 0), &Stop::default()).unwrap().turns;
            let is_frozen = |ply: usize| turns[ply].target.as_ref().unwrap().policy.is_empty();
            let side = usize::from(is_frozen(1));
            assert!((0..turns.len()).all(|ply| is_frozen(ply) == (ply % 2 == side)));
            frozen_games[side] += 1;
        }
        assert!(frozen_games.iter().all(|&games| games > 0), "{frozen_games:?}");
    });
}
