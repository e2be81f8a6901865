//! A training game in the fog: each side searches over its own belief, a particle filter.

use agoge_engine::random::Rng;
use agoge_engine::session::{FogSession, Session};
use agoge_engine::{Bitboard, BySide, Game};
use agoge_net::Evaluator;
use agoge_net::sparse::SparseEvaluator;
use agoge_search::SearchResult;
use agoge_search::fog::FogSearcher;
use agoge_store::record::GameRecord;
use rand::RngExt;

use super::recorder::{Choice, TrainingGame};

/// Plays one game from `start`. Gives `None` if it was told to stop.
pub fn play<B: Bitboard>(
    terms: TrainingGame<B>,
    start: Game<B>,
    rng: &mut Rng,
) -> Option<GameRecord> {
    let (rules, options) = (start.rules(), terms.settings.search_options(terms.simulations));
    let evaluator = || SparseEvaluator::new(terms.net.sparse());
    let (mut critic, mut searchers) =
        (evaluator(), BySide::new(|_| FogSearcher::new(rules, evaluator(), options)));
    let random_plies = rng.random_range(0..=terms.settings.random_plies) as usize;
    terms.record(FogSession::new(start), |session, turns| {
        if turns.len() < random_plies {
            return Choice::random(session.game(), rng);
        }
        let result = searchers[session.asked().side()].search(session.movers_view(), rng);
        // The value head judges whole positions, so it learns from the true one.
        Some(
            SearchResult { evaluation: critic.evaluate(session.game().position()), ..result }
                .into(),
        )
    })
}
