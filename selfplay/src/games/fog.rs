//! A training game in the fog: each side searches over its own belief, a particle filter.

use agoge_engine::random::Rng;
use agoge_engine::session::{FogSession, Session};
use agoge_engine::{Bitboard, BySide, Color, Game};
use agoge_net::Evaluator;
use agoge_net::sparse::SparseEvaluator;
use agoge_search::SearchResult;
use agoge_search::fog::FogSearcher;
use agoge_store::record::{GameRecord, Target};
use rand::RngExt;

use super::recorder::{Choice, TrainingGame};

/// Plays one game from `start`. Gives `None` if it was told to stop.
pub fn play<B: Bitboard>(
    terms: TrainingGame<B>,
    start: Game<B>,
    rng: &mut Rng,
) -> Option<GameRecord> {
    let (rules, options) = (start.rules(), terms.settings.search_options(terms.simulations));
    let frozen = terms.opponent.map(|net| (Color::BOTH[rng.random_range(0..2)], net));
    let frozen_at = |side| frozen.filter(|frozen| frozen.0 == side).map(|frozen| frozen.1);
    let mut critic = SparseEvaluator::new(terms.net.sparse());
    let mut searchers = BySide::new(|side| {
        let net = frozen_at(side).unwrap_or(terms.net);
        FogSearcher::new(rules, SparseEvaluator::new(net.sparse()), options)
    });
    let random_plies = rng.random_range(0..=terms.settings.random_plies) as usize;
    terms.record(FogSession::new(start), |session, turns| {
        if turns.len() < random_plies {
            return Choice::random(session.game(), rng);
        }
        let side = session.asked().side();
        let result = searchers[side].search(session.movers_view(), rng);
        // The value head judges whole positions, so it learns from the true one.
        let evaluation = critic.evaluate(session.game().position());
        let mut choice = Choice::from(SearchResult { evaluation, ..result });
        if frozen_at(side).is_some() {
            choice.target = Some(Target::of_an_opponent(evaluation));
        }
        Some(choice)
    })
}
