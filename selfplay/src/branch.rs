//! Where a training game branches off an earlier one.
//!
//! A game's result teaches most about the moments that decided it. A branch begins at such a moment, and
//! skips the opening, which the net has seen often (after Go-Exploit, Trudeau and Bowling 2023).

use agoge_engine::Move;
use agoge_engine::random::{Rng, gumbel};
use agoge_store::record::GameRecord;

/// A position's surprise is how far the search's value has moved this many plies later.
const HORIZON: usize = 4;
/// Added to each surprise, so that a quiet position has a chance too.
const LEAST_SURPRISE: f32 = 0.01;
/// No game branches off where one side's value is past this, since the result would be no news.
const DECIDED: f32 = 0.7;

/// The moves up to one of a game's searched positions, which is drawn in proportion to its surprise.
pub fn opening(parent: &GameRecord, rng: &mut Rng) -> Option<Vec<Move>> {
    Some(parent.moves().take(draw_ply(&parent.values(), rng)?).collect())
}

fn draw_ply(values: &[Option<f32>], rng: &mut Rng) -> Option<usize> {
    let surprise = |stretch: &[Option<f32>]| {
        Some((stretch[HORIZON]? - stretch[0].filter(|now| now.abs() < DECIDED)?).abs())
    };
    let noisy =
        |(ply, stretch)| Some((ply, (surprise(stretch)? + LEAST_SURPRISE).ln() + gumbel(rng)));
    let candidates = values.windows(HORIZON + 1).enumerate().filter_map(noisy);
    candidates.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(ply, _)| ply)
}

#[cfg(test)]
mod tests {
    use agoge_engine::random::seeded;

    use super::*;

    #[test]
    fn most_branches_begin_just_before_the_swing_and_none_in_the_opening_or_once_it_is_decided() {
        let values = [[None; 5], [Some(0.0); 5], [Some(0.0); 5], [Some(0.9); 5], [Some(1.0); 5]];
        let mut rng = seeded(1, 0);
        let plies: Vec<usize> =
            (0..500).map(|_| draw_ply(values.as_flattened(), &mut rng).unwrap()).collect();
        assert!(plies.iter().all(|ply| (5..15).contains(ply)));
        assert!((480..500).contains(&plies.iter().filter(|&&ply| ply >= 11).count()));
        assert_eq!(draw_ply(&[Some(0.0); HORIZON], &mut rng), None);
    }
}
