//! Intervals that allow for how much players differ, and not only for the luck of their games.

use std::ops::RangeInclusive;

use agoge_arena::statistics::{Estimate, Tally, Z};
use statrs::distribution::{ContinuousCDF, StudentsT};

use super::panel;
use crate::measurements::CrossTable;

pub const SHARES: RangeInclusive<f64> = 0.0..=1.0;
pub const UNBOUNDED: RangeInclusive<f64> = f64::MIN..=f64::MAX;

/// A side's score. Every game is a fresh draw from how its players play, so repeats count in full.
pub fn score(tally: Tally) -> Estimate {
    Estimate::score(&tally, tally.games() as f64)
}

/// The share of a tally's games that `some` of them are.
pub fn share(tally: Tally, some: u64) -> Estimate {
    Estimate::share(some as f64 / tally.games() as f64, tally.games() as f64)
}

/// The 97.5th percentile of Student's t for the mean of this many replicates, which is at least 2.
fn student(replicates: usize) -> f64 {
    let distribution = StudentsT::new(0.0, 1.0, replicates as f64 - 1.0);
    distribution.expect("there are two or more").inverse_cdf(0.975)
}

/// Widens an estimate whose interval is luck's alone. `variance` is its whole variance as the spread
/// among some `replicates` shows it, which is taken to be no less than luck's.
pub fn widen(by_luck: Estimate, variance: f64, replicates: usize) -> Estimate {
    let beyond_luck = Estimate::normal(0.0, variance - (by_luck.margin() / Z).powi(2));
    let (Estimate { value, low, high }, stretch) =
        (by_luck.plus(beyond_luck), student(replicates) / Z);
    Estimate { value, low: value - stretch * (value - low), high: value + stretch * (high - value) }
}

/// The jackknife's variance, from a figure's values with each replicate left out in turn.
fn jackknife(values: &[f64]) -> f64 {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() * (count - 1.0) / count
}

fn within(estimate: Estimate, range: RangeInclusive<f64>) -> Estimate {
    Estimate {
        low: estimate.low.max(*range.start()),
        high: estimate.high.min(*range.end()),
        ..estimate
    }
}

/// Where the nets of the experiments came from, which decides what an interval can cover.
#[derive(Clone, Copy)]
pub struct Spread {
    /// The number of independent runs. With one, the nets of a table are that run's last few.
    pub replicates: usize,
}

impl Spread {
    /// A figure of games that each belong to one replicate. `figure` is told which one to leave out.
    pub fn of_groups(
        self,
        range: RangeInclusive<f64>,
        figure: impl Fn(Option<usize>) -> Option<Estimate>,
    ) -> Option<Estimate> {
        let pooled = figure(None)?;
        if self.replicates < 2 {
            return Some(pooled);
        }
        let without = |replicate| figure(Some(replicate)).map_or(pooled.value, |rest| rest.value);
        let values: Vec<f64> = (0..self.replicates).map(without).collect();
        Some(within(widen(pooled, jackknife(&values), self.replicates), range))
    }

    /// A figure of some tables, none of which is empty. `figure` gets a tally from each.
    pub fn of_tables<const N: usize>(
        self,
        tables: [&CrossTable; N],
        range: RangeInclusive<f64>,
        figure: impl Fn([Tally; N]) -> Estimate,
    ) -> Estimate {
        let (pooled, nets) = (figure(tables.map(CrossTable::all)), tables[0].nets());
        let among = |is_wanted: &dyn Fn(usize, usize) -> bool| {
            let tallies = tables.map(|table| table.among(is_wanted));
            tallies.iter().all(|tally| tally.games() > 0).then(|| figure(tallies))
        };
        if nets < 2 || tables.iter().any(|table| table.nets() != nets) {
            return pooled;
        } else if self.replicates < 2 {
            let each_net: Vec<Estimate> =
                (0..nets).filter_map(|net| among(&|white, _| white == net)).collect();
            return panel::widen(pooled, &each_net, range.into_inner());
        }
        let without = |net| {
            among(&|white, black| white != net && black != net)
                .map_or(pooled.value, |rest| rest.value)
        };
        let variance = jackknife(&(0..nets).map(without).collect::<Vec<_>>());
        // A game between two replicates is left out twice, so the jackknife counts its luck too often.
        // Only half of the surplus is taken off: what remains is noisier than Student's t allows for, and
        // with all of it off the intervals held a simulated truth only 93.5% of the time.
        let games_left_out = 1.0
            + tables[0].among(|white, black| white != black).games() as f64
                / tables[0].all().games() as f64;
        let times_counted =
            (nets as f64 - 1.0) * games_left_out / (nets as f64 - games_left_out).max(0.25);
        let surplus = (times_counted - 1.0) * (pooled.margin() / Z).powi(2);
        within(widen(pooled, variance - surplus / 2.0, nets), range)
    }

    pub fn score(self, table: &CrossTable) -> Estimate {
        self.of_tables([table], SHARES, |[tally]| score(tally))
    }

    /// The share of a table's games that `some` counts.
    pub fn share(self, table: &CrossTable, some: fn(Tally) -> u64) -> Estimate {
        self.of_tables([table], SHARES, |[tally]| share(tally, some(tally)))
    }
}

#[cfg(test)]
mod tests {
    use agoge_engine::random::seeded;
    use rand::RngExt;

    use super::*;

    /// Each replicate has its own skill with White and with Black, around a true score of 60%.
    #[test]
    fn intervals_hold_the_truth_about_95_times_in_100_however_replicates_differ() {
        let mut rng = seeded(1, 0);
        for (replicates, games, bias) in
            [(4, 600, 0.04), (6, 2400, 0.0), (6, 2400, 0.015), (6, 2400, 0.04), (12, 4000, 0.02)]
        {
            let (mut covered, mut covered_by_luck_alone) = (0, 0);
            for _ in 0..1000 {
                let mut normal = || (0..12).map(|_| rng.random::<f64>()).sum::<f64>() - 6.0;
                let skills: Vec<[f64; 2]> =
                    (0..replicates).map(|_| [bias * normal(), bias * normal()]).collect();
                let table = CrossTable::new(replicates, |white, black| {
                    let cell = if white == black {
                        games / 4 / replicates
                    } else {
                        games * 3 / 4 / replicates / (replicates - 1)
                    };
                    let wins = (0..cell)
                        .filter(|_| rng.random_bool(0.6 + skills[white][0] - skills[black][1]))
                        .count() as u64;
                    Tally { wins, losses: cell as u64 - wins, ..Tally::default() }
                });
                covered += u32::from(Spread { replicates }.score(&table).covers(0.6));
                covered_by_luck_alone += u32::from(score(table.all()).covers(0.6));
            }
            let most = if bias == 0.0 { 998 } else { 990 };
            assert!((925..=most).contains(&covered), "{replicates} replicates, {bias}: {covered}");
            assert_eq!(covered_by_luck_alone < 900, bias > 0.0, "{covered_by_luck_alone}");
        }
    }

    #[test]
    fn no_draw_in_200_games_is_a_low_draw_rate_though_all_were_one_game() {
        let table = CrossTable::new(1, |_, _| Tally { wins: 200, ..Tally::default() });
        assert!(Spread { replicates: 1 }.share(&table, |tally| tally.draws).high < 0.02);
    }
}
