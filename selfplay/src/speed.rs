//! How fast one thread generates moves and searches.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use agoge_engine::{Bitboard, BySide, Game, Rules, perft};

use crate::crew::{Crew, Plan, ThreadDied};
use crate::net::residual::{Accelerator, Backend, Judgements, Leaves, Weights};
use crate::net::{Encoder, Net, StoredNet};
use crate::player::Style;
use crate::search::{Effort, SearchOptions};
use crate::settings::Settings;
use crate::{Budget, Stop, seeded};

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

/// Simulations a second in play, at 800 a move. Games are cut off after 60 plies, because the
/// emptier boards that follow are faster and would flatter the figure.
pub fn simulation_rate<B: Bitboard>(encoder: &Encoder<B>, net: &Net, time: Duration) -> f64 {
    let style = Style::Search(net, SearchOptions::for_play(Effort::Simulations(800)));
    let (began, mut rng, mut simulations) = (Instant::now(), seeded(0, 0), 0);
    while began.elapsed() < time {
        let (mut game, mut players) =
            (Game::new(encoder.rules()), BySide::new(|_| style.player(encoder)));
        while game.outcome().is_none()
            && game.moves().len() < 60
            && let Ok(decision) = players[game.position().side_to_move()].decide(&game, &mut rng)
        {
            simulations += decision.simulations;
            game.play(decision.mv);
        }
    }
    simulations as f64 / began.elapsed().as_secs_f64()
}

/// Passes of a residual net a second in batched self-play, once its games are under way.
pub fn batched_rate<B: Bitboard>(
    encoder: &Encoder<B>,
    settings: &Settings,
    accelerator: &Accelerator,
    weights: Weights,
    time: Duration,
) -> Result<f64, ThreadDied> {
    struct Counting(Box<dyn Backend>, Arc<AtomicUsize>);
    impl Backend for Counting {
        fn judge(&mut self, leaves: &Leaves) -> Judgements {
            self.1.fetch_add(leaves.move_ends.len(), Ordering::Relaxed);
            self.0.judge(leaves)
        }
    }
    let (count, make) = (Arc::new(AtomicUsize::new(0)), accelerator.make_backend.clone());
    let shared = count.clone();
    let counting = Accelerator {
        make_backend: Arc::new(move |grid, weights| {
            Box::new(Counting(make(grid, weights), shared.clone()))
        }),
        ..accelerator.clone()
    };
    let (budget, stop) = (Budget::Games(u64::MAX), &Stop::default());
    let plan = Plan { settings, budget, threads: 1, seed: 0, stop, accelerator: Some(counting) };
    let player = (StoredNet::Residual(weights), settings.simulations);
    Crew::new(encoder, &plan, 0, player).expect("the weights are made for these rules").work(
        |games| {
            let mut watch = |time| {
                let (began, before) = (Instant::now(), count.load(Ordering::Relaxed));
                while began.elapsed() < time {
                    games.one_more();
                }
                (count.load(Ordering::Relaxed) - before) as f64 / began.elapsed().as_secs_f64()
            };
            watch(time / 4);
            watch(time)
        },
    )
}

/// The processor time that this process has had, on all its threads. On a busy machine it is less
/// than the threads times the time on the clock.
pub fn core_time() -> Duration {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime);
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}
