//! What it takes to keep up with many players, found by replaying stored games at their rate.

use std::time::{Duration, Instant};

use agoge_engine::{Bitboard, Rules};
use agoge_store::RunError;
use agoge_store::record::GameRecord;
use agoge_store::settings::Settings;

use crate::learner::Learner;
use crate::{Device, TrainError};

/// A stream of games for a trainer to keep up with.
pub struct Load<'a> {
    pub games: &'a [GameRecord],
    /// The positions that the run has played, which fix the net's width, the batch and the window.
    pub age: u64,
    pub positions_a_second: f64,
    /// The most threads that may train.
    pub threads: usize,
    pub time: Duration,
}

/// What a trainer did under a [`Load`].
#[derive(Debug, Default)]
pub struct Pace {
    /// The new positions taken in, and the time that one thread spent on that.
    pub arrived: u64,
    pub taking_in: Duration,
    /// The positions in all the steps' batches, and the steps' time summed over their threads.
    pub trained: u64,
    pub stepping: Duration,
}

/// Trains a fresh net under a load. Nothing is saved.
pub fn pace<B: Bitboard>(
    rules: &Rules<B>,
    settings: &Settings,
    load: &Load,
) -> Result<Pace, TrainError> {
    let mut learner = Learner::new(rules, settings, Device::CPU, 1, load.threads);
    learner.reach(load.age);
    for record in load.games {
        let game = record.replay(rules).map_err(RunError::Refused)?;
        learner.remember(record, &game).map_err(RunError::Refused)?;
    }
    let (mut pace, mut games, began) = (Pace::default(), load.games.iter().cycle(), Instant::now());
    while began.elapsed() < load.time {
        let now = Instant::now();
        let due = (now - began).as_secs_f64() * load.positions_a_second;
        // As in a run, half of the time is left for steps however many games come.
        while (pace.arrived as f64) < due
            && pace.taking_in <= began.elapsed() / 2
            && let Some(record) = games.next()
        {
            let (now, mut game) =
                (Instant::now(), record.opening(rules).map_err(RunError::Refused)?);
            record.moves().for_each(|mv| game.play(mv));
            learner.add(record, &game, load.age).map_err(RunError::Refused)?;
            pace.arrived += record.positions();
            pace.taking_in += now.elapsed();
        }
        if learner.owes_a_step() {
            let (now, threads) = (Instant::now(), learner.muster());
            learner.step()?;
            pace.trained += u64::from(learner.stage.batch);
            pace.stepping += now.elapsed() * threads as u32;
        } else {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
    Ok(pace)
}
