//! Gathers the leaves of many games into batches. Each game has a thread, which waits for its answer.

use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::time::Duration;

use crossbeam::channel::{self, Receiver, Sender};

use super::{Grid, Leaves, Outputs, Weights};

/// A batch goes as it is if no leaf has come for so long.
const PATIENCE: Duration = Duration::from_millis(2);

/// Runs one set of weights on batches.
pub trait Backend {
    fn run(&mut self, leaves: &Leaves) -> Outputs;
}

type MakeBackend = dyn Fn(Grid, &Weights) -> Box<dyn Backend> + Send + Sync;

#[derive(Clone)]
pub struct Accelerator {
    pub make_backend: Arc<MakeBackend>,
    /// The most leaves in a batch.
    pub batch: usize,
    /// Threads that each run a batch at a time.
    pub servers: usize,
}

impl Accelerator {
    /// Enough to fill the next batches while these run.
    pub fn games_at_once(&self) -> usize {
        self.batch * (self.servers + 1)
    }
}

type Request = (Leaves, Sender<Outputs>);

pub struct Batcher {
    requests: Sender<Request>,
    weights: Arc<RwLock<Arc<Weights>>>,
}

impl Batcher {
    /// Its threads end when it is dropped.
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

    /// Games under way go on with these, so that all share one queue. They must be of the same shape.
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
    /// One server fills its batch at a time. It goes with the last of them, and then the games that
    /// wait in it fail and do not hang.
    queue: Arc<Mutex<Receiver<Request>>>,
    weights: Arc<RwLock<Arc<Weights>>>,
}

impl Server {
    fn gather(&self) -> Option<Vec<Request>> {
        let queue = self.queue.lock().ok()?;
        let (first, more) =
            (queue.recv().ok()?, std::iter::from_fn(|| queue.recv_timeout(PATIENCE).ok()));
        Some([first].into_iter().chain(more).take(self.accelerator.batch).collect())
    }

    fn serve(&self) {
        let mut loaded: Option<(Arc<Weights>, Box<dyn Backend>)> = None;
        while let Some(requests) = self.gather() {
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
