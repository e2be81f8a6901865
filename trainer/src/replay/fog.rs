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
                    // A view with no memory is the model of the enemy, so a frozen opponent's moves teach that.
                    let (position, seen) = (&sample.position, [(sample.played, 1)]);
                    let (policy, memory): (&[_], &[_]) = match sample.policy {
                        [] => (&seen, &[]),
                        own if rng.random_bool(NO_MEMORY_SHARE) => (own, &[]),
                        own => (own, sample.memory),
                    };
                    let snapshot = position.snapshot(encoder.rules(), position.side_to_move());
                    batch.add_inputs(
                        #[inline(always)]
                        |inputs| encoder.inputs(position, &mut threats, inputs),
                    );
                    batch.add_inputs(
                        #[inline(always)]
                        |inputs| encoder.fog_inputs(&snapshot, memory, &mut threats, inputs),
                    );
                    batch.add_moves(encoder, [position, snapshot.visible()], &threats, policy);
                    batch.close(sample.target);
                }
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use agoge_engine::random::seeded;
    use agoge_engine::{language::built_in, with_rules};
    use agoge_net::Net;
    use agoge_search::Stop;
    use agoge_selfplay::Worker;
    use agoge_store::settings::Settings;

    use super::*;

    #[test]
    fn a_frozen_opponents_move_is_learned_as_it_was_played_and_from_no_memory() {
        with_rules!(built_in("fog").unwrap(), |rules| {
            let settings = Settings { random_plies: 0, max_plies: 1, ..Settings::default() };
            let (net, encoder) = (Net::untrained(rules, 1), Encoder::new(rules));
            let (mut worker, mut rng) =
                (Worker::new(rules, &settings).against(Some(&net)), seeded(1, 0));
            let record =
                std::iter::repeat_with(|| worker.play(&net, 12, &mut rng, &Stop::default()))
                    .flatten()
                    .find(|record| record.turns[0].target.as_ref().unwrap().policy.is_empty())
                    .unwrap();
            let (game, mut buffer) = (record.replay(rules).unwrap(), FogBuffer(Window::new(rules)));
            buffer.add(&encoder, &record, &game, &settings.stage(0)).unwrap();
            let mut batch = buffer.new_batch();
            buffer.fill(&encoder, &mut batch, 20, &mut rng);

            let (start, mut view) = (game.start(), Vec::new());
            let snapshot = start.snapshot(rules, start.side_to_move());
            encoder.fog_inputs(&snapshot, &[], &mut Threats::default(), &mut view);
            let wanted: Vec<f32> = start
                .legal_moves(rules)
                .iter()
                .map(|&mv| f32::from(mv == game.moves()[0]))
                .collect();
            for nth in 0..20 {
                assert_eq!(batch.body.bag(2 * nth + 1), view);
                assert_eq!(batch.targets.wanted[batch.targets.actions(nth)], wanted);
            }
        });
    }
}
