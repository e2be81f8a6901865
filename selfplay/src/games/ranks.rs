//! A training game with hidden ranks. Each side draws its turns from the policy. A critic, which sees the true
//! position, records its value of each; nothing that it works out reaches a side.

use agoge_engine::random::{Rng, draw};
use agoge_engine::session::{Action, RanksSession, Session};
use agoge_engine::{Bitboard, Color, Game};
use agoge_net::softmax;
use agoge_net::sparse::RanksEvaluator;
use agoge_store::record::{GameRecord, Target};
use rand::RngExt;

use super::recorder::{Choice, TrainingGame};

/// Plays one game from `start`. Gives `None` if it was told to stop.
pub fn play<B: Bitboard>(
    terms: TrainingGame<B>,
    start: Game<B>,
    rng: &mut Rng,
) -> Option<GameRecord> {
    let mut learner = RanksEvaluator::new(terms.net.sparse());
    let mut frozen = terms
        .opponent
        .map(|net| (Color::BOTH[rng.random_range(0..2)], RanksEvaluator::new(net.sparse())));
    terms.record(RanksSession::new(start), |session, _| {
        let value = learner.value(session.game().position(), session.dossier());
        let (net, learns) = match &mut frozen {
            Some((side, net)) if *side == session.asked().side() => (net, false),
            _ => (&mut learner, true),
        };
        let (moves, mut chances) = net.policy(session.view().ranks());
        softmax(&mut chances);
        let drawn = draw(&chances, rng);
        let action = Action::Move(moves[drawn]);
        let lesson = (learns && moves.len() > 1).then_some((action, chances[drawn]));
        Some(Choice { action, target: Some(Target::of_a_draw(value, lesson)), simulations: 1 })
    })
}
