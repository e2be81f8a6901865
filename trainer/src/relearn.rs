//! Trains a fresh net on a run's stored games, so that settings can be compared on the same games.

use agoge_engine::{Bitboard, Rules, with_rules};
use agoge_store::settings::Settings;
use agoge_store::{Experience, NetFile, Run, RunError};

use crate::learner::Learner;
use crate::{Device, TrainError};

/// Learns from these shards of a run, in order and on one thread, as if their games had just been played.
pub fn relearn(
    run: &Run,
    shards: &[u64],
    settings: &Settings,
    seed: u64,
) -> Result<NetFile, TrainError> {
    with_rules!(run.variant(), |rules| relearn_under(run, rules, shards, settings, seed))
}

fn relearn_under<B: Bitboard>(
    run: &Run,
    rules: &Rules<B>,
    shards: &[u64],
    settings: &Settings,
    seed: u64,
) -> Result<NetFile, TrainError> {
    let mut learner = Learner::new(rules, settings, Device::CPU, seed, 1);
    let mut experience = Experience::default();
    for &shard in shards {
        for record in run.shards().read(shard)? {
            let game = record.replay(rules).map_err(RunError::Refused)?;
            experience.games += 1;
            experience.positions += record.positions();
            learner.add(&record, &game, experience.positions).map_err(RunError::Refused)?;
            while learner.owes_a_step() {
                learner.step()?;
            }
        }
    }
    experience.steps = learner.optimiser.steps;
    Ok(NetFile { experience, net: learner.player()?.0 })
}
