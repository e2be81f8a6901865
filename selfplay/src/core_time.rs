//! The clock by which training is measured.

use std::time::Duration;

/// The CPU time that this process has used, over all its threads. On a busy machine it is less than
/// the number of threads times the wall-clock time.
pub fn core_time() -> Duration {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime);
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}
