//! The interface between the learner and each net architecture.

use agoge_engine::random::Rng;
use agoge_engine::{Bitboard, Game};
use agoge_net::StoredNet;
use agoge_store::record::GameRecord;
use agoge_store::settings::Stage;

use crate::crew::Crew;
use crate::parameters::{Gradients, Parameters};

/// A net architecture as the learner sees it, together with the replay window that it trains on.
pub trait Architecture<B: Bitboard> {
    /// The width that the net should have at this stage: body units, or a residual net's channels.
    fn width_at(&self, stage: &Stage) -> usize;
    /// The width that these weights have.
    fn width_of(&self, model: &Parameters) -> usize;
    /// Random weights, or `None` if this architecture does not allow the width.
    fn fresh(&self, width: usize, rng: &mut Rng) -> Option<Parameters>;
    /// A stored net's weights, or `None` if this architecture cannot begin from it.
    fn starting_from(&self, _net: StoredNet) -> Option<Parameters> {
        None
    }
    /// Goes back to the features of the first release, which its runs keep. Returns `false` if it has no others.
    fn revert(&mut self) -> bool {
        false
    }
    /// Adds a game to the replay window. `game` is `record` played through.
    fn remember(
        &mut self,
        record: &GameRecord,
        game: &Game<B>,
        stage: &Stage,
    ) -> Result<(), String>;
    /// Whether several threads can work on one batch.
    fn splits_batches(&self) -> bool {
        false
    }
    /// Whether the replay window has kept nothing of its games.
    fn is_starved(&self) -> bool {
        false
    }
    /// Samples a batch from the replay window, which must not be empty, and gives its gradients.
    fn gradients(&self, model: &Parameters, stage: &Stage, rng: &mut Rng, crew: &Crew)
    -> Gradients;
    /// The weights as a net that can play and be saved, or `None` if a weight is not finite.
    fn net(&self, model: &Parameters) -> Option<StoredNet>;
}
