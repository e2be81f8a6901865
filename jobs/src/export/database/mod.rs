//! Game databases: games become [`Row`]s on any thread, and one [`Writer`] streams those out.

mod columns;
mod row;
mod seen;
mod writer;

pub use row::{Entry, Row, RowFormatter, RowSink};
pub use seen::RecentKeys;
pub use writer::Writer;

/// The file format of a database.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Pgn,
    Jsonl,
    /// An opening book: each game's position after the given number of plies.
    Epd(usize),
    Parquet,
}
