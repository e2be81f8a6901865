//! Whole runs on games small enough to have a known answer, and runs that go wrong.

use std::sync::Arc;

use agoge_engine::language::RulesFile;
use agoge_engine::{AnyRules, Rules, Variant};
use agoge_net::residual::Accelerator;
use agoge_net::{Evaluator, Net, NetEvaluator};
use agoge_search::{Budget, Stop};
use agoge_selfplay::Plan;
use agoge_store::Run;
use agoge_store::settings::Settings;
use agoge_trainer::{Device, Observer, Progress, TrainError, accelerator, train};
use tempfile::TempDir;

struct Silent;

impl Observer for Silent {
    fn progress(&mut self, _: &Progress) {}

    fn warn(&mut self, _: &str) {}
}

fn solved_game(name: &str) -> Variant {
    let file = RulesFile::new("", include_bytes!("../../engine/tests/data/calibration.ini"));
    file.unwrap().variant(Some(name)).unwrap()
}

struct Trial {
    run: Run,
    _folder: TempDir,
}

impl Trial {
    fn new(name: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self {
            run: Run::open_or_create(folder.path(), solved_game(name)).unwrap().0,
            _folder: folder,
        }
    }

    fn train(
        &self,
        settings: &Settings,
        games: u64,
        accelerator: Option<Accelerator>,
    ) -> Result<Progress, TrainError> {
        let plan = Plan {
            settings,
            budget: Budget::Games(games),
            threads: 1,
            seed: 1,
            stop: &Stop::default(),
            accelerator,
        };
        let lock = self.run.lock().unwrap();
        train(&self.run, &lock, &plan, Device::CPU, &mut Silent)
    }

    fn rules(&self) -> &Rules<u64> {
        let AnyRules::Narrow(rules) = &self.run.variant().rules else {
            panic!("the board is small")
        };
        rules
    }

    fn net(&self) -> Net<'_, u64> {
        self.run.load_net(self.run.newest_net_number().unwrap(), self.rules(), None).unwrap().0
    }

    /// The net's own value of the start, with no search.
    fn value(&self) -> f32 {
        NetEvaluator::new(&self.net()).evaluate(self.rules().start()).value
    }
}

fn small() -> Settings {
    Settings { batch: 64, random_plies: 2, window_start: 2000, ..Settings::default() }
}

fn small_resnet() -> Settings {
    Settings { resnet_blocks: 2, resnet_channels: 16, reuse: 3.0, ..small() }
}

fn learned_value(name: &str, games: u64) -> f32 {
    let trial = Trial::new(name);
    assert_eq!(trial.train(&small(), games, None).unwrap().now.games, games);
    trial.value()
}

#[test]
fn the_value_of_a_solved_game_has_the_right_sign() {
    let (lost, won) = (learned_value("hexapawn", 2000), learned_value("pawns4x4", 3000));
    assert!(lost < -0.8, "the first player loses hexapawn, but the net says {lost}");
    assert!(won > 0.6, "the first player wins on 4x4, but the net says {won}");
}

#[test]
fn a_residual_net_learns_a_solved_game_from_batched_self_play_and_resumes() {
    let trial = Trial::new("hexapawn");
    for _ in 0..4 {
        trial.train(&small_resnet(), 500, Some(accelerator(Device::CPU, 8, 1))).unwrap();
    }
    assert!(matches!(trial.net(), Net::Residual(_)));
    assert!(
        trial.value() < -0.6,
        "the first player loses hexapawn, but the net says {}",
        trial.value()
    );
}

#[test]
fn one_thread_and_one_seed_give_one_net() {
    assert_eq!(learned_value("pawns5x4", 200), learned_value("pawns5x4", 200));
}

#[test]
fn an_extended_run_outgrows_its_net() {
    let trial = Trial::new("pawns5x4");
    let settings = Settings { batch: 64, youth: 1000, width_growth: 0.6, ..Settings::default() };
    let widths = [50, 1000, 10].map(|games| {
        trial.train(&settings, games, None).unwrap();
        trial.net().sparse().width()
    });
    assert!(widths[0] == 128 && widths[1] > 128 && widths[2] >= widths[1], "{widths:?}");
}

#[test]
fn a_dead_thread_fails_the_run_and_it_resumes() {
    let trial = Trial::new("hexapawn");
    let doomed = Accelerator {
        make_backend: Arc::new(|_, _| panic!("the device is on fire")),
        batch: 4,
        servers: 2,
    };
    let failed = trial.train(&small_resnet(), u64::MAX, Some(doomed));
    assert!(matches!(failed, Err(TrainError::Died(_))), "{failed:?}");
    assert_eq!(trial.train(&small_resnet(), 5, None).unwrap().now.games, 5);
}

#[test]
fn a_loss_that_is_no_number_publishes_no_net_and_loses_no_game() {
    let trial = Trial::new("pawns5x4");
    trial.train(&small(), 20, None).unwrap();
    let before = trial.value();
    // Past the range that a user may set: the first step ruins the weights.
    let failed = trial.train(&Settings { learning_rate: f32::NAN, ..small() }, 100, None);
    assert!(matches!(failed, Err(TrainError::Diverged)), "{failed:?}");
    assert_eq!(trial.value(), before);
    assert!(trial.train(&small(), 5, None).unwrap().before.games > 20);
    assert!(trial.value().is_finite());
}
