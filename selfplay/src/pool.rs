//! The threads that play training games, for the trainer or for a worker in another process.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::thread;
use std::time::Duration;

use agoge_engine::random::seeded;
use agoge_engine::{Bitboard, Rules};
use agoge_net::residual::Accelerator;
use agoge_net::{Net, StoredNet};
use agoge_search::{Budget, Stop};
use agoge_store::record::GameRecord;
use agoge_store::settings::Settings;
use agoge_store::{Run, RunError};
use crossbeam::channel::{self, Receiver, RecvTimeoutError};

use crate::core_time::{process_time, thread_time};
use crate::worker::Worker;

/// The capacity of the channel that carries finished games to the leading thread.
const GAMES_IN_TRANSIT: usize = 1024;
/// How long the leading thread waits for a game before it sees to its other duties.
const RECEIVE_TIMEOUT: Duration = Duration::from_millis(50);
/// How often a resting thread looks to see if it is to play again.
const REST_INTERVAL: Duration = Duration::from_millis(2);

/// The settings, budget and resources of one call for self-play.
pub struct Plan<'a> {
    pub settings: &'a Settings,
    pub budget: Budget,
    /// The number of threads that play, including the leading one. It must be at least 1.
    pub threads: usize,
    pub seed: u64,
    pub stop: &'a Stop,
    /// What runs a residual net in batches, if one is used.
    pub accelerator: Option<Accelerator>,
}

/// The error when a self-play thread panics or cannot be started.
#[derive(Debug, thiserror::Error)]
#[error("a thread died ({0}); the finished games are kept")]
pub struct ThreadDied(String);

/// Threads that each play training games with the newest net.
pub struct SelfPlayPool<'a, B: Bitboard> {
    rules: &'a Rules<B>,
    plan: &'a Plan<'a>,
    stop: Stop,
    /// The net that plays, and its simulations for each move.
    player: RwLock<(Arc<Net<'a, B>>, u32)>,
    opponent: Option<Net<'a, B>>,
    /// The number of the next game to begin. With the seed, it fixes that game's random numbers.
    next_game: AtomicU64,
    /// The number of the first game that is beyond the budget.
    game_limit: u64,
    simulations: AtomicU64,
    /// The processor time of the games that threads other than the leader have played.
    helpers_nanoseconds: AtomicU64,
    /// How many of those threads are to begin no game.
    resting: AtomicUsize,
    death: Mutex<Option<ThreadDied>>,
}

