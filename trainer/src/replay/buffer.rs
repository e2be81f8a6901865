//! What the sparse net's trainer needs of a replay buffer.

use agoge_engine::random::Rng;
use agoge_engine::{Bitboard, Game};
use agoge_net::features::Encoder;
use agoge_store::record::GameRecord;
use agoge_store::settings::Stage;

use crate::batch::Batch;
use crate::targets::{Loss, Targets};

/// Keeps the newest games, and draws batches from them.
pub trait ReplayBuffer<B: Bitboard>: Sync {
    /// Takes in a game, and drops those that no longer fit. `game` is the record played through.
    fn add(
        &mut self,
        encoder: &Encoder<B>,
        record: &GameRecord,
        game: &Game<B>,
        stage: &Stage,
    ) -> Result<(), String>;

    /// An empty batch, for the kind of target that this buffer holds.
    fn new_batch(&self) -> Batch {
        Batch::new(Targets::new(Loss::CrossEntropy))
    }

    /// Whether it has kept nothing to learn from, though it has taken in games.
    fn is_empty(&self) -> bool {
        false
    }

    /// Adds `size` positions to a batch. The buffer must not be empty.
    fn fill(&self, encoder: &Encoder<B>, batch: &mut Batch, size: u32, rng: &mut Rng);
}
