//! Logistic regression on samples that come in groups, such as the positions of one game.

use super::Estimate;
use super::matrix::{self, Matrix};

/// A faint pull towards zero, which keeps the fit finite where the data say nothing.
const RIDGE: f64 = 0.1;

/// Samples that share one result, from 0 to 1.
pub struct Group {
    pub samples: Vec<Vec<f64>>,
    pub result: f64,
}

pub struct Fit {
    weights: Vec<f64>,
    bread: Matrix,
    /// The spread of the groups' gradients, which allows for samples that are not independent.
    meat: Matrix,
}

impl Fit {
    pub fn new(columns: usize, groups: &[Group]) -> Self {
        let mut fit = Self { weights: vec![0.0; columns], bread: Vec::new(), meat: Vec::new() };
        for _ in 0..25 {
            let mut slope: Vec<f64> = fit.weights.iter().map(|weight| -RIDGE * weight).collect();
            let mut curvature = matrix::zeros(columns);
            (0..columns).for_each(|n| curvature[n][n] = RIDGE);
            fit.meat = curvature.clone();
            for group in groups {
                let mut gradient = vec![0.0; columns];
                for sample in &group.samples {
                    let expected = 1.0 / (1.0 + (-matrix::dot(sample, &fit.weights)).exp());
                    gradient
                        .iter_mut()
                        .zip(sample)
                        .for_each(|(sum, x)| *sum += (group.result - expected) * x);
                    matrix::add_square(&mut curvature, sample, expected * (1.0 - expected));
                }
                matrix::add_square(&mut fit.meat, &gradient, 1.0);
                slope.iter_mut().zip(gradient).for_each(|(sum, part)| *sum += part);
            }
            fit.bread = matrix::invert(curvature);
            let steps = matrix::times(&fit.bread, &slope);
            let longest = steps.iter().fold(0.0, |longest, step| step.abs().max(longest));
            fit.weights
                .iter_mut()
                .zip(steps)
                .for_each(|(weight, step)| *weight += step / (longest / 2.0).max(1.0));
            if longest < 1e-3 {
                break;
            }
        }
        fit
    }

    /// By the delta method, for a figure whose slope in each of some weights is given.
    fn estimate(&self, value: f64, slopes: &[(usize, f64)]) -> Estimate {
        let mut gradient = vec![0.0; self.weights.len()];
        slopes.iter().for_each(|&(column, slope)| gradient[column] += slope);
        let leverage = matrix::times(&self.bread, &gradient);
        Estimate::normal(value, matrix::dot(&leverage, &matrix::times(&self.meat, &leverage)))
    }

    pub fn weight(&self, column: usize) -> Estimate {
        self.estimate(self.weights[column], &[(column, 1.0)])
    }

    /// A weight in units of the size of another, which must be well clear of zero.
    pub fn ratio(&self, column: usize, unit: usize) -> Estimate {
        let (size, ratio) =
            (self.weights[unit].abs(), self.weights[column] / self.weights[unit].abs());
        self.estimate(ratio, &[(column, 1.0 / size), (unit, -ratio / self.weights[unit])])
    }
}

#[cfg(test)]
mod tests {
    use agoge_selfplay::seeded;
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
                Group { result: rng.random_bool(chance).into(), samples: vec![sample; 5] }
            });
            let fit = Fit::new(2, &groups);
            assert!(fit.ratio(0, 0).value == 1.0 && fit.ratio(0, 0).margin() < 1e-9);
            fit.ratio(1, 0).covers(3.0)
        };
        let covered = (0..600).filter(covers).count();
        assert!((555..588).contains(&covered), "{covered}");
    }
}
