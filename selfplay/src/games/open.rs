//! A training game with nothing hidden: both sides share one search tree.

use agoge_engine::random::Rng;
use agoge_engine::{Bitboard, Game};
use agoge_net::NetEvaluator;
use agoge_search::Searcher;
use agoge_store::record::{GameRecord, Turn};
use rand::RngExt;

use super::recorder::{Choice, TrainingGame};

/// The most random plies after a branch. They show the net the bad moves that a search must refute.
const RANDOM_PLIES_OF_A_BRANCH: u32 = 2;

/// Plays one game from `start`. Gives `None` if it was told to stop.
pub fn play<B: Bitboard>(
    terms: TrainingGame<B>,
    start: Game<B>,
    searcher: &mut Searcher<B>,
    rng: &mut Rng,
) -> Option<GameRecord> {
    let (settings, options) = (terms.settings, terms.settings.search_options(terms.simulations));
    let mut evaluator = NetEvaluator::new(terms.net).for_searches_of(terms.simulations as usize);
    let (repeated, most_random) = match terms.branch {
        Some(moves) => (moves, settings.random_plies.min(RANDOM_PLIES_OF_A_BRANCH)),
        None => (&[][..], settings.random_plies),
    };
    let opening_plies = repeated.len() + rng.random_range(0..=most_random) as usize;
    let may_resign = rng.random_bool(settings.resigning_share.into());
    searcher.forget();
    terms.record(start, |game, turns| match turns.len() {
        _ if may_resign && is_hopeless(turns, settings.resignation) => None,
        plies if plies < repeated.len() => Some(Choice::given(repeated[plies])),
        plies if plies < opening_plies => Choice::random(game, rng),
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
