//! Whole runs on games small enough to have a known answer.

use agoge_engine::language::RulesFile;
use agoge_engine::{Variant, with_rules};
use agoge_selfplay::net::{Encoder, NetEvaluator};
use agoge_selfplay::run::Run;
use agoge_selfplay::search::Evaluator;
use agoge_selfplay::settings::Settings;
use agoge_selfplay::{Budget, Stop};
use agoge_trainer::{Observer, Plan, Progress, train};

struct Silent;

impl Observer for Silent {
    fn progress(&mut self, _: &Progress) {}

    fn warn(&mut self, warning: &str) {
        panic!("{warning}");
    }
}

fn solved_game(name: &str) -> Variant {
    let file = RulesFile::new("", include_bytes!("../../engine/tests/data/calibration.ini"));
    file.unwrap().variant(Some(name)).unwrap()
}

/// The net's own value of the start, with no search.
fn learned_value(name: &str, games: u64) -> f32 {
    let folder = tempfile::tempdir().unwrap();
    let (run, lock) = Run::open_or_create(folder.path(), solved_game(name)).unwrap();
    let settings =
        Settings { batch: 64, random_plies: 2, window_start: 2000, ..Settings::default() };
    let plan = Plan {
        settings: &settings,
        budget: Budget::Games(games),
        threads: 1,
        seed: 1,
        stop: &Stop::default(),
    };
    with_rules!(run.variant(), |rules| {
        assert_eq!(train(&run, &lock, rules, &plan, &mut Silent).unwrap().now.games, games);
        let encoder = Encoder::new(rules);
        let (net, _) = run.newest_net(encoder.layout()).unwrap();
        NetEvaluator::new(&encoder, &net).prospects(rules.start()).value
    })
}

#[test]
fn the_value_of_a_solved_game_has_the_right_sign() {
    let (lost, won) = (learned_value("hexapawn", 2000), learned_value("pawns4x4", 3000));
    assert!(lost < -0.8, "the first player loses hexapawn, but the net says {lost}");
    assert!(won > 0.6, "the first player wins on 4x4, but the net says {won}");
}

#[test]
fn one_thread_and_one_seed_give_one_net() {
    assert_eq!(learned_value("pawns5x4", 200), learned_value("pawns5x4", 200));
}

#[test]
fn an_extended_run_outgrows_its_net() {
    let folder = tempfile::tempdir().unwrap();
    let (run, lock) = Run::open_or_create(folder.path(), solved_game("pawns5x4")).unwrap();
    let settings = Settings { batch: 64, youth: 1000, width_growth: 0.6, ..Settings::default() };
    with_rules!(run.variant(), |rules| {
        let (encoder, stop) = (Encoder::new(rules), Stop::default());
        let widths = [50, 1000, 10].map(|games| {
            let plan = Plan {
                settings: &settings,
                budget: Budget::Games(games),
                threads: 1,
                seed: 1,
                stop: &stop,
            };
            train(&run, &lock, rules, &plan, &mut Silent).unwrap();
            run.newest_net(encoder.layout()).unwrap().0.width()
        });
        assert!(widths[0] == 128 && widths[1] > 128 && widths[2] >= widths[1], "{widths:?}");
    });
}
