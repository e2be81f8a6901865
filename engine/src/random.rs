//! Seeded randomness, so that every game can be played again.

use rand::SeedableRng;

/// The generator behind every random choice. Its output is the same on every platform.
pub type Rng = rand::rngs::Xoshiro256PlusPlus;

/// A generator for one numbered stream of a seed, such as one game. With a stream each, the games
/// are the same on any number of threads.
pub fn seeded(seed: u64, stream: u64) -> Rng {
    let scrambled = rand::Rng::next_u64(&mut Rng::seed_from_u64(seed));
    Rng::seed_from_u64(scrambled.wrapping_add(stream.wrapping_mul(0xd134_2543_de82_ef95)))
}

/// Gumbel noise. Added to logits, it makes taking the highest the same as drawing from their softmax.
pub fn gumbel(rng: &mut Rng) -> f32 {
    -(-rand::RngExt::random_range(rng, f32::MIN_POSITIVE..1.0).ln()).ln()
}

/// Draws an index by these chances, which sum to 1.
pub fn draw(chances: &[f32], rng: &mut Rng) -> usize {
    let mut left: f32 = rand::RngExt::random(rng);
    let drawn = chances.iter().position(|chance| {
        left -= chance;
        left < 0.0
    });
    drawn.or_else(|| chances.iter().rposition(|&chance| chance > 1e-9)).unwrap_or(0)
}
