//! Estimates with 95% intervals.

use serde::{Deserialize, Serialize};

use super::Tally;

/// The 97.5th percentile of the normal distribution.
pub const Z: f64 = 1.959_964;

/// An estimated value, with the ends of its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    pub fn exact(value: f64) -> Self {
        Self { value, low: value, high: value }
    }

    /// The interval of a normally distributed estimate with this variance.
    pub fn normal(value: f64, variance: f64) -> Self {
        let margin = Z * variance.max(0.0).sqrt();
        Self { value, low: value - margin, high: value + margin }
    }

    /// The mean of some counts, whose effective sample size is `independent`.
    pub fn mean(counts: impl ExactSizeIterator<Item = f64> + Clone, independent: f64) -> Self {
        let number = counts.len().max(1) as f64;
        let mean = counts.clone().sum::<f64>() / number;
        let variance = counts.map(|count| (count - mean).powi(2)).sum::<f64>() / number;
        let estimate = Self::normal(mean, variance / independent);
        Self { low: estimate.low.max(0.0), ..estimate }
    }

    /// Wilson's interval for a share seen in `independent` trials.
    pub fn share(value: f64, independent: f64) -> Self {
        let n = independent + Z * Z;
        let centre = (value * independent + Z * Z / 2.0) / n;
        let margin = Z * (value * (1.0 - value) * independent + Z * Z / 4.0).sqrt() / n;
        Self::around(value, centre, margin)
    }

    /// The mean score, whose effective sample size is `independent` games. As in Agresti and
    /// Coull's interval, about two wins and two losses are added, so that a run of equal results
    /// does not look like certainty.
    pub fn score(tally: &Tally, independent: f64) -> Self {
        let games = tally.games().max(1) as f64;
        let value = tally.points() / games;
        let square = (tally.wins as f64 + (tally.draws + tally.unfinished) as f64 / 4.0) / games;
        let n = independent + Z * Z;
        let [centre, square] = [value, square].map(|mean| (mean * independent + Z * Z / 2.0) / n);
        Self::around(value, centre, Z * ((square - centre * centre) / n).sqrt())
    }

    fn around(value: f64, centre: f64, margin: f64) -> Self {
        let (low, high) =
            ((centre - margin).clamp(0.0, value), (centre + margin).clamp(value, 1.0));
        Self { value, low, high }
    }

    /// `factor * self + offset`.
    pub fn scaled(self, factor: f64, offset: f64) -> Self {
        let [value, a, b] = [self.value, self.low, self.high].map(|x| factor * x + offset);
        Self { value, low: a.min(b), high: a.max(b) }
    }

    /// The sum of two independent estimates, by Newcombe's method.
    pub fn plus(self, other: Self) -> Self {
        let value = self.value + other.value;
        let below = (self.value - self.low).hypot(other.value - other.low);
        let above = (self.high - self.value).hypot(other.high - other.value);
        Self { value, low: value - below, high: value + above }
    }

    pub fn minus(self, other: Self) -> Self {
        self.plus(other.scaled(-1.0, 0.0))
    }

    /// Half of the interval's width.
    pub fn margin(self) -> f64 {
        (self.high - self.low) / 2.0
    }

    pub fn covers(self, truth: f64) -> bool {
        (self.low..=self.high).contains(&truth)
    }
}

#[cfg(test)]
mod tests {
    use agoge_engine::random::{Rng, seeded};
    use rand::RngExt;

    use super::*;

    fn simulate(rng: &mut Rng, games: u32, win: f64, draw: f64) -> Tally {
        let mut tally = Tally::default();
        for _ in 0..games {
            match rng.random::<f64>() {
                roll if roll < win => tally.wins += 1,
                roll if roll < win + draw => tally.draws += 1,
                _ => tally.losses += 1,
            }
        }
        tally
    }

    #[test]
    fn intervals_cover_the_truth_about_95_times_in_100() {
        let mut rng = seeded(1, 0);
        for (games, win, draw) in
            [(60, 0.4, 0.25), (400, 0.4, 0.25), (400, 0.08, 0.88), (200, 0.93, 0.04)]
        {
            let (n, truth) = (f64::from(games), win + draw / 2.0);
            let mut covered = [0; 3];
            for _ in 0..4000 {
                let (tally, other) =
                    (simulate(&mut rng, games, win, draw), simulate(&mut rng, games, 0.3, 0.3));
                let score = Estimate::score(&tally, n);
                let difference = score.minus(Estimate::score(&other, n));
                covered[0] += u32::from(score.covers(truth));
                covered[1] += u32::from(Estimate::share(tally.draws as f64 / n, n).covers(draw));
                covered[2] += u32::from(difference.covers(truth - 0.45));
            }
            assert!(
                covered.iter().all(|hits| (3730..3900).contains(hits)),
                "{games} games: {covered:?}"
            );
        }
    }

    #[test]
    fn one_game_played_over_and_over_proves_little() {
        let estimate = Estimate::score(&Tally { wins: 1000, ..Tally::default() }, 1.0);
        assert_eq!((estimate.value, estimate.high), (1.0, 1.0));
        assert!(estimate.low < 0.3);
    }
}
