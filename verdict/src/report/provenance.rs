//! The small print under the answers.

use agoge_engine::GameType;

use crate::text::{core_time, count};
use crate::verdict::{Training, Verdict};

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
    let strongest = Training { games: games.training, core_seconds: verdict.budget.core_seconds };
    let replicates: Vec<_> =
        verdict.replicates.iter().map(|replicate| replicate.training).collect();
    let learned = learned(strongest, &replicates, game_type.learns_on_policy);
    let start = verdict.started_from.as_ref().map_or(String::new(), |origin| {
        format!(
            " It began from a net of {} that had learned from {} games, and may share its bias.",
            origin.variant,
            count(origin.games)
        )
    });
    format!(
        "{learned}{start} Measured {search}, over {} games ({} distinct){swapped}.",
        count(games.measured),
        count(games.distinct),
    )
}

/// The training behind the run's own net and its replicates.
fn learned(strongest: Training, replicates: &[Training], on_policy: bool) -> String {
    let opening = |Training { games, core_seconds }: Training| {
        format!("Learned from {} games in {}", count(games), core_time(core_seconds))
    };
    let all = Training {
        games: replicates.iter().map(|training| training.games).sum(),
        core_seconds: replicates.iter().map(|training| training.core_seconds).sum(),
    };
    match replicates.len() {
        ..=1 => format!("{}.", opening(strongest)),
        number if on_policy => format!(
            "{}, and {} other replicates from nearly as many each.",
            opening(strongest),
            number - 1
        ),
        number if all.games > strongest.games => format!(
            "{}, shared among {number} replicates. The strongest net had time for {} of them.",
            opening(all),
            count(strongest.games)
        ),
        number => format!("{}, shared among {number} replicates.", opening(strongest)),
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_replicates_games_all_count_though_the_run_had_no_time_to_pool_them() {
        let training = |games| Training { games, core_seconds: 60.0 };
        let said = |pooled| learned(training(pooled), &[training(200); 4], false);
        let (short, whole) = (said(590), said(800));
        assert!(short.starts_with("Learned from 800 games") && short.ends_with("590 of them."));
        assert!(whole.starts_with("Learned from 800 games") && whole.ends_with("4 replicates."));
    }
}
