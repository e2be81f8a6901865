//! The replay buffer of an open game.

use agoge_engine::random::Rng;
use agoge_engine::{Bitboard, Game};
use agoge_net::Simd;
use agoge_net::features::{Encoder, Threats};
use agoge_store::record::GameRecord;
use agoge_store::settings::Stage;

use super::{ReplayBuffer, Window};
use crate::batch::Batch;

/// A replay window whose positions are encoded as they are sampled.
pub struct OpenBuffer<'r, B: Bitboard>(pub Window<'r, B>);

impl<B: Bitboard> ReplayBuffer<B> for OpenBuffer<'_, B> {
    fn add(
        &mut self,
        _: &Encoder<B>,
        record: &GameRecord,
        game: &Game<B>,
        stage: &Stage,
    ) -> Result<(), String> {
        self.0.add(record, game, stage, |_, _| {});
        Ok(())
    }

    fn fill(&self, encoder: &Encoder<B>, batch: &mut Batch, size: u32, rng: &mut Rng) {
        let mut threats = Threats::default();
        Simd::best().accelerate(
            #[inline(always)]
            || {
                for sample in &self.0.samples(size, rng) {
                    batch.add_inputs(
                        #[inline(always)]
                        |inputs| encoder.inputs(&sample.position, &mut threats, inputs),
                    );
                    batch.add_moves(encoder, [&sample.position; 2], &threats, sample.policy);
                    batch.close(sample.target);
                }
            },
        );
    }
}
