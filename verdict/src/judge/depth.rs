//! Depth: one Elo scale, fitted to the ladder's matches.

use agoge_arena::statistics::{ELO_PER_LOGIT, Pairing, Ratings};

use crate::measurements::{LadderCounts, PairingCount, Player};
use crate::verdict::{Depth, Rung, Yardstick};

/// Other games' depths, each from `rate` at some budget. `docs/measurements.md` has the commands.
const YARDSTICKS: &str = include_str!("../../yardsticks.json");

/// One yardstick for each game that has any: the one whose training time is nearest to this.
fn yardsticks(core_seconds: f64) -> Vec<Yardstick> {
    let mut all: Vec<Yardstick> = serde_json::from_str(YARDSTICKS).expect("a test reads them");
    let distance =
        |yardstick: &Yardstick| (yardstick.core_seconds / core_seconds.max(1.0)).ln().abs();
    all.sort_by(|a, b| a.variant.cmp(&b.variant).then(distance(a).total_cmp(&distance(b))));
    all.dedup_by(|later, first| later.variant == first.variant);
    all
}

/// A pairing's result for the Elo fit. Both colours weigh the same, and repeated games count once.
fn pairing(&PairingCount { first, second, ref by_side }: &PairingCount) -> Pairing {
    let games = by_side.iter().map(|count| count.distinct).sum::<u64>() as f64;
    let scores: f64 = by_side.iter().map(|count| count.score().value).sum();
    Pairing { first, second, games, points: games * scores / by_side.len().max(1) as f64 }
}

pub fn judge(LadderCounts { players, newest, pairings }: &LadderCounts) -> Depth {
    let ratings = Ratings::fit(players.len(), &pairings.iter().map(pairing).collect::<Vec<_>>());
    let rung = |(nth, &Player { training, simulations }): (usize, &Player)| Rung {
        training_games: training.games,
        core_seconds: training.core_seconds,
        simulations,
        elo: ratings.lead(nth, 0),
    };
    let (rungs, top, newest): (Vec<Rung>, _, _) =
        (players.iter().enumerate().map(rung).collect(), players.len() - 1, *newest);
    let per_doubling = |player: usize, over: usize, ratio: f64| {
        (ratio > 1.2).then(|| ratings.lead(player, over).scaled(1.0 / ratio.log2(), 0.0))
    };
    let halfway =
        (2..newest).rfind(|&nth| 2 * rungs[nth].training_games <= rungs[newest].training_games);
    let elo_per_doubling_of_training = halfway.and_then(|half| {
        per_doubling(newest, half, rungs[newest].core_seconds / rungs[half].core_seconds.max(1e-3))
    });
    let deepening = f64::from(rungs[top].simulations) / f64::from(rungs[newest].simulations);
    let games = pairings
        .iter()
        .map(|pairing| pairing.by_side.iter().map(|count| count.tally.games()).sum::<u64>());
    Depth {
        elo_range: rungs[top].elo,
        classes: rungs[top].elo.scaled(1.0 / (ELO_PER_LOGIT * 3f64.ln()), 0.0),
        elo_per_doubling_of_search: per_doubling(top, newest, deepening),
        elo_per_doubling_of_training,
        still_rising: elo_per_doubling_of_training.is_some_and(|gain| gain.low > 0.0),
        games: games.clone().sum(),
        complete: games.into_iter().all(|games| games >= LadderCounts::FEWEST_GAMES),
        training: rungs[1..=newest].to_vec(),
        search: rungs[newest..].to_vec(),
        for_scale: yardsticks(rungs[newest].core_seconds),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_yardstick_is_the_one_of_the_nearest_budget() {
        let [short, long] = [1.0, 1e9].map(super::yardsticks);
        assert_eq!(
            short.iter().map(|yardstick| &yardstick.variant).collect::<Vec<_>>(),
            ["chess", "hexapawn"]
        );
        assert!(
            short[0].core_seconds < long[0].core_seconds
                && short[0].elo_range.low > long[1].elo_range.high
        );
    }
}
