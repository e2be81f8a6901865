//! Streams rows to a file in constant memory, and only ever whole ones.

use std::io::{self, Write};

use super::columns::Columns;
use super::{Format, Row};

/// Each frame is a whole `.zst` file of whole games, and a series of them is one too.
const FRAME_BYTES: usize = 1 << 20;
const ZSTD_LEVEL: i32 = 6;
/// A book remembers about so many positions, in 16 MiB. Past that, a few repeats get through.
const OPENINGS_REMEMBERED: usize = 1 << 21;
const OPENINGS_IN_A_BUCKET: usize = 8;

type Output = Box<dyn Write + Send>;

enum Sink {
    Plain(Output),
    Compressed(Output, Vec<u8>),
    Parquet(Box<Columns>),
}

pub struct Writer {
    sink: Sink,
    openings: Vec<u64>,
    rows: u64,
}

impl Writer {
    /// Parquet always compresses its own columns.
    pub fn new(output: Output, format: Format, compresses: bool) -> io::Result<Self> {
        let sink = match format {
            Format::Parquet => Sink::Parquet(Box::new(Columns::new(output)?)),
            _ if compresses => Sink::Compressed(output, Vec::new()),
            _ => Sink::Plain(output),
        };
        let remembered = if matches!(format, Format::Epd(_)) { OPENINGS_REMEMBERED } else { 0 };
        Ok(Self { sink, openings: vec![u64::MAX; remembered], rows: 0 })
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
        let first =
            key as usize % OPENINGS_REMEMBERED / OPENINGS_IN_A_BUCKET * OPENINGS_IN_A_BUCKET;
        let bucket = &mut self.openings[first..first + OPENINGS_IN_A_BUCKET];
        let is_new = !bucket.contains(&key);
        if is_new {
            bucket.rotate_right(1);
            bucket[0] = key;
        }
        is_new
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

    /// Says how many rows there are.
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
