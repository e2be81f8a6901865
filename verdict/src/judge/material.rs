//! What each piece is worth: a regression of results on the pieces in quiet positions.

use std::collections::BTreeMap;

use agoge_arena::statistics::Estimate;

use agoge_engine::Color;

use super::regression::Fit;
use super::spread::Spread;
use crate::measurements::{MaterialSamples, SampledGame};
use crate::verdict::ArmyTotals;

/// A piece gets a value only if its number differs from the start's in more games than this.
const FEWEST_GAMES_OF_CHANGE: usize = 20;

/// Each piece's value by its FEN letter, and each army's total. Both are in units of White's most
/// numerous piece, and there are none if that has no clear worth.
pub fn judge(
    samples: &MaterialSamples,
    spread: Spread,
) -> (BTreeMap<String, Estimate>, Option<ArmyTotals>) {
    let MaterialSamples { columns, unit, start, armies, games } = samples;
    let varies = |&column: &usize| {
        let differs =
            |game: &&SampledGame| game.samples.iter().any(|sample| sample[column] != start[column]);
        games.iter().filter(differs).nth(FEWEST_GAMES_OF_CHANGE).is_some()
    };
    let fit =
        unit.filter(varies).map(|unit| (unit, Fit::new(start.len(), games, spread.replicates)));
    // A ratio's interval holds only if its divisor is far from zero.
    let is_clear = |(unit, fit): &(usize, Fit)| {
        fit.weight(*unit).value.abs() > 2.0 * fit.weight(*unit).margin()
    };
    let Some((unit, fit)) = fit.filter(is_clear) else { return (BTreeMap::new(), None) };
    let known = columns.iter().filter(|(_, column)| varies(column));
    let total = |army: &[f64]| {
        let pieces: Vec<_> = army
            .iter()
            .copied()
            .enumerate()
            .filter(|(column, number)| *number > 0.0 && varies(column))
            .collect();
        fit.ratio(&pieces, unit)
    };
    (
        known
            .map(|(symbol, &column)| (symbol.clone(), fit.ratio(&[(column, 1.0)], unit)))
            .collect(),
        Some(ArmyTotals {
            white: total(&armies[Color::White]),
            black: total(&armies[Color::Black]),
        }),
    )
}
