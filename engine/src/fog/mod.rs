//! The fog of war: what a side sees, and the referee who tells it no more than that.
//!
//! A player in the fog is given a [`View`], which is made of [`Snapshot`]s. Neither holds anything
//! that the player has not seen, so no code can get from them to the true position.

mod referee;
mod sight;
mod snapshot;
mod words;

pub use referee::{Observation, Referee, View};
pub use snapshot::Snapshot;
pub use words::name as piece_name;
