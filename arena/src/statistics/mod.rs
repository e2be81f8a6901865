//! Estimates from the results of games, with their intervals. Nothing here plays a game.

mod elo;
mod estimate;
mod match_score;
mod tally;

pub use elo::{ELO_PER_LOGIT, Pairing, Ratings};
pub use estimate::{Estimate, Z};
pub use match_score::{MatchScore, PairedGame, Sprt};
pub use tally::Tally;
