//! Ratings from game results: the Bradley-Terry model, by maximum likelihood.

use crate::estimate::{Estimate, Z};

pub const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

pub struct Pairing {
    pub first: usize,
    pub second: usize,
    pub games: f64,
    /// The first player's.
    pub points: f64,
}

/// Each player's Elo above player 0. The pairings must link everyone to that player.
///
/// Each pairing gets one extra drawn game, which keeps a clean sweep finite. Draws are taken to
/// vary as much as a win and a loss do, so the intervals err on the wide side.
pub fn fit(players: usize, pairings: &[Pairing]) -> Vec<Estimate> {
    let mut ratings = vec![0.0f64; players];
    let mut covariance = Vec::new();
    for _ in 0..100 {
        let mut slope = vec![0.0; players];
        let mut curvature = vec![vec![0.0; players]; players];
        for &Pairing { first, second, games, points } in pairings {
            let expected = 1.0 / (1.0 + (ratings[second] - ratings[first]).exp());
            let surprise = points + 0.5 - (games + 1.0) * expected;
            let information = (games + 1.0) * expected * (1.0 - expected);
            for (a, b, sign) in [(first, second, 1.0), (second, first, -1.0)] {
                slope[a] += sign * surprise;
                curvature[a][a] += information;
                curvature[a][b] -= information;
            }
        }
        covariance = invert(curvature[1..].iter().map(|row| row[1..].to_vec()).collect());
        for (rating, row) in ratings[1..].iter_mut().zip(&covariance) {
            let newton_step: f64 = row.iter().zip(&slope[1..]).map(|(a, b)| a * b).sum();
            *rating += newton_step.clamp(-1.0, 1.0);
        }
    }
    let rated = covariance.iter().enumerate().map(|(n, row)| {
        let (value, margin) = (ratings[n + 1], Z * row[n].sqrt());
        Estimate { value, low: value - margin, high: value + margin }.scaled(ELO_PER_LOGIT, 0.0)
    });
    [Estimate::exact(0.0)].into_iter().chain(rated).collect()
}

/// Gauss-Jordan elimination in place. A positive definite matrix needs no pivoting.
fn invert(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for pivot in 0..matrix.len() {
        let divisor = std::mem::replace(&mut matrix[pivot][pivot], 1.0);
        matrix[pivot].iter_mut().for_each(|entry| *entry /= divisor);
        let pivot_row = matrix[pivot].clone();
        for (_, row) in matrix.iter_mut().enumerate().filter(|&(n, _)| n != pivot) {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&pivot_row).for_each(|(entry, above)| *entry -= factor * above);
        }
    }
    matrix
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_to_one_is_191_elo_and_errors_add_along_a_chain() {
        let step = |first| Pairing { first, second: first - 1, games: 10_000.0, points: 7_500.0 };
        let ratings = fit(3, &[step(1), step(2)]);
        assert!((ratings[1].value - 190.8).abs() < 0.2 && (ratings[2].value - 381.7).abs() < 0.4);
        let margin = |n: usize| ratings[n].high - ratings[n].value;
        assert!((margin(1) - 7.86).abs() < 0.05);
        assert!((margin(2) / margin(1) - 2f64.sqrt()).abs() < 1e-6);
    }

    #[test]
    fn a_clean_sweep_stays_finite() {
        let ratings = fit(2, &[Pairing { first: 1, second: 0, games: 100.0, points: 100.0 }]);
        assert!((800.0..1000.0).contains(&ratings[1].value));
    }
}
