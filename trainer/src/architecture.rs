//! What the learner needs of a design of net.

use agoge_engine::random::Rng;
use agoge_engine::{Bitboard, Game};
use agoge_net::StoredNet;
use agoge_store::record::GameRecord;
use agoge_store::settings::Stage;
use tch::Tensor;

use crate::model::Losses;
use crate::optimiser::Optimiser;

/// A design of net, with the window of games that it learns from.
pub trait Architecture<B: Bitboard> {
    /// The width of a net that is new at this stage.
    fn width_at(&self, stage: &Stage) -> usize;
    /// The width of a model.
    fn width_of(&self, model: &[Tensor]) -> usize;
    /// `None` if no net is so wide.
    fn fresh(&self, width: usize, rng: &mut Rng) -> Option<Optimiser>;
    /// `game` is the record played through.
    fn remember(
        &mut self,
        record: &GameRecord,
        game: &Game<B>,
        stage: &Stage,
    ) -> Result<(), String>;
    /// For a batch from the window, which must not be empty.
    fn gradients(
        &mut self,
        model: &[Tensor],
        stage: &Stage,
        rng: &mut Rng,
    ) -> (Vec<Tensor>, Losses);
    /// `None` if a weight is not a number.
    fn net(&self, model: &[Tensor]) -> Option<StoredNet>;
}
