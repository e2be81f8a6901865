//! The gap in pawns, on results drawn from a logistic model in which it is known.

use agoge_engine::random::seeded;
use rand::RngExt;

use super::made_up::*;
use crate::judge::balance::gap_in_pawns;
use crate::judge::spread::Spread;
use crate::measurements::{CrossTable, HandicapCounts};

/// The worth of a pawn in log-odds.
const PAWN: f64 = 0.4;
const TRIALS: usize = 500;
/// The replicates, the deviation in log-odds of each one's skill with a side, and the true gap.
const CASES: [(usize, f64, f64); 5] =
    [(1, 0.0, 0.0), (1, 0.0, 1.5), (1, 0.0, -1.5), (6, 0.15, 0.0), (6, 0.15, 1.5)];

#[test]
fn the_interval_holds_a_known_gap_about_95_times_in_100() {
    let mut rng = seeded(1, 0);
    for (replicates, bias, gap) in CASES {
        let (mut measured, mut found) = (sound_with(replicates), Vec::new());
        for _ in 0..TRIALS {
            let mut normal = || (0..12).map(|_| rng.random::<f64>()).sum::<f64>() - 6.0;
            let skills: Vec<_> = (0..replicates).map(|_| [normal(), normal()]).collect();
            let mut play = |lead: f64, games: usize| {
                CrossTable::new(replicates, |white, black| {
                    let log_odds = PAWN * lead + bias * (skills[white][0] - skills[black][1]);
                    let (chance, games) =
                        (1.0 / (1.0 + (-log_odds).exp()), games / replicates.pow(2));
                    let wins = (0..games).filter(|_| rng.random_bool(chance)).count();
                    tally(wins as u64, 0, (games - wins) as u64)
                })
            };
            measured.balance.usual = play(gap, 3600);
            measured.handicap = Some(HandicapCounts { pawns: 2, table: play(gap - 2.0, 1800) });
            found.push(gap_in_pawns(&measured, Spread { replicates }).unwrap());
        }
        let covered = found.iter().filter(|found| found.covers(gap)).count() as f64 / TRIALS as f64;
        let mean = found.iter().map(|found| found.value).sum::<f64>() / TRIALS as f64;
        println!("{replicates} replicates, a gap of {gap}: mean {mean}, covered {covered}");
        assert!((0.92..=0.98).contains(&covered), "a gap of {gap}: {covered}");
        assert!((mean - gap).abs() < 0.08, "a gap of {gap}: {mean}");
    }
}

#[test]
fn there_is_no_gap_if_a_pawn_does_not_help_or_the_score_is_saturated() {
    let has_gap = |level, short| {
        let [level, short] = [level, short].map(|wins| tally(wins, 0, 10_000 - wins));
        let measured = sound().with_results(level).with_handicap(short);
        gap_in_pawns(&measured, Spread { replicates: REPLICATES }).is_some()
    };
    assert!(has_gap(6000, 5000) && !has_gap(6000, 5950) && !has_gap(6000, 7000));
    assert!(has_gap(9600, 9000) && !has_gap(9800, 9000));
}
