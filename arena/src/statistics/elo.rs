//! Ratings from game results: the Bradley-Terry model, by maximum likelihood.

use nalgebra::{DMatrix, DVector};

use super::Estimate;

/// The Elo points in one unit of log-odds.
pub const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

/// The games between two players, who are given by their numbers.
pub struct Pairing {
    pub first: usize,
    pub second: usize,
    pub games: f64,
    /// The points that the first player scored.
    pub points: f64,
}

/// Each player's fitted strength in logits, and the covariance of those estimates.
pub struct Ratings {
    logits: DVector<f64>,
    covariance: DMatrix<f64>,
}

impl Ratings {
    /// Fits the ratings by Newton's method. The pairings must link all the players.
    ///
    /// Firth's penalty keeps a clean sweep finite: each pairing gets a part of a drawn game, as much as
    /// it has a say in its own players' difference. A wide pairing that others bridge gets next to none,
    /// and so does not shorten the scale. Draws are taken to vary as much as a win and a loss do, so the
    /// intervals err on the wide side.
    pub fn fit(players: usize, pairings: &[Pairing]) -> Self {
        let (mut logits, mut covariance) =
            (DVector::<f64>::zeros(players), DMatrix::zeros(players, players));
        let mut extra_games = vec![1.0; pairings.len()];
        for _ in 0..200 {
            let (mut gradient, mut curvature) =
                (DVector::zeros(players), DMatrix::zeros(players, players));
            // Only differences are known. This ties the scale to player 0, and changes none of them.
            (gradient[0], curvature[(0, 0)]) = (-logits[0], 1.0);
            let mut weights = Vec::new();
            for (&Pairing { first, second, games, points }, extra) in
                pairings.iter().zip(&extra_games)
            {
                let contrast = contrast(players, first, second);
                let expected = 1.0 / (1.0 + (-contrast.dot(&logits)).exp());
                let weight = (games + extra) * expected * (1.0 - expected);
                gradient.axpy(points + extra / 2.0 - (games + extra) * expected, &contrast, 1.0);
                curvature.ger(weight, &contrast, &contrast, 1.0);
                weights.push((contrast, weight));
            }
            covariance = curvature.try_inverse().expect("the pairings link all the players");
            for (extra, (contrast, weight)) in extra_games.iter_mut().zip(weights) {
                *extra = weight * contrast.dot(&(&covariance * &contrast));
            }
            let newton_step = &covariance * gradient;
            logits += &newton_step / newton_step.amax().max(1.0);
            if newton_step.amax() < 1e-10 {
                break;
            }
        }
        Self { logits, covariance }
    }

    /// How many Elo one player stands above another.
    pub fn lead(&self, player: usize, over: usize) -> Estimate {
        let contrast = contrast(self.logits.len(), player, over);
        let variance = contrast.dot(&(&self.covariance * &contrast));
        Estimate::normal(contrast.dot(&self.logits), variance).scaled(ELO_PER_LOGIT, 0.0)
    }
}

fn contrast(players: usize, first: usize, second: usize) -> DVector<f64> {
    DVector::from_fn(players, |n, _| f64::from(n == first) - f64::from(n == second))
}

#[cfg(test)]
mod tests {
    use agoge_engine::random::seeded;
    use rand::RngExt;

    use super::*;

    #[test]
    fn three_to_one_is_191_elo_and_errors_add_along_a_chain() {
        let step = |first| Pairing { first, second: first - 1, games: 10_000.0, points: 7_500.0 };
        let ratings = Ratings::fit(3, &[step(1), step(2)]);
        let [one, next, both] = [(1, 0), (2, 1), (2, 0)].map(|(a, b)| ratings.lead(a, b));
        assert!((one.value - 190.8).abs() < 0.2 && (both.value - 381.7).abs() < 0.4);
        assert!((one.margin() - 7.86).abs() < 0.05 && (next.margin() - one.margin()).abs() < 1e-6);
        assert!((both.margin() / one.margin() - 2f64.sqrt()).abs() < 1e-6);
    }

    #[test]
    fn a_long_ladders_interval_holds_the_truth_though_wide_pairings_are_sweeps() {
        let (mut rng, players, step) = (seeded(1, 0), 12, 250.0);
        for (games, least_covered) in [(4, 150), (30, 184)] {
            let mut covers = || {
                let pairs = (1..players).flat_map(|first: usize| {
                    (first.saturating_sub(2)..first).map(move |second| (first, second))
                });
                let played = pairs.map(|(first, second)| {
                    let chance =
                        1.0 / (1.0 + (-step * (first - second) as f64 / ELO_PER_LOGIT).exp());
                    let points = (0..games).filter(|_| rng.random_bool(chance)).count() as f64;
                    Pairing { first, second, games: games.into(), points }
                });
                Ratings::fit(players, &played.collect::<Vec<_>>())
                    .lead(players - 1, 0)
                    .covers(step * 11.0)
            };
            let covered = (0..200).filter(|_| covers()).count();
            assert!(covered >= least_covered, "{games} games a pairing: {covered} of 200");
        }
    }

    #[test]
    fn a_clean_sweep_stays_finite() {
        let ratings =
            Ratings::fit(2, &[Pairing { first: 1, second: 0, games: 100.0, points: 100.0 }]);
        assert!((800.0..1000.0).contains(&ratings.lead(1, 0).value));
    }
}
