//! A training game with nothing hidden: both sides share one search tree.

use agoge_engine::random::Rng;
use agoge_engine::{Bitboard, Game};
use agoge_net::NetEvaluator;
use agoge_search::Searcher;
use agoge_store::record::{GameRecord, Turn};
use rand::RngExt;

use super::recorder::{Choice, TrainingGame};

/// Plays one game from `start`. Gives `None` if it was told to stop.
pub fn play<B: Bitboard>(
    terms: TrainingGame<B>,
    start: Game<B>,
    searcher: &mut Searcher<B>,
    rng: &mut Rng,
) -> Option<GameRecord> {
    let (settings, options) = (terms.settings, terms.settings.search_options(terms.simulations));
    let mut evaluator = NetEvaluator::new(terms.net).for_searches_of(terms.simulations as usize);
    let random_plies = rng.random_range(0..=settings.random_plies) as usize;
    let may_resign = rng.random_bool(settings.resigning_share.into());
    searcher.forget();
    terms.record(start, |game, turns| match turns.len() {
        _ if may_resign && is_hopeless(turns, settings.resignation) => None,
        plies if plies < random_plies => Choice::random(game, rng),
        _ => Some(searcher.search(&mut evaluator, game, &options, Some(rng)).into()),
    })
}

/// Whether each side's last two searches have found the side to move to be as good as lost.
fn is_hopeless(turns: &[Turn], threshold: f32) -> bool {
    let agrees = |(turn, sign): (&Turn, f32)| {
        turn.target.as_ref().is_some_and(|target| sign * target.evaluation().value > threshold)
    };
    turns.last_chunk::<4>().is_some_and(|last| last.iter().zip([-1.0, 1.0, -1.0, 1.0]).all(agrees))
}
