//! Scores: centipawns for the side to move, and above them the distances to proved ends.

use agoge_engine::Payoff;
use agoge_net::CENTIPAWN_SCALE;

pub type Score = i32;

/// The deepest ply that the search reaches.
pub const MAX_PLY: usize = 120;
/// A win at the root. One that takes more plies scores that many less.
const WIN: Score = 30_000;
pub const INFINITY: Score = WIN + 1;
/// Scores at least this far from zero are proved.
const PROVED: Score = WIN - 1000;
/// The score of a result that is all but certain. No evaluation goes past it.
const LIKELY_WIN: Score = 5000;

pub fn is_proved(score: Score) -> bool {
    score.abs() >= PROVED
}

pub fn is_lost(score: Score) -> bool {
    score <= -PROVED
}

/// The score of a game that ends `ply` plies from the root.
pub fn of_ending(payoff: Payoff, ply: usize) -> Score {
    payoff as Score * (WIN - ply as Score)
}

/// The score of a result that the players could still avoid.
pub fn of_likely(payoff: Payoff) -> Score {
    payoff as Score * LIKELY_WIN
}

/// A value from -1 to 1, as log-odds, so that a margin means as much in a won game as in a level one.
#[inline(always)]
pub fn of_value(value: f32) -> Score {
    let odds = (1.0 + value).max(1e-7) / (1.0 - value).max(1e-7);
    (CENTIPAWN_SCALE / 2.0 * std::f32::consts::LN_2 * log2(odds)) as Score
}

pub fn value(score: Score) -> f32 {
    (score as f32 / CENTIPAWN_SCALE).tanh()
}

/// The result that a score proves, and the plies that it takes.
pub fn proof(score: Score) -> Option<(Payoff, u16)> {
    let payoff = if score > 0 { Payoff::Win } else { Payoff::Loss };
    is_proved(score).then(|| (payoff, (WIN - score.abs()) as u16))
}

/// A proved score with its distance counted from `plies` further on. Others are unchanged.
pub fn shifted(score: Score, plies: Score) -> Score {
    if is_proved(score) { score + score.signum() * plies } else { score }
}

/// A score that has failed high, drawn back towards beta: the shallower its search, the more it flatters.
#[inline(always)]
pub fn tempered(score: Score, beta: Score, depth: i32) -> Score {
    if is_proved(score) || is_proved(beta) { score } else { (score * depth + beta) / (depth + 1) }
}

/// A logarithm that is good to 0.01, quick, and the same on every platform.
#[inline(always)]
pub fn log2(number: f32) -> f32 {
    let bits = number.to_bits();
    let fraction = f32::from_bits(bits & 0x007f_ffff | 0x3f80_0000) - 1.0;
    ((bits >> 23) as i32 - 127) as f32 + fraction + 0.346 * fraction * (1.0 - fraction)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_is_the_values_centipawns() {
        for thousandths in -999..=999 {
            let exact = thousandths as f32 / 1000.0;
            assert!((of_value(exact) - agoge_net::centipawns(exact)).abs() <= 3, "{exact}");
            assert!((value(of_value(exact)) - exact).abs() < 0.006, "{exact}");
        }
        assert!(of_value(1.0) < LIKELY_WIN && of_value(-1.0) > -LIKELY_WIN);
    }
}
