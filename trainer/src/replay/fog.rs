//! The replay buffer of a game in the fog. The value learns from the true position, and the policy
//! from what the mover saw and remembered.

use agoge_engine::fog::{Memory, Referee};
use agoge_engine::random::Rng;
use agoge_engine::{Bitboard, BySide, Game};
use agoge_net::Simd;
use agoge_net::features::{Encoder, Threats};
use agoge_store::record::GameRecord;
use agoge_store::settings::Stage;
use rand::RngExt;

use super::{ReplayBuffer, Window};
use crate::batch::Batch;

/// The share of samples whose memory is left out. The fog search asks the policy about views with
/// no history, so the net must train on some.
const NO_MEMORY_SHARE: f64 = 0.3;

/// A replay window that also keeps what the mover remembered at each ply.
pub struct FogBuffer<'r, B: Bitboard>(pub Window<'r, B>);

impl<B: Bitboard> ReplayBuffer<B> for FogBuffer<'_, B> {
    fn add(
        &mut self,
        encoder: &Encoder<B>,
        record: &GameRecord,
        game: &Game<B>,
        stage: &Stage,
    ) -> Result<(), String> {
        let (rules, mut so_far) = (game.rules(), game.rewound(0));
        let mut seats = BySide::new(|side| {
            let referee = Referee::new(rules, *game.start(), side);
            (Memory::new(rules.board(), referee.view()), referee)
        });
        self.0.add(record, game, stage, |ply, recollections| {
            game.moves()[so_far.moves().len()..ply].iter().for_each(|&mv| so_far.play(mv));
            let (memory, referee) = &mut seats[so_far.position().side_to_move()];
            memory.follow(referee.report(&so_far));
            encoder.recall(memory, recollections);
        });
        Ok(())
    }

    fn fill(&self, encoder: &Encoder<B>, batch: &mut Batch, size: u32, rng: &mut Rng) {
        let mut threats = Threats::default();
        Simd::best().accelerate(
            #[inline(always)]
            || {
                for sample in &self.0.samples(size, rng) {
                    let (position, memory) = (
                        &sample.position,
                        if rng.random_bool(NO_MEMORY_SHARE) { &[] } else { sample.memory },
                    );
                    let snapshot = position.snapshot(encoder.rules(), position.side_to_move());
                    batch.add_inputs(
                        #[inline(always)]
                        |inputs| encoder.inputs(position, &mut threats, inputs),
                    );
                    batch.add_inputs(
                        #[inline(always)]
                        |inputs| encoder.fog_inputs(&snapshot, memory, &mut threats, inputs),
                    );
                    batch.add_moves(
                        encoder,
                        [position, snapshot.visible()],
                        &threats,
                        sample.policy,
                    );
                    batch.close(sample.target);
                }
            },
        );
    }
}