impl<'a, B: Bitboard> SelfPlayPool<'a, B> {
    /// Makes a pool whose games are numbered from `first_game`. Fails if the net does not fit the
    /// rules.
    pub fn new(
        rules: &'a Rules<B>,
        plan: &'a Plan<'a>,
        first_game: u64,
        (net, simulations): (StoredNet, u32),
    ) -> Result<Self, &'static str> {
        let (deadline, game_limit) = match plan.budget {
            Budget::Until(deadline) => (Some(deadline), u64::MAX),
            Budget::Games(games) => (None, first_game.saturating_add(games)),
        };
        let net = net.unpack(rules, plan.accelerator.as_ref())?;
        Ok(Self {
            rules,
            plan,
            stop: plan.stop.at(deadline).branch(),
            player: RwLock::new((Arc::new(net), simulations)),
            opponent: None,
            next_game: AtomicU64::new(first_game),
            game_limit,
            simulations: AtomicU64::new(0),
            helpers_nanoseconds: AtomicU64::new(0),
            resting: AtomicUsize::new(0),
            death: Mutex::default(),
        })
    }

    /// This pool, with the run's frozen opponent in one seat of each game if it has one.
    pub fn for_run(self, run: &Run) -> Result<Self, RunError> {
        let opponent = run.opponent()?.map(|file| file.net.unpack(self.rules, None)).transpose();
        Ok(Self {
            opponent: opponent.map_err(|cause| RunError::damaged(run.path(), cause))?,
            ..self
        })
    }

    fn player(&self) -> (Arc<Net<'a, B>>, u32) {
        self.player.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Sets the net and the simulations per move for games that begin from now on.
    pub fn publish(&self, (net, simulations): (StoredNet, u32)) -> Result<(), &'static str> {
        let net = net.succeed(&self.player().0)?;
        *self.player.write().unwrap_or_else(PoisonError::into_inner) = (net, simulations);
        Ok(())
    }

    /// Has this many threads wait once their present games are over, so that their cores can train.
    pub fn rest(&self, threads: usize) {
        self.resting.store(threads, Ordering::Relaxed);
    }

    /// Counts games that remote workers played against the budget.
    pub fn count_as_played(&self, games: u64) {
        self.next_game.fetch_add(games, Ordering::Relaxed);
    }

    /// The simulations that the pool's games have used so far.
    pub fn simulations(&self) -> u64 {
        self.simulations.load(Ordering::Relaxed)
    }

    /// A clock of this pool's processor time, for its leading thread to read. It leaves out other pools
    /// in the process, unless nets run in batches: their threads belong to no pool.
    pub fn core_time(&self) -> Duration {
        match self.plan.accelerator {
            Some(_) => process_time(),
            None => {
                thread_time()
                    + Duration::from_nanos(self.helpers_nanoseconds.load(Ordering::Relaxed))
            }
        }
    }

    /// Whether the last game of the budget has begun.
    pub fn is_spent(&self) -> bool {
        self.next_game.load(Ordering::Relaxed) >= self.game_limit
    }

    pub fn is_stopping(&self) -> bool {
        self.stop.is_due()
    }

    /// Plays the next game. Gives `None` once the budget is spent or a stop is due.
    fn play(&self, worker: &mut Worker<B>) -> Option<GameRecord> {
        let number = Some(self.next_game.fetch_add(1, Ordering::Relaxed))
            .filter(|&n| n < self.game_limit)?;
        let ((net, simulations), before) = (self.player(), worker.simulations());
        let record =
            worker.play(&net, simulations, &mut seeded(!self.plan.seed, number), &self.stop);
        self.simulations.fetch_add(worker.simulations() - before, Ordering::Relaxed);
        record
    }

    /// Runs `work`, and stops the whole pool if it panics: a pool that went on would quietly be
    /// slower, or hang.
    fn stop_on_panic<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        let record_panic = |panic: Box<dyn std::any::Any + Send>| {
            let text = panic
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(panic.downcast_ref().copied());
            self.fail(text.and_then(|text| text.lines().next()).unwrap_or("no cause is known"));
        };
        catch_unwind(AssertUnwindSafe(work)).map_err(record_panic).ok()
    }

    fn fail(&self, cause: &str) {
        self.death
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .get_or_insert(ThreadDied(cause.to_owned()));
        self.stop.request();
    }

    /// Runs `lead` on this thread, while the others play. They stop when it returns.
    pub fn work<T>(&self, lead: impl FnOnce(&mut Games<'_, 'a, B>) -> T) -> Result<T, ThreadDied> {
        let worker = || Worker::new(self.rules, self.plan.settings).against(self.opponent.as_ref());
        // A batched game mostly waits, so the leader could not play one and attend to anything else.
        let batched = self.plan.accelerator.as_ref().map(Accelerator::games_at_once);
        let (sender, receiver) = channel::bounded(GAMES_IN_TRANSIT);
        let led = thread::scope(|scope| {
            for nth in 0..batched.unwrap_or(self.plan.threads - 1) {
                let sender = sender.clone();
                let play = move || {
                    let (mut worker, mut counted) = (worker(), Duration::ZERO);
                    while self.play(&mut worker).is_some_and(|record| sender.send(record).is_ok()) {
                        let more = thread_time() - counted;
                        self.helpers_nanoseconds
                            .fetch_add(more.as_nanos() as u64, Ordering::Relaxed);
                        counted += more;
                        while nth < self.resting.load(Ordering::Relaxed) && !self.is_stopping() {
                            thread::sleep(REST_INTERVAL);
                        }
                    }
                };
                if let Err(error) =
                    thread::Builder::new().spawn_scoped(scope, || self.stop_on_panic(play))
                {
                    self.fail(&format!("it could not be started: {error}"));
                }
            }
            drop(sender);
            let mut games = Games {
                pool: self,
                receiver,
                own: batched.is_none().then(worker),
                are_over: false,
            };
            let led = self.stop_on_panic(|| lead(&mut games));
            self.stop.request();
            led
        });
        let death = self.death.lock().unwrap_or_else(PoisonError::into_inner).take();
        death.map_or_else(|| Ok(led.expect("the leader has not died")), Err)
    }
}

/// The leading thread's supply of games.
pub struct Games<'c, 'a, B: Bitboard> {
    pool: &'c SelfPlayPool<'a, B>,
    receiver: Receiver<GameRecord>,
    /// The leading thread's own worker. It has none when evaluations are batched.
    own: Option<Worker<'c, B>>,
    are_over: bool,
}

impl<B: Bitboard> Games<'_, '_, B> {
    /// The games that other threads have finished, without waiting.
    pub fn finished(&self) -> impl Iterator<Item = GameRecord> {
        self.receiver.try_iter().take(GAMES_IN_TRANSIT)
    }

    /// Plays a game on this thread if it can, and otherwise waits briefly for another thread's.
    pub fn one_more(&mut self) -> Option<GameRecord> {
        self.own.as_mut().and_then(|worker| self.pool.play(worker)).or_else(|| {
            let received = self.receiver.recv_timeout(RECEIVE_TIMEOUT);
            self.are_over = matches!(received, Err(RecvTimeoutError::Disconnected));
            received.ok()
        })
    }

    /// Whether the budget is spent, and every game has been handed over.
    pub fn are_over(&self) -> bool {
        self.are_over
    }
}
