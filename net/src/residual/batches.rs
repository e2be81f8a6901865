//! Gathers the leaves of many games into batches. Each game has a thread, which waits for its answer.

use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::time::{Duration, Instant};

use crossbeam::channel::{self, Receiver, Sender};

use super::{Grid, Leaves, Outputs, Weights};

/// The longest that a server waits for the leaves that it expects.
const BATCH_TIMEOUT: Duration = Duration::from_millis(2);

/// Runs one set of weights on batches.
pub trait Backend {
    fn run(&mut self, leaves: &Leaves) -> Outputs;
}

type MakeBackend = dyn Fn(Grid, &Weights) -> Box<dyn Backend> + Send + Sync;

/// How to run residual nets in batches. It lets a crate that links LibTorch supply the computation.
#[derive(Clone)]
pub struct Accelerator {
    /// Makes a backend for one set of weights. Each server calls it on its own thread.
    pub make_backend: Arc<MakeBackend>,
    /// The most leaves in a batch.
    pub batch: usize,
    /// The number of threads that each run one batch at a time.
    pub servers: usize,
}

impl Accelerator {
    /// The number of concurrent games that fills the next batch while every server is running one.
    pub fn games_at_once(&self) -> usize {
        self.batch * (self.servers + 1)
    }
}

type Request = (Leaves, Sender<Outputs>);

/// The queue of one net's leaves, with the server threads that evaluate them.
pub struct Batcher {
    requests: Sender<Request>,
    weights: Arc<RwLock<Arc<Weights>>>,
}

impl Batcher {
    /// Starts the server threads, which end when the batcher is dropped.
    pub fn start(accelerator: &Accelerator, grid: Grid, weights: Weights) -> Self {
        let (requests, queue) = channel::unbounded();
        let (queue, weights) =
            (Arc::new(Mutex::new(queue)), Arc::new(RwLock::new(Arc::new(weights))));
        for _ in 0..accelerator.servers {
            let server = Server {
                accelerator: accelerator.clone(),
                grid,
                queue: queue.clone(),
                weights: weights.clone(),
            };
            std::thread::spawn(move || server.serve());
        }
        Self { requests, weights }
    }

    /// Swaps in new weights of the same shape. Games under way go on with them, so that all games
    /// share one queue.
    pub fn replace(&self, weights: Weights) {
        *self.weights.write().unwrap_or_else(PoisonError::into_inner) = Arc::new(weights);
    }

    pub(super) fn run(&self, leaf: Leaves) -> Outputs {
        let (reply, answer) = channel::bounded(1);
        let _ = self.requests.send((leaf, reply));
        answer.recv().expect("the thread that runs the net has died")
    }
}

struct Server {
    accelerator: Accelerator,
    grid: Grid,
    /// The queue, locked by one server at a time while it fills a batch. It is dropped with the
    /// last server, so that the games waiting in it fail and do not hang.
    queue: Arc<Mutex<Receiver<Request>>>,
    weights: Arc<RwLock<Arc<Weights>>>,
}

impl Server {
    /// Takes the leaves that are waiting, and waits for more only while it has fewer than `expected`. So a
    /// net that few games are using answers them at once.
    fn gather(&self, expected: usize) -> Option<Vec<Request>> {
        let queue = self.queue.lock().ok()?;
        let (mut requests, deadline) = (vec![queue.recv().ok()?], Instant::now() + BATCH_TIMEOUT);
        while requests.len() < self.accelerator.batch {
            let next = if requests.len() < expected {
                queue.recv_deadline(deadline).ok()
            } else {
                queue.try_recv().ok()
            };
            let Some(next) = next else { break };
            requests.push(next);
        }
        Some(requests)
    }

    fn serve(&self) {
        let mut loaded: Option<(Arc<Weights>, Box<dyn Backend>)> = None;
        let mut expected = 0;
        while let Some(requests) = self.gather(expected) {
            // The games that were just answered mostly come straight back.
            expected = requests.len() * 3 / 4;
            let newest = self.weights.read().unwrap_or_else(PoisonError::into_inner).clone();
            loaded.take_if(|(weights, _)| !Arc::ptr_eq(weights, &newest));
            let make = || (newest.clone(), (self.accelerator.make_backend)(self.grid, &newest));
            let mut leaves = Leaves::default();
            requests.iter().for_each(|(leaf, _)| leaves.append(self.grid, leaf));
            let all = loaded.get_or_insert_with(make).1.run(&leaves);
            for (nth, (leaf, reply)) in requests.into_iter().enumerate() {
                let moves = all.moves
                    [leaves.move_ends[nth] - leaf.moves.len()..leaves.move_ends[nth]]
                    .to_vec();
                let _ =
                    reply.send(Outputs { outcomes: all.outcomes[3 * nth..][..3].to_vec(), moves });
            }
        }
    }
}
