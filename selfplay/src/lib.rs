//! Everything that plays: nets as they are evaluated, search, players, matches and self-play, and
//! the run directory that stores what they make. Nothing here needs LibTorch.

pub mod arena;
pub mod command;
pub mod crew;
pub mod external;
pub mod fog;
mod material;
pub mod net;
pub mod openings;
pub mod player;
pub mod record;
pub mod run;
pub mod script;
pub mod search;
pub mod settings;
pub mod speed;
mod stop;
pub mod volunteer;
pub mod worker;

use rand::SeedableRng;
pub use stop::{Budget, Stop};

/// The generator behind every random choice. Its output is the same on every platform.
pub type Rng = rand::rngs::Xoshiro256PlusPlus;

/// A generator for one numbered job, so that a seed gives the same games on any number of threads.
pub fn seeded(seed: u64, job: u64) -> Rng {
    let scrambled = rand::Rng::next_u64(&mut Rng::seed_from_u64(seed));
    Rng::seed_from_u64(scrambled.wrapping_add(job.wrapping_mul(0xd134_2543_de82_ef95)))
}

/// Added to logits, this makes taking the highest the same as drawing from their softmax.
fn gumbel(rng: &mut Rng) -> f32 {
    -(-rand::RngExt::random_range(rng, f32::MIN_POSITIVE..1.0).ln()).ln()
}

/// The index of one of some chances that sum to 1.
fn draw(chances: &[f32], rng: &mut Rng) -> usize {
    let mut left: f32 = rand::RngExt::random(rng);
    let drawn = chances.iter().position(|chance| {
        left -= chance;
        left < 0.0
    });
    drawn.or_else(|| chances.iter().rposition(|&chance| chance > 1e-9)).unwrap_or(0)
}
