//! Depth: one Elo scale, fitted to the ladder's matches.

use std::ops::RangeInclusive;

use agoge_arena::statistics::{ELO_PER_LOGIT, Estimate, Pairing, Ratings, Tally};

use super::spread::{Spread, UNBOUNDED};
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

/// The ratings from all games but one replicate's.
fn fit(ladder: &LadderCounts, left_out: Option<usize>) -> Ratings {
    let pairing = |&PairingCount { first, second, ref by_replicate }: &PairingCount| {
        let kept =
            by_replicate.iter().enumerate().filter(|&(replicate, _)| Some(replicate) != left_out);
        let tally: Tally = kept.map(|(_, &tally)| tally).sum();
        // A pairing with no games counts as one draw, which keeps the rungs linked.
        let missing = f64::from(tally.games() == 0);
        Pairing {
            first,
            second,
            games: tally.games() as f64 + missing,
            points: tally.points() + missing / 2.0,
        }
    };
    Ratings::fit(ladder.players.len(), &ladder.pairings.iter().map(pairing).collect::<Vec<_>>())
}

/// Raises each rung's low end to that of any weaker rung below it. A near sweep leaves a rung's own
/// interval very wide, though the rung is no worse than those that it swept.
fn raise_low_ends(elos: &mut [Estimate]) {
    for nth in 0..elos.len() {
        let weaker = elos[..nth].iter().filter(|lower| lower.value <= elos[nth].value);
        elos[nth].low = weaker.map(|lower| lower.low).fold(elos[nth].low, f64::max);
    }
}

pub fn judge(ladder: &LadderCounts, spread: Spread) -> Depth {
    let (players, newest, top) = (&ladder.players, ladder.newest, ladder.players.len() - 1);
    let pooled = fit(ladder, None);
    let without: Vec<Ratings> =
        (0..spread.replicates).map(|replicate| fit(ladder, Some(replicate))).collect();
    let lead = |player: usize, over: usize| {
        let of = |left_out: Option<usize>| {
            Some(left_out.map_or(&pooled, |replicate| &without[replicate]).lead(player, over))
        };
        spread.of_groups(UNBOUNDED, of).expect("every fit has a lead")
    };
    let mut elos: Vec<Estimate> = (0..=top).map(|player| lead(player, 0)).collect();
    // Random play is the origin of the scale, and says nothing of where a rung lies.
    raise_low_ends(&mut elos[1..]);
    let rungs = |places: RangeInclusive<usize>| {
        let rung = |nth: usize| {
            let Player { games, core_seconds, simulations, .. } = players[nth];
            Rung { training_games: games, core_seconds, simulations, elo: elos[nth] }
        };
        places.filter(|&nth| !players[nth].is_diluted).map(rung).collect()
    };
    let per_doubling = |player: usize, over: usize, ratio: f64| {
        (ratio > 1.2).then(|| lead(player, over).scaled(1.0 / ratio.log2(), 0.0))
    };
    let elo_per_doubling_of_training =
        Some(newest - 1).filter(|&younger| !players[younger].is_diluted).and_then(|younger| {
            per_doubling(
                newest,
                younger,
                players[newest].core_seconds / players[younger].core_seconds.max(1e-3),
            )
        });
    let deepening = f64::from(players[top].simulations) / f64::from(players[newest].simulations);
    let games = ladder
        .pairings
        .iter()
        .map(|pairing| pairing.by_replicate.iter().map(Tally::games).sum::<u64>());
    Depth {
        elo_range: elos[top],
        classes: elos[top].scaled(1.0 / (ELO_PER_LOGIT * 3f64.ln()), 0.0),
        elo_per_doubling_of_search: per_doubling(top, newest, deepening),
        elo_per_doubling_of_training,
        still_rising: elo_per_doubling_of_training.is_some_and(|gain| gain.low > 0.0),
        games: games.clone().sum(),
        complete: games.into_iter().all(|games| games >= LadderCounts::FEWEST_GAMES),
        training: rungs(1..=newest),
        search: rungs(newest..=top),
        for_scale: yardsticks(players[newest].core_seconds * spread.replicates as f64),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_sweep_at_the_top_does_not_undo_the_rungs_below_it() {
        let player = |nth: u32| Player {
            games: 1000 * u64::from(nth),
            core_seconds: f64::from(nth),
            simulations: 25,
            is_diluted: false,
        };
        let pairing = |first: usize, results: [(u64, u64); 4]| PairingCount {
            first,
            second: first - 1,
            by_replicate: results
                .map(|(wins, losses)| Tally { wins, losses, ..Tally::default() })
                .to_vec(),
        };
        let ladder = LadderCounts {
            players: (0..3).map(player).collect(),
            newest: 2,
            pairings: vec![
                pairing(1, [(360, 40); 4]),
                pairing(2, [(400, 0), (400, 0), (400, 0), (300, 100)]),
            ],
        };
        let depth = judge(&ladder, Spread { replicates: 4 });
        let [lower, top] = [0, 1].map(|nth| depth.training[nth].elo);
        assert!(top.high - top.value > top.value, "the top's own interval reaches below zero");
        assert!(lower.low > 300.0 && top.low == lower.low && depth.classes.low > 1.5);
        assert_eq!(depth.elo_range.low, top.low);
    }

    #[test]
    fn each_yardstick_is_the_one_of_the_nearest_budget() {
        let [short, long] = [1.0, 1e9].map(yardsticks);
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
