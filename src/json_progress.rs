//! Progress on standard error as lines of JSON, for a program that has started this one.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use agoge_arena::statistics::{Estimate, Tally};
use agoge_engine::{Color, Outcome};
use agoge_jobs::Observer;
use agoge_search::{Budget, Stop};
use serde_json::{Value, json};

const INTERVAL: Duration = Duration::from_millis(500);
/// The figures are of a stage's last games, at most this many.
const RECENT_GAMES: usize = 5000;

/// The values of `--progress`.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum ProgressChoice {
    Text,
    /// An object on each line. The job stops and saves once nobody reads them
    Json,
}

struct Stage {
    name: &'static str,
    last_written: Instant,
    outcomes: VecDeque<Outcome>,
}

/// The observer of `--progress json`. It stops the job once nobody reads it, so that a job does not
/// outlive the program that started it.
pub struct JsonProgress {
    stage: Mutex<Stage>,
    stop: Stop,
}

impl JsonProgress {
    pub fn new(stop: Stop) -> Self {
        let stage = Stage { name: "", last_written: Instant::now(), outcomes: VecDeque::new() };
        Self { stage: Mutex::new(stage), stop }
    }

    fn stage(&self) -> MutexGuard<'_, Stage> {
        self.stage.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self, line: &Value) {
        if io::stderr().write_all(format!("{line}\n").as_bytes()).is_err() {
            self.stop.request();
        }
    }
}

impl Observer for JsonProgress {
    fn begin(&self, name: &'static str, _: Option<Budget>) {
        *self.stage() = Stage { name, last_written: Instant::now(), outcomes: VecDeque::new() };
        self.write(&json!({ "stage": name, "games": 0 }));
    }

    fn advance(&self, games: u64, _: &dyn Fn(f64) -> String) {
        let mut stage = self.stage();
        if stage.last_written.elapsed() < INTERVAL {
            return;
        }
        stage.last_written = Instant::now();
        let tally = Tally::of(stage.outcomes.iter().copied(), Color::White);
        let (mut line, counted) =
            (json!({ "stage": stage.name, "games": games }), tally.games() as f64);
        if counted > 0.0 {
            line["recent"] = json!({
                "games": tally.games(),
                "white_score": Estimate::score(&tally, counted),
                "draw_rate": Estimate::share(tally.draws as f64 / counted, counted),
            });
        }
        self.write(&line);
    }

    fn outcome(&self, outcome: Outcome) {
        let outcomes = &mut self.stage().outcomes;
        if outcomes.len() == RECENT_GAMES {
            outcomes.pop_front();
        }
        outcomes.push_back(outcome);
    }

    fn note(&self, text: &str) {
        self.write(&json!({ "note": text }));
    }

    fn warn(&self, text: &str) {
        self.write(&json!({ "warning": text }));
    }
}
