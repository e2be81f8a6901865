//! The fog of war: what a side sees, and the referee who tells it no more than that.
//!
//! A player in the fog is given a [`FogView`], which is made of [`Snapshot`]s. Neither holds anything
//! that the player has not seen, so no code can get from them to the true position.

mod memory;
mod referee;
mod sight;
mod snapshot;
mod words;

pub use memory::Memory;
pub use referee::{FogView, Observation, Referee};
pub use snapshot::{Snapshot, sights, snapshots};
pub use words::name as piece_name;
