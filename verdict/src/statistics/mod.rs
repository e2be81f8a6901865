//! Estimates and their intervals. Nothing here plays a game.

pub mod duel;
pub(crate) mod elo;
mod estimate;
mod matrix;
pub(crate) mod panel;
pub(crate) mod regression;

pub use estimate::Estimate;
use estimate::Z;
