//! Streams rows to a file in constant memory, and only ever whole ones.

use std::io::{self, Write};

use super::columns::ParquetWriter;
use super::{Format, RecentKeys, Row};

/// The text that is gathered before a zstd frame is written. Each frame holds whole games, so the
/// file is valid after any of them.
const FRAME_BYTES: usize = 1 << 20;
const ZSTD_LEVEL: i32 = 6;

type Output = Box<dyn Write + Send>;

enum Sink {
    Plain(Output),
    Compressed(Output, Vec<u8>),
    Parquet(Box<ParquetWriter>),
}

/// Writes the rows of one database, and drops the repeated positions of an opening book.
pub struct Writer {
    sink: Sink,
    openings: Option<RecentKeys>,
    rows: u64,
}

impl Writer {
    /// Makes a writer. Parquet ignores `compresses`, since it always compresses its own columns.
    pub fn new(output: Output, format: Format, compresses: bool) -> io::Result<Self> {
        let sink = match format {
            Format::Parquet => Sink::Parquet(Box::new(ParquetWriter::new(output)?)),
            _ if compresses => Sink::Compressed(output, Vec::new()),
            _ => Sink::Plain(output),
        };
        Ok(Self { sink, openings: None, rows: 0 })
    }

    pub fn write(&mut self, row: Row) -> io::Result<()> {
        match row {
            Row::Opening(Some((key, line))) if self.is_new(key) => self.write_text(&line)?,
            Row::Opening(_) => return Ok(()),
            Row::Text(text) => self.write_text(&text)?,
            Row::Fields(fields) => match &mut self.sink {
                Sink::Parquet(columns) => columns.add(*fields)?,
                _ => return Err(io::Error::other("only Parquet takes a game in columns")),
            },
        }
        self.rows += 1;
        Ok(())
    }

    fn is_new(&mut self, key: u64) -> bool {
        self.openings.get_or_insert_default().insert(key)
    }

    fn write_text(&mut self, text: &str) -> io::Result<()> {
        match &mut self.sink {
            Sink::Plain(output) => output.write_all(text.as_bytes()),
            Sink::Compressed(output, pending) => {
                pending.extend(text.as_bytes());
                if pending.len() >= FRAME_BYTES { write_frame(output, pending) } else { Ok(()) }
            }
            Sink::Parquet(_) => Err(io::Error::other("Parquet takes no text")),
        }
    }

    /// Completes the file, and gives the number of rows in it.
    pub fn finish(self) -> io::Result<u64> {
        match self.sink {
            Sink::Plain(mut output) => output.flush()?,
            Sink::Compressed(mut output, mut pending) => write_frame(&mut output, &mut pending)?,
            Sink::Parquet(columns) => columns.finish()?,
        }
        Ok(self.rows)
    }
}

fn write_frame(output: &mut Output, pending: &mut Vec<u8>) -> io::Result<()> {
    let mut compressor = zstd::bulk::Compressor::new(ZSTD_LEVEL)?;
    compressor.include_checksum(true)?;
    output.write_all(&compressor.compress(pending)?)?;
    pending.clear();
    output.flush()
}
