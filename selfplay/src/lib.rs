//! Training games. A [`Worker`] plays them one at a time, a [`SelfPlayPool`] has one on each thread,
//! and a [`remote_worker`] is such a pool in a process of its own. Nothing here needs LibTorch.

mod branch;
mod core_time;
mod games;
mod pool;
pub mod remote_worker;
mod worker;

pub use pool::{Games, Plan, SelfPlayPool, ThreadDied};
pub use worker::Worker;
