//! Numbers as people read them.

use agoge_arena::statistics::Estimate;
pub use agoge_engine::text::{count, counted};

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

pub fn percent_range(estimate: Estimate) -> String {
    range(estimate, percent)
}

pub fn range(estimate: Estimate, format: fn(f64) -> String) -> String {
    format!("{} to {}", format(estimate.low), format(estimate.high))
}

/// A number rounded to an integer, with its thousands separated: `-1,234`.
pub fn whole(number: f64) -> String {
    format!("{}{}", if number <= -0.5 { "-" } else { "" }, count(number.abs().round() as u64))
}

pub fn tenths(number: f64) -> String {
    format!("{:.1}", (10.0 * number).round() / 10.0 + 0.0)
}

pub fn hundredths(number: f64) -> String {
    format!("{:.2}", (100.0 * number).round() / 100.0 + 0.0)
}

/// A difference between two shares in percentage points, with its sign.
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
