//! Game databases: games become [`Row`]s on any thread, and one [`Writer`] streams those out.

mod columns;
mod row;
mod seen;

mod writer;

pub use row::{Entry, Row, RowSink, Scribe};
pub use seen::Seen;
pub use writer::Writer;

/// The file format of a database.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Pgn,
    Jsonl,
    /// An opening book: each game's position after so many plies.
    Epd(usize),
    Parquet,
}
