//! Standard algebraic notation (SAN), and the forms in which other programs and people write it.

mod pattern;
mod read;
mod write;

pub(super) use pattern::plain;
pub use read::{Dialect, parse, parse_in};
pub use write::{numbered, write};
