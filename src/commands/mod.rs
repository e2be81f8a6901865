//! A file for each command: its arguments, and the wiring behind them.

pub mod check;
pub mod inspect;
pub mod perft;
pub mod variants;

/// `println!`, except that a closed pipe is an error to return and not a panic.
macro_rules! say {
    ($($format:tt)*) => {
        std::io::Write::write_fmt(&mut std::io::stdout(), format_args!("{}\n", format_args!($($format)*)))?
    };
}
use say;
