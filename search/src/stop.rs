//! Telling long jobs to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

/// How much a job may do.
#[derive(Clone, Copy, Debug)]
pub enum Budget {
    Until(Instant),
    Games(u64),
}

impl Budget {
    pub fn deadline(self) -> Option<Instant> {
        if let Self::Until(deadline) = self { Some(deadline) } else { None }
    }
}

/// A request to stop that any thread can make, and an optional deadline.
#[derive(Clone, Default)]
pub struct Stop {
    requested: Arc<AtomicBool>,
    /// The requests of the stops that this one branched from.
    inherited: Vec<Arc<AtomicBool>>,
    deadline: Option<Instant>,
}

impl Stop {
    pub fn request(&self) {
        self.requested.store(true, Ordering::Relaxed);
    }

    pub fn was_requested(&self) -> bool {
        self.inherited.iter().chain([&self.requested]).any(|flag| flag.load(Ordering::Relaxed))
    }

    /// A stop that shares this one's request, and also falls due at `deadline`.
    pub fn at(&self, deadline: Option<Instant>) -> Self {
        let deadline = deadline.into_iter().chain(self.deadline).min();
        Self { deadline, ..self.clone() }
    }

    /// A stop that falls due when this one does, but whose own request does not stop this one.
    pub fn branch(&self) -> Self {
        let mut branch = self.clone();
        branch.inherited.push(std::mem::take(&mut branch.requested));
        branch
    }

    /// Whether a stop has been requested or the deadline has passed.
    pub fn is_due(&self) -> bool {
        self.was_requested() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
