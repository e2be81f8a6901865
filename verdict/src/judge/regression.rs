//! Logistic regression on samples that come in groups, such as the positions of one game.

use agoge_arena::statistics::Estimate;
use nalgebra::{DMatrix, DVector, DVectorView};

use super::spread::widen;
use crate::measurements::SampledGame;

/// A faint pull towards zero, which keeps the fit finite where the data say nothing.
const RIDGE: f64 = 0.1;

/// A fitted regression: its weights, and the two parts of their sandwich covariance (Liang and
/// Zeger 1986).
pub struct Fit {
    weights: DVector<f64>,
    /// The inverse of the likelihood's curvature.
    bread: DMatrix<f64>,
    /// The spread of the groups' gradients, which allows for samples that are not independent.
    meat: DMatrix<f64>,
    /// The sum of the gradients of each replicate's groups.
    by_replicate: Vec<DVector<f64>>,
}

impl Fit {
    pub fn new(columns: usize, groups: &[SampledGame], replicates: usize) -> Self {
        let ridge = DMatrix::from_diagonal_element(columns, columns, RIDGE);
        let mut fit = Self {
            weights: DVector::zeros(columns),
            bread: ridge.clone(),
            meat: ridge.clone(),
            by_replicate: Vec::new(),
        };
        for _ in 0..25 {
            let (mut slope, mut curvature) = (-RIDGE * &fit.weights, ridge.clone());
            fit.meat.copy_from(&ridge);
            fit.by_replicate = vec![DVector::zeros(columns); replicates];
            for group in groups {
                let mut gradient = DVector::zeros(columns);
                for sample in &group.samples {
                    let sample = DVectorView::from_slice(sample, columns);
                    let expected = 1.0 / (1.0 + (-sample.dot(&fit.weights)).exp());
                    gradient.axpy(group.result - expected, &sample, 1.0);
                    curvature.ger(expected * (1.0 - expected), &sample, &sample, 1.0);
                }
                fit.meat.ger(1.0, &gradient, &gradient, 1.0);
                fit.by_replicate[group.replicate] += &gradient;
                slope += gradient;
            }
            fit.bread = curvature.try_inverse().expect("the ridge keeps it positive definite");
            let newton_step = &fit.bread * slope;
            let longest = newton_step.amax();
            fit.weights += newton_step / (longest / 2.0).max(1.0);
            if longest < 1e-3 {
                break;
            }
        }
        fit
    }

    /// An interval by the delta method, for a function of the weights with this `value`. `slopes`
    /// are its non-zero partial derivatives, by column.
    fn estimate(&self, value: f64, slopes: &[(usize, f64)]) -> Estimate {
        let mut gradient = DVector::zeros(self.weights.len());
        slopes.iter().for_each(|&(column, slope)| gradient[column] += slope);
        let leverage = &self.bread * gradient;
        let by_luck = Estimate::normal(value, leverage.dot(&(&self.meat * &leverage)));
        let count @ 2.. = self.by_replicate.len() else { return by_luck };
        // The jackknife over replicates, with each refit taken to be one Newton step.
        let pulls: f64 =
            self.by_replicate.iter().map(|gradient| leverage.dot(gradient).powi(2)).sum();
        widen(by_luck, pulls * count as f64 / (count - 1) as f64, count)
    }

    pub fn weight(&self, column: usize) -> Estimate {
        self.estimate(self.weights[column], &[(column, 1.0)])
    }

    /// A sum of weights, each given by its column and its factor, in units of the size of another
    /// weight. That one must be well clear of zero.
    pub fn ratio(&self, terms: &[(usize, f64)], unit: usize) -> Estimate {
        let size = self.weights[unit].abs();
        let ratio =
            terms.iter().map(|&(column, factor)| factor * self.weights[column]).sum::<f64>() / size;
        let slopes = terms.iter().map(|&(column, factor)| (column, factor / size));
        self.estimate(
            ratio,
            &slopes.chain([(unit, -ratio / self.weights[unit])]).collect::<Vec<_>>(),
        )
    }
}

#[cfg(test)]
mod tests {
    use agoge_engine::random::seeded;
    use rand::RngExt;

    use super::*;

    #[test]
    fn ratios_cover_the_truth_though_each_result_is_seen_five_times() {
        let mut rng = seeded(1, 0);
        let covers = |_: &u32| {
            let groups = [(); 600].map(|()| {
                let sample =
                    vec![f64::from(rng.random_range(-3..=3)), f64::from(rng.random_range(-1..=1))];
                let chance = 1.0 / (1.0 + (-0.4 * sample[0] - 1.2 * sample[1]).exp());
                SampledGame {
                    result: rng.random_bool(chance).into(),
                    samples: vec![sample; 5],
                    replicate: 0,
                }
            });
            let fit = Fit::new(2, &groups, 1);
            assert!(
                fit.ratio(&[(0, 1.0)], 0).value == 1.0 && fit.ratio(&[(0, 1.0)], 0).margin() < 1e-9
            );
            fit.ratio(&[(1, 1.0)], 0).covers(3.0)
        };
        let covered = (0..600).filter(covers).count();
        assert!((555..588).contains(&covered), "{covered}");
    }
}
