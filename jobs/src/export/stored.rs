//! The games that a run learned from.

use agoge_engine::{Bitboard, BySide, Rules};
use agoge_store::record::GameRecord;
use agoge_store::{Run, RunError};
use rayon::prelude::*;

use super::database::{Entry, Row, RowFormatter, RowSink};
use crate::Observer;

/// The number of games that are turned into rows in parallel.
const CHUNK: usize = 256;

/// Passes the training games to `sink` in the order of play: all of them, or only the `last` ones.
pub fn read<B: Bitboard>(
    run: &Run,
    rules: &Rules<B>,
    last: Option<u64>,
    formatter: &RowFormatter,
    observer: &dyn Observer,
    sink: RowSink,
) -> Result<(), RunError> {
    let shards = run.shards();
    let (mut numbers, mut surplus) = (shards.numbers()?, 0);
    if let Some(wanted) = last {
        let (mut first, mut found) = (numbers.len(), 0);
        while first > 0 && found < wanted {
            first -= 1;
            found += shards.read(numbers[first]).map_or(0, |games| games.len() as u64);
        }
        numbers.drain(..first);
        surplus = found.saturating_sub(wanted) as usize;
    }
    let mut written = 0;
    for number in numbers {
        let records = match shards.read(number) {
            Err(error @ RunError::Damaged { .. }) => {
                observer.warn(&format!("{error}; its games are left out"));
                continue;
            }
            records => records?,
        };
        for chunk in records[std::mem::take(&mut surplus).min(records.len())..].chunks(CHUNK) {
            let row = |(nth, record): (usize, &GameRecord)| {
                let (session, values) = (record.session(rules)?, &record.values());
                let (number, outcome) = (written + nth as u64 + 1, record.outcome());
                Ok(formatter.row(&Entry {
                    number,
                    players: BySide(["Agoge"; 2]),
                    session: &*session,
                    outcome,
                    values,
                }))
            };
            let rows: Result<Vec<Row>, String> = chunk.par_iter().enumerate().map(row).collect();
            let rows = rows.map_err(|cause| RunError::damaged(&shards.path(number), cause))?;
            if rows.into_iter().try_for_each(&mut *sink).is_break() {
                return Ok(());
            }
            written += chunk.len() as u64;
        }
    }
    Ok(())
}
