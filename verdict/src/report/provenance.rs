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
    let shared = match verdict.replicates.len() {
        ..=1 => String::new(),
        replicates if game_type.learns_on_policy => {
            format!(", and {} other replicates from nearly as many each", replicates - 1)
        }
        replicates => format!(", shared among {replicates} replicates"),
    };
    let start = verdict.started_from.as_ref().map_or(String::new(), |origin| {
        format!(
            " It began from a net of {} that had learned from {} games, and may share its bias.",
            origin.variant,
            count(origin.games)
        )
    });
    format!(
        "Learned from {} games in {}{shared}.{start} Measured {search}, over {} games ({} distinct){swapped}.",
        count(games.training),
        core_time(verdict.budget.core_seconds),
        count(games.measured),
        count(games.distinct),
    )
}

/// What the intervals cover, and what they do not.
pub fn caveat(verdict: &Verdict) -> String {
    let covered = match verdict.covers_the_seed() {
        true => {
            "The intervals (95%) cover the luck of the games and the spread among the replicates. Those of scripts and single openings cover only the luck."
        }
        false => {
            "The intervals (95%) leave out the seed: this run trained one player, and another may find other figures. `agoge rate` on a new run trains several."
        }
    };
    let limit = match verdict.fog {
        true => {
            "The figures are these players' among themselves: where something is hidden, an opponent who knew their habits could get others."
        }
        false => "A much stronger player may find another game.",
    };
    format!("{covered} {limit} A point is one percent of score.")
}
