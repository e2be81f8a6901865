//! Games as Parquet.

use std::io::{self, Write};
use std::sync::Arc;

use parquet::basic::{Compression, ZstdLevel};
use parquet::data_type::{ByteArray, ByteArrayType, DataType, FloatType, Int64Type};
use parquet::errors::{ParquetError, Result};
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::parser::parse_message_type;

use super::row::Fields;

const GAMES_IN_A_GROUP: usize = 2000;
/// [`ParquetWriter::write_group`] goes through the columns in this order.
const SCHEMA: &str = "message game {
    required int64 game;
    required binary variant (STRING);
    required binary white (STRING);
    required binary black (STRING);
    required binary start (STRING);
    required binary result (STRING);
    required binary reason (STRING);
    required group moves (LIST) { repeated group list { optional binary element (STRING); } }
    required group evals (LIST) { repeated group list { optional float element; } }
    required group staff (LIST) { repeated group list { optional binary element (STRING); } }
}";

type Output = Box<dyn Write + Send>;
type Group<'a> = SerializedRowGroupWriter<'a, Output>;

/// Collects games, and writes them to a Parquet file a row group at a time.
pub struct ParquetWriter {
    file: SerializedFileWriter<Output>,
    pending: Vec<Fields>,
}

/// Keeps the kind of a failure to write, so that a closed pipe is still recognised.
fn as_io(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(cause) => cause.downcast().map_or_else(io::Error::other, |io| *io),
        other => io::Error::other(other),
    }
}

impl ParquetWriter {
    pub fn new(output: Output) -> io::Result<Self> {
        let properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(ZstdLevel::default()))
            .set_statistics_enabled(EnabledStatistics::Chunk);
        let schema = Arc::new(parse_message_type(SCHEMA).map_err(as_io)?);
        let file = SerializedFileWriter::new(output, schema, Arc::new(properties.build()));
        Ok(Self { file: file.map_err(as_io)?, pending: Vec::new() })
    }

    pub fn add(&mut self, game: Fields) -> io::Result<()> {
        self.pending.push(game);
        if self.pending.len() < GAMES_IN_A_GROUP {
            Ok(())
        } else {
            self.write_group().map_err(as_io)
        }
    }

    pub fn finish(mut self) -> io::Result<()> {
        if !self.pending.is_empty() {
            self.write_group().map_err(as_io)?;
        }
        self.file.into_inner().map_err(as_io)?.flush()
    }

    fn write_group(&mut self) -> Result<()> {
        let (games, mut group) = (std::mem::take(&mut self.pending), self.file.next_row_group()?);
        let numbers: Vec<i64> = games.iter().map(|game| game.game as i64).collect();
        write::<Int64Type>(&mut group, &numbers, None)?;
        let texts: [fn(&Fields) -> &str; 6] = [
            |game| &game.variant,
            |game| &game.white,
            |game| &game.black,
            |game| &game.start,
            |game| game.result,
            |game| game.reason,
        ];
        for text in texts {
            let values: Vec<ByteArray> = games.iter().map(|game| text(game).into()).collect();
            write::<ByteArrayType>(&mut group, &values, None)?;
        }
        let moves = games.iter().map(|game| game.moves.iter().map(|mv| Some(mv.as_str().into())));
        write_lists::<ByteArrayType>(&mut group, moves)?;
        write_lists::<FloatType>(&mut group, games.iter().map(|game| game.evals.iter().copied()))?;
        let as_json = |ply| serde_json::to_vec(ply).ok().map(ByteArray::from);
        write_lists::<ByteArrayType>(
            &mut group,
            games.iter().map(|game| game.staff.iter().map(as_json)),
        )?;
        group.close().map(drop)
    }
}

fn write<T: DataType>(
    group: &mut Group,
    values: &[T::T],
    levels: Option<(&[i16], &[i16])>,
) -> Result<()> {
    let mut column = group.next_column()?.expect("the schema has a column for each field");
    let (definitions, repetitions) = levels.unzip();
    column.typed::<T>().write_batch(values, definitions, repetitions)?;
    column.close()
}

/// Writes a column of lists. Its definition levels are 0 for an empty list, 1 for a null and 2 for
/// a value.
fn write_lists<T: DataType>(
    group: &mut Group,
    lists: impl Iterator<Item = impl ExactSizeIterator<Item = Option<T::T>>>,
) -> Result<()> {
    let (mut values, mut definitions, mut repetitions) = (Vec::new(), Vec::new(), Vec::new());
    for list in lists {
        repetitions.extend((0..list.len().max(1)).map(|nth| i16::from(nth > 0)));
        definitions.extend((list.len() == 0).then_some(0));
        for element in list {
            definitions.push(1 + i16::from(element.is_some()));
            values.extend(element);
        }
    }
    write::<T>(group, &values, Some((&definitions, &repetitions)))
}
