//! The small print under the answers.

use agoge_engine::GameType;

use crate::text::{core_time, count};
use crate::verdict::Verdict;

/// What was trained and what was measured.
pub fn provenance(verdict: &Verdict, game_type: GameType) -> String {
    let games = &verdict.games;
    let swapped = match games.swapped {
        0 => String::new(),
        swapped => format!(", and {} with the other side starting", count(swapped)),
    };
    let search = match game_type.searches() {
        true => format!("at {} simulations a move", count(verdict.budget.simulations.into())),
        false => "with no search".to_owned(),
    };
    format!(
        "Learned from {} games in {}. Measured {search}, over {} games ({} distinct){swapped}.",
        count(games.training),
        core_time(verdict.budget.core_seconds),
        count(games.measured),
        count(games.distinct),
    )
}

/// What the intervals cover, and what they do not.
pub fn caveat(verdict: &Verdict) -> String {
    let covered = match verdict.budget.nets {
        _ if 2 * verdict.games.distinct < verdict.games.measured => {
            "Most games were repeats, so the intervals (95%) count only the distinct ones."
                .to_owned()
        }
        ..=1 => "The intervals (95%) cover only the luck of the games.".to_owned(),
        nets => format!(
            "The intervals (95%) cover the luck of the games; those of scores and draws also cover the spread among the run's last {nets} nets."
        ),
    };
    let limit = match verdict.fog {
        true => {
            "The figures are this player's against itself: in the fog, an opponent who knew its habits could get others."
        }
        false => "A much stronger player may find another game.",
    };
    format!("{covered} {limit} A point is one percent of score.")
}
