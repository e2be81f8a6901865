//! How fast one thread generates moves and searches.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use agoge_arena::{Halt, NetId, PlayerSpec, play_out};
use agoge_engine::random::seeded;
use agoge_engine::{Bitboard, BySide, Color, Game, Rules, perft};
use agoge_net::StoredNet;
use agoge_net::residual::{Accelerator, Backend, Leaves, Outputs, Weights};
use agoge_search::{Budget, Stop};
use agoge_selfplay::{Plan, SelfPlayPool, ThreadDied};
use agoge_store::settings::Settings;
use agoge_store::{Roster, Run, RunError};

/// Perft's leaves a second from the start position, at the first depth that takes a fifth of
/// `time`.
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

/// Simulations a second in play at 800 a move, with a run's newest net or else an untrained one.
/// Games are cut off after 60 plies, because the emptier boards that follow are faster and would
/// flatter the figure.
pub fn simulation_rate<B: Bitboard>(
    rules: &Rules<B>,
    run: Option<&Run>,
    time: Duration,
) -> Result<f64, RunError> {
    let net = run.map_or(Ok(NetId::Untrained { seed: 0 }), Run::newest_net_id)?;
    let roster = Roster::new(rules, "", run.into_iter().collect());
    let entrant = roster.entrant(&PlayerSpec::searching(net, 800), &Stop::default())?;
    let (began, mut games, mut simulations) = (Instant::now(), 0, 0);
    while began.elapsed() < time {
        let mut players =
            BySide::new(|side: Color| entrant.contestant(seeded(games, side.index() as u64)));
        let mut session = agoge_engine::session::start(Game::new(rules));
        // A net with no clock never withdraws.
        let _ = play_out(&mut *session, 60, |session| {
            let decision = players[session.asked().side()].decide(session).map_err(Halt::Leave)?;
            simulations += decision.simulations;
            Ok(decision.step)
        });
        games += 1;
    }
    Ok(simulations as f64 / began.elapsed().as_secs_f64())
}

/// The positions that a residual net evaluates a second in batched self-play, after a warm-up.
pub fn batched_rate<B: Bitboard>(
    rules: &Rules<B>,
    settings: &Settings,
    accelerator: &Accelerator,
    weights: Weights,
    time: Duration,
) -> Result<f64, ThreadDied> {
    struct Counting(Box<dyn Backend>, Arc<AtomicUsize>);
    impl Backend for Counting {
        fn run(&mut self, leaves: &Leaves) -> Outputs {
            self.1.fetch_add(leaves.move_ends.len(), Ordering::Relaxed);
            self.0.run(leaves)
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
    SelfPlayPool::new(rules, &plan, 0, player).expect("the weights are made for these rules").work(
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
