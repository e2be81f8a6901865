//! The interface between the learner and each net architecture.

use agoge_engine::random::Rng;
use agoge_engine::{Bitboard, Game};
use agoge_net::StoredNet;
use agoge_store::record::GameRecord;
use agoge_store::settings::Stage;
use tch::Tensor;

use crate::model::Losses;
use crate::optimiser::Optimiser;

/// A net architecture as the learner sees it, together with the replay window that it trains on.
pub trait Architecture<B: Bitboard> {
    /// The width that the net should have at this stage: body units, or a residual net's channels.
    fn width_at(&self, stage: &Stage) -> usize;
    /// The width that these tensors have.
    fn width_of(&self, model: &[Tensor]) -> usize;
    /// An optimiser over random weights, or `None` if this architecture does not allow the width.
    fn fresh(&self, width: usize, rng: &mut Rng) -> Option<Optimiser>;
    /// An optimiser over a stored net's weights, or `None` if this architecture cannot begin from it.
    fn starting_from(&self, _net: StoredNet) -> Option<Optimiser> {
        None
    }
    /// Adds a game to the replay window. `game` is `record` played through.
    fn remember(
        &mut self,
        record: &GameRecord,
        game: &Game<B>,
        stage: &Stage,
    ) -> Result<(), String>;
    /// Whether the replay window has kept nothing of its games.
    fn is_starved(&self) -> bool {
        false
    }
    /// Samples a batch from the replay window, which must not be empty, and gives each tensor's
    /// gradient and the losses.
    fn gradients(
        &mut self,
        model: &[Tensor],
        stage: &Stage,
        rng: &mut Rng,
    ) -> (Vec<Tensor>, Losses);
    /// The tensors as a net that can play and be saved, or `None` if a weight is not finite.
    fn net(&self, model: &[Tensor]) -> Option<StoredNet>;
}
