//! A worker in a process of its own: it reads the run's newest net, and adds games to its inbox.

use std::time::{Duration, Instant};

use agoge_engine::{Bitboard, Rules};
use agoge_net::StoredNet;
use agoge_search::{Budget, Stop};
use agoge_store::record::GameRecord;
use agoge_store::{Arrival, Run, RunError};

use crate::core_time::process_time;
use crate::pool::{Games, Plan, SelfPlayPool, ThreadDied};

/// The longest time between shards, and so the most play that `kill -9` can cost. The interval
/// starts shorter, so that a young run gets games at once.
pub const SHARD_INTERVAL: Duration = Duration::from_secs(10);
/// Bounds the memory of unsaved games when they are very quick.
pub const MAX_SHARD_GAMES: usize = 20_000;
/// The time between checks for a newer net.
const POLL_INTERVAL: Duration = Duration::from_secs(1);
/// Each worker numbers its games from its own multiple of this; the trainer's start at 0.
const GAME_NUMBERS_PER_WORKER: u64 = 1 << 40;

/// What can end a remote worker early.
#[derive(Debug, thiserror::Error)]
pub enum WorkError {
    #[error(transparent)]
    Run(#[from] RunError),
    #[error(transparent)]
    Died(#[from] ThreadDied),
}

/// A remote worker's count of what it has put in the inbox.
#[derive(Clone, Copy, Debug, Default)]
pub struct Delivered {
    /// The worker's number in this run.
    pub worker: u64,
    pub shards: u64,
    pub games: u64,
}

/// The terms of one spell of work for one run.
pub struct Shift<'a> {
    /// Hears of each delivery.
    pub on_shard: &'a dyn Fn(&Delivered),
    /// Whether the run still wants games. Once it does not, the shift ends, and undelivered games are dropped.
    pub is_wanted: &'a dyn Fn() -> bool,
    /// After this, the shift ends as soon as it has finished a game.
    pub ends: Option<Instant>,
}

/// Waits for a run's first net. Gives `false` if the time is up, or a stop is requested, before it
/// comes.
pub fn await_a_net(run: &Run, budget: Budget, stop: &Stop) -> Result<bool, RunError> {
    let stop = stop.at(budget.deadline());
    while run.nets().numbers()?.is_empty() && !stop.is_due() {
        std::thread::sleep(POLL_INTERVAL / 5);
    }
    Ok(!stop.is_due())
}

/// Plays until the budget is spent, the shift is over or a stop is requested.
pub fn work<B: Bitboard>(
    run: &Run,
    rules: &Rules<B>,
    plan: &Plan,
    shift: &Shift,
) -> Result<Delivered, WorkError> {
    let net = run.newest_net_number()?;
    let (player, worker) = (load(run, plan, net)?, run.inbox().enlist()?);
    let pool = SelfPlayPool::new(rules, plan, worker.wrapping_mul(GAME_NUMBERS_PER_WORKER), player)
        .map_err(|cause| RunError::damaged(&run.nets().path(net), cause))?
        .for_run(run)?;
    let delivered = Delivered { worker, ..Delivered::default() };
    let mut uploader = Uploader {
        run,
        plan,
        shift,
        net,
        delivered,
        unsaved: Vec::new(),
        last_delivery: Instant::now(),
        core_time_delivered: process_time(),
    };
    let worked = pool.work(|games| uploader.lead(&pool, games));
    uploader.deliver()?;
    worked??;
    Ok(uploader.delivered)
}

/// Reads a net, with the simulations per move for its stage of training.
fn load(run: &Run, plan: &Plan, net: u64) -> Result<(StoredNet, u32), RunError> {
    let file = run.nets().read(net)?;
    Ok((file.net, plan.settings.stage(file.experience.positions).simulations))
}

/// The leading thread, which delivers the pool's games and fetches the trainer's nets.
struct Uploader<'a> {
    run: &'a Run,
    plan: &'a Plan<'a>,
    shift: &'a Shift<'a>,
    /// The number of the newest net seen.
    net: u64,
    delivered: Delivered,
    unsaved: Vec<GameRecord>,
    last_delivery: Instant,
    core_time_delivered: Duration,
}

impl Uploader<'_> {
    fn lead<B: Bitboard>(
        &mut self,
        pool: &SelfPlayPool<B>,
        games: &mut Games<B>,
    ) -> Result<(), RunError> {
        let (began, mut last_poll) = (Instant::now(), Instant::now());
        while !games.are_over() {
            self.unsaved.extend(games.finished());
            self.unsaved.extend(games.one_more());
            let interval = (began.elapsed() / 2).clamp(POLL_INTERVAL, SHARD_INTERVAL);
            if self.last_delivery.elapsed() >= interval || self.unsaved.len() >= MAX_SHARD_GAMES {
                self.deliver()?;
            }
            let is_over = self.shift.ends.is_some_and(|ends| Instant::now() >= ends);
            if is_over && (self.delivered.games > 0 || !self.unsaved.is_empty()) {
                return Ok(());
            }
            if last_poll.elapsed() >= POLL_INTERVAL {
                last_poll = Instant::now();
                if !(self.shift.is_wanted)() {
                    return Ok(());
                }
                self.follow_the_trainer(pool)?;
            }
        }
        Ok(())
    }

    /// Switches to the trainer's newest net. One that is damaged, or has been deleted meanwhile, is
    /// skipped, since another will come.
    fn follow_the_trainer<B: Bitboard>(&mut self, pool: &SelfPlayPool<B>) -> Result<(), RunError> {
        let newest = self.run.newest_net_number()?;
        if std::mem::replace(&mut self.net, newest) == newest {
            return Ok(());
        }
        match load(self.run, self.plan, newest) {
            Ok(player) => pool
                .publish(player)
                .map_err(|cause| RunError::damaged(&self.run.nets().path(newest), cause)),
            Err(error @ RunError::Refused(_)) => Err(error),
            Err(_) => Ok(()),
        }
    }

    fn deliver(&mut self) -> Result<(), RunError> {
        if self.unsaved.is_empty() || !(self.shift.is_wanted)() {
            return Ok(());
        }
        let core_milliseconds = (process_time() - self.core_time_delivered).as_millis() as u64;
        let Delivered { worker, shards, games } = &mut self.delivered;
        self.run.inbox().deliver(
            Arrival { worker: *worker, number: *shards, core_milliseconds },
            &self.unsaved,
        )?;
        (*shards, *games) = (*shards + 1, *games + self.unsaved.len() as u64);
        (self.unsaved, self.last_delivery) = (Vec::new(), Instant::now());
        self.core_time_delivered += Duration::from_millis(core_milliseconds);
        (self.shift.on_shard)(&self.delivered);
        Ok(())
    }
}
