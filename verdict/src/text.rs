//! Numbers as people read them.

use crate::estimate::Estimate;

/// `12,345`.
pub fn count(number: u64) -> String {
    let digits = number.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

pub fn percent_range(estimate: Estimate) -> String {
    format!("{} to {}", percent(estimate.low), percent(estimate.high))
}

/// A difference between shares, with its sign.
pub fn points(difference: f64) -> String {
    format!("{:+.1}", (1000.0 * difference).round() / 10.0 + 0.0)
}

pub fn core_time(seconds: f64) -> String {
    match seconds {
        ..120.0 => format!("{seconds:.0} core-seconds"),
        ..7200.0 => format!("{:.0} core-minutes", seconds / 60.0),
        _ => format!("{:.1} core-hours", seconds / 3600.0),
    }
}
