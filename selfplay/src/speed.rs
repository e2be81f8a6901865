//! How fast one thread generates moves and searches.

use std::time::{Duration, Instant};

use agoge_engine::{Bitboard, Rules, perft};

use crate::net::{Encoder, Net};
use crate::settings::Settings;
use crate::worker::Worker;
use crate::{Stop, seeded};

/// Leaves a second, from the start position, at the first depth that takes a fifth of `time`.
pub fn perft_rate<B: Bitboard>(rules: &Rules<B>, time: Duration) -> f64 {
    let mut best = (0, Duration::from_nanos(1));
    for depth in 1..=64 {
        let began = Instant::now();
        let leaves = perft(rules, rules.start(), depth);
        if leaves == 0 {
            break;
        }
        best = (leaves, began.elapsed());
        if best.1 >= time / 5 {
            break;
        }
    }
    best.0 as f64 / best.1.as_secs_f64()
}

/// Simulations a second, at 800 a move. Games are cut off after 60 plies, because the emptier
/// boards that follow are faster and would flatter the figure.
pub fn simulation_rate<B: Bitboard>(encoder: &Encoder<B>, net: &Net, time: Duration) -> f64 {
    let settings =
        Settings { resigning_share: 0.0, max_plies: 60, random_plies: 0, ..Settings::default() };
    let (mut worker, mut rng) = (Worker::new(encoder, &settings), seeded(0, 0));
    let began = Instant::now();
    while began.elapsed() < time {
        worker.play(net, 800, &mut rng, &Stop::default());
    }
    worker.simulations() as f64 / began.elapsed().as_secs_f64()
}
