//! What the trainer needs in order to keep up with many players.
//!
//! `scripts/cargo bench -p agoge-trainer --bench players -- RUN [THREADS]` times one player with the
//! run's newest net, and then replays the run's games to a trainer at 8, 16 and 64 times that rate.

use std::time::{Duration, Instant};

use agoge_engine::random::seeded;
use agoge_engine::{Bitboard, Rules, with_rules};
use agoge_search::Stop;
use agoge_selfplay::Worker;
use agoge_store::Run;
use agoge_trainer::{Load, pace};
use anyhow::Result;

const TIME: Duration = Duration::from_secs(3);

/// The positions a second that one thread plays at the run's present stage.
fn playing_rate<B: Bitboard>(run: &Run, rules: &Rules<B>) -> Result<f64> {
    let (settings, net) = (run.settings()?, run.load_net(run.newest_net_number()?, rules, None)?.0);
    let simulations = settings.stage(run.experience()?.positions).simulations;
    let (mut worker, mut rng) = (Worker::new(rules, &settings), seeded(1, 0));
    let (began, mut positions) = (Instant::now(), 0);
    while began.elapsed() < TIME {
        let record = worker.play(&net, simulations, &mut rng, &Stop::default());
        positions += record.map_or(0, |record| record.positions());
    }
    Ok(positions as f64 / began.elapsed().as_secs_f64())
}

fn measure<B: Bitboard>(run: &Run, rules: &Rules<B>, threads: usize) -> Result<()> {
    let (settings, age) = (run.settings()?, run.experience()?.positions);
    let (stage, mut games, mut positions) = (settings.stage(age), Vec::new(), 0);
    for number in run.shards().numbers()?.into_iter().rev() {
        if positions < stage.window {
            let shard = run.shards().read(number)?;
            positions += shard.iter().map(|record| record.positions()).sum::<u64>();
            games.extend(shard);
        }
    }
    let rate = playing_rate(run, rules)?;
    println!(
        "After {age} positions: width {}, batch {}, {} simulations. A player makes {rate:.0} positions a second.",
        stage.width, stage.batch, stage.simulations
    );
    println!("Players  Threads used  Steps made  Positions a core-second  Threads needed");
    for players in [1, 8, 16, 64] {
        let positions_a_second = f64::from(players) * rate;
        let load = Load { games: &games, age, positions_a_second, threads, time: TIME };
        let pace = pace(rules, &settings, &load)?;
        let due = positions_a_second * f64::from(settings.reuse);
        let stepping = pace.trained as f64 / pace.stepping.as_secs_f64();
        let taking_in = pace.arrived as f64 / pace.taking_in.as_secs_f64();
        println!(
            "{players:7}{:14.2}{:11.0}%{stepping:25.0}{:16.2}",
            (pace.stepping + pace.taking_in).div_duration_f64(TIME),
            100.0 * pace.trained as f64 / (due * TIME.as_secs_f64()),
            due / stepping + positions_a_second / taking_in,
        );
    }
    Ok(())
}

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let Some(path) = arguments.next() else {
        println!(
            "Give a run's full path: scripts/cargo bench -p agoge-trainer --bench players -- RUN"
        );
        return Ok(());
    };
    let cores = std::thread::available_parallelism()?.get();
    let threads = arguments.next().map_or(Ok(cores), |threads| threads.parse())?;
    let run = Run::open(path.as_ref())?;
    with_rules!(run.variant(), |rules| measure(&run, rules, threads))
}
