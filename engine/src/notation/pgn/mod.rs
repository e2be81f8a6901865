//! Portable Game Notation.

mod pgn4;
mod read;
mod record;
mod write;

pub use read::read;
pub use record::Record;
pub use write::{Header, is_orthodox, write, write_with_comments};
