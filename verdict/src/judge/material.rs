//! What each piece is worth: a regression of results on the pieces in quiet positions.

use std::collections::BTreeMap;

use agoge_arena::statistics::Estimate;

use super::regression::Fit;
use crate::measurements::{MaterialSamples, SampledGame};

/// A piece gets a value only if its number differs from the start's in more games than this.
const FEWEST_GAMES_OF_CHANGE: usize = 20;

/// Each piece's value by its FEN letter, in units of White's most numerous piece. There are none if
/// that piece has no clear worth.
pub fn piece_values(
    MaterialSamples { columns, unit, start, games }: &MaterialSamples,
) -> BTreeMap<String, Estimate> {
    let varies = |column: usize| {
        let differs =
            |game: &&SampledGame| game.samples.iter().any(|sample| sample[column] != start[column]);
        games.iter().filter(differs).nth(FEWEST_GAMES_OF_CHANGE).is_some()
    };
    let Some(unit) = unit.filter(|&unit| varies(unit)) else { return BTreeMap::new() };
    let fit = Fit::new(start.len(), games);
    // A ratio's interval holds only if its divisor is far from zero.
    let is_clear = fit.weight(unit).value.abs() > 2.0 * fit.weight(unit).margin();
    let known = columns.iter().filter(|&(_, &column)| is_clear && varies(column));
    known.map(|(symbol, &column)| (symbol.clone(), fit.ratio(column, unit))).collect()
}
