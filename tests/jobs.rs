//! Jobs as a server would call them: several at once, in one process.

use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::Duration;

use agoge_engine::language::built_in;
use agoge_jobs::libtorch::Device;
use agoge_jobs::rate::rate;
use agoge_jobs::train::{Changes, hold};
use agoge_jobs::{Interrupted, Job, Observer};
use agoge_search::{Budget, Stop};
use agoge_store::Run;
use agoge_verdict::Verdict;
use anyhow::Result;

use crate::common::Sandbox;

#[path = "../src/bin/agoge-libtorch/linked.rs"]
mod linked;

/// Writes down a job's stages and notes, and calls `on_progress` once there has been a game.
struct Diary<'a> {
    stages: Mutex<Vec<&'static str>>,
    notes: Mutex<String>,
    on_progress: &'a (dyn Fn() + Sync),
}

impl<'a> Diary<'a> {
    fn new(on_progress: &'a (dyn Fn() + Sync)) -> Self {
        Self { stages: Mutex::default(), notes: Mutex::default(), on_progress }
    }
}

impl Observer for Diary<'_> {
    fn begin(&self, stage: &'static str, _: Option<Budget>) {
        self.stages.lock().unwrap().push(stage);
    }

    fn advance(&self, games: u64, _: &dyn Fn(f64) -> String) {
        if games > 0 {
            (self.on_progress)();
        }
    }

    fn end(&self) {
        self.stages.lock().unwrap().push("end");
    }

    fn note(&self, text: &str) {
        self.notes.lock().unwrap().push_str(text);
    }
}

fn rate_in(
    sandbox: &Sandbox,
    name: &str,
    games: u64,
    stop: Stop,
    observer: &Diary,
) -> Result<Verdict> {
    agoge_jobs::libtorch::install(&linked::Linked);
    let job = Job { threads: 1, seed: 1, stop, observer };
    let held =
        hold(built_in(name)?, &sandbox.path(name), &Changes::default(), Duration::ZERO, &job)?;
    rate(&held, Budget::Games(games), Some(10), Device::CPU, &job)
}

#[test]
fn one_job_is_stopped_while_another_finishes() {
    let (sandbox, stop, (sender, progress)) = (Sandbox::new(), Stop::default(), mpsc::channel());
    // The short job starts once the endless one has played a game, and its own first game stops that one.
    let (announce, request_stop) = (|| sender.send(()).unwrap_or_default(), || stop.request());
    let (endless, short) = (Diary::new(&announce), Diary::new(&request_stop));
    let (stopped, finished) = thread::scope(|scope| {
        let running = scope.spawn(|| {
            let result = rate_in(&sandbox, "losalamos", 1 << 40, stop.clone(), &endless);
            // Neither job may be left waiting if the other fails.
            announce();
            result
        });
        progress.recv().unwrap();
        let finished = rate_in(&sandbox, "gardner", 30, Stop::default(), &short);
        let was_heard = stop.was_requested();
        stop.request();
        assert!(was_heard, "{finished:?}");
        (running.join().unwrap(), finished)
    });

    let error = stopped.unwrap_err();
    assert!(error.is::<Interrupted>(), "{error}");
    assert!(Run::open(&sandbox.path("losalamos")).unwrap().games_learned().unwrap() > 0);
    assert!(!sandbox.path("losalamos/verdict.json").exists());
    assert_eq!(finished.unwrap().games.training, 30);
    assert!(sandbox.path("gardner/verdict.json").exists());

    assert_eq!(*endless.stages.lock().unwrap(), ["Training", "end"]);
    assert_eq!(*short.stages.lock().unwrap(), ["Training", "end", "Measuring", "end"]);
    for (diary, own, other) in [(endless, "losalamos", "gardner"), (short, "gardner", "losalamos")]
    {
        let notes = diary.notes.into_inner().unwrap();
        assert!(notes.contains(own) && !notes.contains(other), "{notes}");
    }
}
