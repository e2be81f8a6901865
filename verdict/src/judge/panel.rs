//! Figures measured by a panel of several of a run's nets. Each net has its own style of play, so
//! their figures differ by more than sampling error, and the interval must say so.

use agoge_arena::statistics::{Estimate, Z};

/// Student's 97.5th percentile, by degrees of freedom from 1.
const T: [f64; 7] = [12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36];
/// The number of nets that count as one independent sample. Nets of one run are more alike than
/// those of different runs.
const NETS_PER_INDEPENDENT_SAMPLE: f64 = 2.0;

/// Widens `all`, the estimate from all the games, by the spread among the nets' own estimates. The
/// result's interval stays within the given range.
pub fn widen(all: Estimate, each_net: &[Estimate], (least, most): (f64, f64)) -> Estimate {
    let count = each_net.len() as f64;
    let Some(freedom) = each_net.len().checked_sub(2) else { return all };
    let mean = each_net.iter().map(|net| net.value).sum::<f64>() / count;
    let spread = each_net.iter().map(|net| (net.value - mean).powi(2)).sum::<f64>() / (count - 1.0);
    let sampling_variance =
        each_net.iter().map(|net| (net.margin() / Z).powi(2)).sum::<f64>() / count;
    let variance_between_nets =
        (spread - sampling_variance).max(0.0) * NETS_PER_INDEPENDENT_SAMPLE / count;
    let margin = T[freedom.min(T.len() - 1)] * variance_between_nets.sqrt();
    let widened = all.plus(Estimate { value: 0.0, low: -margin, high: margin });
    Estimate { low: widened.low.max(least), high: widened.high.min(most), ..all }
}

#[cfg(test)]
mod tests {
    use agoge_engine::random::seeded;
    use rand::RngExt;

    use super::*;

    #[test]
    fn intervals_cover_the_truth_about_95_times_in_100_however_the_nets_differ() {
        let mut rng = seeded(1, 0);
        for (games, taste) in [(200, 0.0), (200, 0.03), (200, 0.08), (1000, 0.03)] {
            let (mut covered, mut covered_by_luck_alone) = (0, 0);
            for _ in 0..2000 {
                let mut normal = || (0..12).map(|_| rng.random::<f64>()).sum::<f64>() - 6.0;
                // Each net keeps a part of the bias of the one before.
                let mut bias = normal();
                let nets = [(); 6].map(|()| {
                    bias = 0.35 * bias + 0.937 * normal();
                    let luck = 0.5 / f64::from(games).sqrt() * normal();
                    Estimate::share(0.5 + taste * bias + luck, games.into())
                });
                let all = Estimate::share(
                    nets.iter().map(|net| net.value / 6.0).sum(),
                    6.0 * f64::from(games),
                );
                covered += u32::from(widen(all, &nets, (0.0, 1.0)).covers(0.5));
                covered_by_luck_alone += u32::from(all.covers(0.5));
            }
            assert!((1810..1970).contains(&covered), "{games} games, {taste}: {covered}");
            assert_eq!(covered_by_luck_alone < 1700, taste > 0.0);
        }
    }
}
