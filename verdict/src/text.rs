//! Numbers as people read them.

use crate::statistics::Estimate;

/// `12,345`.
pub fn count(number: u64) -> String {
    let digits = number.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// `1 game`, `12,345 games`.
pub fn counted(number: impl Into<u64>, noun: &str) -> String {
    let number = number.into();
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

pub fn percent_range(estimate: Estimate) -> String {
    range(estimate, percent)
}

pub fn range(estimate: Estimate, format: fn(f64) -> String) -> String {
    format!("{} to {}", format(estimate.low), format(estimate.high))
}

/// `-1,234`.
pub fn whole(number: f64) -> String {
    format!("{}{}", if number <= -0.5 { "-" } else { "" }, count(number.abs().round() as u64))
}

pub fn hundredths(number: f64) -> String {
    format!("{:.2}", (100.0 * number).round() / 100.0 + 0.0)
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
