//! Search in the fog. A [`Belief`] is a particle filter over the true position, and a
//! [`FogSearcher`] judges each move over its particles. Neither is ever given the game.

mod belief;
mod repair;
mod rollout;
mod search;

pub use belief::{Belief, EnemyModel, Particle, Uniform};
pub use search::FogSearcher;
