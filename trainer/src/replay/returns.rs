//! The value that each position is trained towards: a TD(lambda) return.

use agoge_engine::Color;
use agoge_net::Evaluation;
use agoge_store::record::GameRecord;

/// Each ply's return, from its mover's side: a blend of the later searches' values and the result.
/// An unfinished game has no result, so its last search stands in for one.
pub fn lambda_returns(record: &GameRecord, lambda: f32) -> Vec<Evaluation> {
    let outcome = record.outcome();
    let result =
        Evaluation { value: outcome.payoff(Color::White).value(), draw: outcome.is_draw().into() };
    let mut for_white = (!outcome.is_unfinished()).then_some(result);
    let returns = record.plies().rev().map(|(turn, _)| {
        let sign = turn.side().pick(1.0, -1.0);
        if let Some(searched) = turn.target.as_ref().map(|target| target.evaluation()) {
            let now = Evaluation { value: sign * searched.value, ..searched };
            let later = for_white.unwrap_or(now);
            for_white = Some(Evaluation {
                value: now.value + lambda * (later.value - now.value),
                draw: now.draw + lambda * (later.draw - now.draw),
            });
        }
        let blend = for_white.unwrap_or_default();
        Evaluation { value: sign * blend.value, ..blend }
    });
    let mut returns: Vec<_> = returns.collect();
    returns.reverse();
    returns
}
