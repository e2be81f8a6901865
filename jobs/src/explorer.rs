//! An opening explorer: the moves that a run's newest training games played in a position.

use std::collections::HashMap;

use agoge_arena::statistics::Tally;
use agoge_engine::{Bitboard, Color, Move, Position, Rules};
use agoge_store::{Run, RunError};

const MOST_GAMES: usize = 20_000;
const PLIES: usize = 20;

/// White's results after each move of each early position.
#[derive(Default)]
pub struct Explorer(HashMap<(u64, Move), Tally>);

impl Explorer {
    /// Reads the run's games. A move that was made at random is left out. The rules must be the run's.
    pub fn of<B: Bitboard>(run: &Run, rules: &Rules<B>) -> Result<Self, RunError> {
        let (mut explorer, mut games, shards) = (Self::default(), 0, run.shards());
        for number in shards.numbers()?.into_iter().rev() {
            for record in shards.read(number)?.iter().rev() {
                let game = record
                    .replay(rules)
                    .map_err(|cause| RunError::damaged(&shards.path(number), cause))?;
                let plies = game.replay().zip(record.plies()).take(PLIES);
                for ((position, mv), _) in plies.filter(|(_, (turn, _))| turn.target.is_some()) {
                    explorer
                        .0
                        .entry((position.key(), mv))
                        .or_default()
                        .add(record.outcome(), Color::White);
                }
                games += 1;
                if games == MOST_GAMES {
                    return Ok(explorer);
                }
            }
        }
        Ok(explorer)
    }

    /// The moves that were played in a position, the commonest first.
    pub fn moves<B: Bitboard>(
        &self,
        rules: &Rules<B>,
        position: &Position<B>,
    ) -> Vec<(Move, Tally)> {
        let played = |mv| Some((mv, *self.0.get(&(position.key(), mv))?));
        let mut moves: Vec<_> =
            position.legal_moves(rules).into_iter().filter_map(played).collect();
        moves.sort_by_key(|(_, tally)| std::cmp::Reverse(tally.games()));
        moves
    }
}
