//! A file for each command: its arguments, and the wiring behind them.

pub mod analyse;
pub mod atlas;
pub mod balance;
pub mod bench;
pub mod check;
pub mod cluster;
pub mod compare;
pub mod completions;
pub mod doctor;
pub mod engine;
pub mod export;
pub mod inspect;
pub mod levels;
pub mod matches;
pub mod perft;
pub mod play;
pub mod rate;
pub mod report;
pub mod serve;
pub mod share;
pub mod train;
pub mod variants;
pub mod worker;

/// `println!`, except that a closed pipe is an error to return and not a panic.
macro_rules! say {
    ($($format:tt)*) => {
        std::io::Write::write_fmt(&mut std::io::stdout(), format_args!("{}\n", format_args!($($format)*)))?
    };
}
use say;
