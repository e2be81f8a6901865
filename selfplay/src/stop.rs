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

/// A request to stop that any thread can make, and an optional deadline.
#[derive(Clone, Default)]
pub struct Stop {
    requested: Arc<AtomicBool>,
    deadline: Option<Instant>,
}

impl Stop {
    pub fn request(&self) {
        self.requested.store(true, Ordering::Relaxed);
    }

    pub fn was_requested(&self) -> bool {
        self.requested.load(Ordering::Relaxed)
    }

    /// The same request, which also falls due at `deadline`.
    pub fn at(&self, deadline: Option<Instant>) -> Self {
        let deadline = deadline.into_iter().chain(self.deadline).min();
        Self { requested: Arc::clone(&self.requested), deadline }
    }

    pub fn is_due(&self) -> bool {
        self.was_requested() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
