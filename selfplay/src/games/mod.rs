//! How each kind of game is played for training, and what is written down of each decision.

mod fog;
mod officers;
mod open;
mod ranks;
mod recorder;

use agoge_engine::random::Rng;
use agoge_engine::{Bitboard, Game, GameKind, compiled_once};
use agoge_search::Searcher;
use agoge_store::record::GameRecord;
pub use recorder::TrainingGame;

impl<B: Bitboard> TrainingGame<'_, B> {
    /// Gives `None` if it was told to stop. The record does not say where the game started.
    pub fn play(
        self,
        start: Game<B>,
        searcher: &mut Searcher<B>,
        rng: &mut Rng,
    ) -> Option<GameRecord> {
        compiled_once!(
            play::<B>
                as fn(TrainingGame<B>, Game<B>, &mut Searcher<B>, &mut Rng) -> Option<GameRecord>
        )(self, start, searcher, rng)
    }
}

fn play<B: Bitboard>(
    terms: TrainingGame<B>,
    start: Game<B>,
    searcher: &mut Searcher<B>,
    rng: &mut Rng,
) -> Option<GameRecord> {
    match start.rules().game_type().kind {
        GameKind::Open => open::play(terms, start, searcher, rng),
        GameKind::Fog => fog::play(terms, start, rng),
        GameKind::Officers => officers::play(terms, start, rng),
        GameKind::Ranks => ranks::play(terms, start, rng),
    }
}
