//! Saves training to the run directory, as shards, checkpoints and nets, and resumes from it.

use agoge_engine::{Bitboard, Rules};
use agoge_search::Stop;
use agoge_store::record::GameRecord;
use agoge_store::settings::Settings;
use agoge_store::{Arrival, Experience, NetFile, Run, RunError};
use serde::{Deserialize, Serialize};

use crate::learner::Learner;
use crate::optimiser::OptimiserState;
use crate::{Observer, TrainError};

const CHECKPOINTS_KEPT: usize = 2;
/// An old net is kept if it learned from at least this many times the games of the previous net
/// kept.
const OLD_NET_SPACING: f64 = 1.3;
/// The closer spacing of nets with over half of the newest net's games, which a verdict compares.
const RECENT_NET_SPACING: f64 = 1.07;
const NEWEST_NETS_KEPT: usize = 2;

/// What training needs, besides the shards, to resume where it stopped.
#[derive(Serialize, Deserialize)]
struct Checkpoint {
    experience: Experience,
    /// The first shard that `experience` does not count.
    next_shard: u64,
    width: u32,
    optimiser: OptimiserState,
}

/// The trainer's writer of shards, checkpoints and nets.
pub struct Archive<'a> {
    run: &'a Run,
    /// The run's totals, including the games that are not yet saved.
    pub experience: Experience,
    unsaved: Vec<GameRecord>,
    next_shard: u64,
}

impl<'a> Archive<'a> {
    /// Brings `learner` to where the run had got, and records the settings now in force.
    pub fn resume<B: Bitboard>(
        run: &'a Run,
        rules: &Rules<B>,
        settings: &Settings,
        learner: &mut Learner<B>,
        stop: &Stop,
        observer: &mut dyn Observer,
    ) -> Result<Self, RunError> {
        let mut archive =
            Self { run, experience: Experience::default(), unsaved: vec![], next_shard: 0 };
        if run.warm_start()?.is_some_and(|net| !learner.begin_from(net)) {
            return Err(RunError::damaged(
                run.path(),
                "the net that it starts from does not fit it",
            ));
        }
        if let Some(checkpoint) = newest_checkpoint(run, observer)? {
            if !learner.restore(checkpoint.width as usize, &checkpoint.optimiser) {
                return Err(RunError::damaged(run.path(), "its checkpoint does not fit its rules"));
            }
            (archive.experience, archive.next_shard) =
                (checkpoint.experience, checkpoint.next_shard);
        }
        archive.warn_of_losses(observer)?;
        archive.refill_window(rules, settings, learner, stop, observer)?;
        run.write_settings(settings)?;
        Ok(archive)
    }

    /// Warns of shards, and of a newest net, that the checkpoint knows of and that have been deleted.
    fn warn_of_losses(&self, observer: &mut dyn Observer) -> Result<(), RunError> {
        let (shards, nets) = (self.run.shards(), self.run.nets());
        let count = self.next_shard.max(shards.numbers()?.pop().unwrap_or(0));
        let lost: Vec<u64> = (0..count).filter(|&number| shards.has_lost(number)).collect();
        if let Some(&first) = lost.first() {
            observer.warn(&format!(
                "{} of the run's {count} shards are missing, from {} on; going on without their games",
                lost.len(),
                shards.path(first).display()
            ));
        }
        if self.experience.games > 0 && nets.has_lost(self.experience.games) {
            let path = nets.path(self.experience.games);
            observer.warn(&format!("{} is missing; going on from the checkpoint", path.display()));
        }
        Ok(())
    }

    /// Refills the replay window from the newest shards, and adds those written after the
    /// checkpoint to `experience`.
    fn refill_window<B: Bitboard>(
        &mut self,
        rules: &Rules<B>,
        settings: &Settings,
        learner: &mut Learner<B>,
        stop: &Stop,
        observer: &mut dyn Observer,
    ) -> Result<(), RunError> {
        let (shards, counted) = (self.run.shards(), self.experience);
        let numbers = shards.numbers()?;
        let (mut sound, mut positions) = (Vec::new(), 0);
        // Shards are read twice, newest first and then oldest first, so that only one is in memory.
        for &number in numbers.iter().rev() {
            if number < self.next_shard
                && (positions >= settings.stage(self.experience.positions).window
                    || stop.was_requested())
            {
                break;
            }
            let games = match shards.read(number) {
                Err(error @ RunError::Damaged { .. }) => {
                    let aside = shards.set_aside(number)?;
                    observer.warn(&format!("{error}; set aside as {}", aside.display()));
                    continue;
                }
                games => games?,
            };
            let in_shard: u64 = games.iter().map(GameRecord::positions).sum();
            if number >= self.next_shard {
                self.experience.games += games.len() as u64;
                self.experience.positions += in_shard;
            }
            positions += in_shard;
            sound.push(number);
        }
        learner.reach(self.experience.positions);
        for &number in sound.iter().rev().take_while(|_| !stop.was_requested()) {
            for record in shards.read(number)?.into_iter().take_while(|_| !stop.was_requested()) {
                let remembered =
                    record.replay(rules).and_then(|game| learner.remember(&record, &game));
                remembered.map_err(|cause| RunError::damaged(&shards.path(number), cause))?;
            }
        }
        // Nothing recorded the time that the uncounted games took; the earlier pace stands in. A
        // checkpoint after only a few positions gives no pace, and at most as much time again was lost.
        let growth = self.experience.positions as f64 / counted.positions.max(1) as f64;
        self.experience.core_seconds *= growth.clamp(1.0, 2.0);
        self.next_shard = self.next_shard.max(numbers.last().map_or(0, |last| last + 1));
        Ok(())
    }

    pub fn add(&mut self, record: GameRecord) {
        self.count(&record);
        self.unsaved.push(record);
    }

    fn count(&mut self, record: &GameRecord) {
        self.experience.games += 1;
        self.experience.positions += record.positions();
    }

    /// Moves a remote worker's shard from the inbox into the run's games, and counts its `records`.
    pub fn adopt(&mut self, arrival: Arrival, records: &[GameRecord]) -> Result<(), RunError> {
        self.run.inbox().move_to(arrival, &self.run.shards().path(self.next_shard))?;
        self.next_shard += 1;
        records.iter().for_each(|record| self.count(record));
        Ok(())
    }

    pub fn unsaved_games(&self) -> usize {
        self.unsaved.len()
    }

    pub fn save_games(&mut self) -> Result<(), RunError> {
        if !self.unsaved.is_empty() {
            self.run.shards().write(self.next_shard, &self.unsaved)?;
            self.next_shard += 1;
            self.unsaved.clear();
        }
        Ok(())
    }

    /// Saves the games, a checkpoint and the net, and thins out older checkpoints and nets.
    pub fn save_all<B: Bitboard>(&mut self, learner: &Learner<B>) -> Result<(), TrainError> {
        self.save_games()?;
        let (net, _) = learner.player()?;
        let (experience, checkpoints) = (self.experience, self.run.checkpoints());
        let earlier = checkpoints.numbers()?;
        let checkpoint = Checkpoint {
            experience,
            next_shard: self.next_shard,
            width: learner.width() as u32,
            optimiser: learner.optimiser.state(),
        };
        if !checkpoint.optimiser.is_finite() {
            return Err(TrainError::Diverged);
        }
        checkpoints.write(earlier.last().map_or(0, |last| last + 1), &checkpoint)?;
        for &old in earlier.iter().rev().skip(CHECKPOINTS_KEPT - 1) {
            checkpoints.remove(old)?;
        }
        let nets = self.run.nets();
        if !nets.path(experience.games).exists() {
            nets.write(experience.games, &NetFile { experience, net })?;
        }
        for crowded in crowded_nets(&nets.numbers()?) {
            nets.remove(crowded)?;
        }
        Ok(())
    }
}

/// The newest checkpoint that can be read. Only a run that has never had one starts afresh.
fn newest_checkpoint(
    run: &Run,
    observer: &mut dyn Observer,
) -> Result<Option<Checkpoint>, RunError> {
    let checkpoints = run.checkpoints();
    let mut damaged = Vec::new();
    for number in checkpoints.numbers()?.into_iter().rev() {
        match checkpoints.read(number) {
            Err(error @ RunError::Damaged { .. }) => damaged.push((number, error)),
            Err(error) => return Err(error),
            Ok(checkpoint) => {
                for (number, error) in damaged {
                    checkpoints.set_aside(number)?;
                    observer.warn(&format!("{error}; going on from the checkpoint before it"));
                }
                return Ok(Some(checkpoint));
            }
        }
    }
    match damaged.into_iter().next() {
        Some((_, error)) => Err(error),
        None if run.nets().numbers()?.is_empty() => Ok(None),
        None => Err(RunError::damaged(run.path(), "it has nets, but its checkpoints are missing")),
    }
}

/// The nets to delete, so that those left are spaced geometrically. `games` has each net's number,
/// in rising order.
fn crowded_nets(games: &[u64]) -> Vec<u64> {
    let mut last_kept = f64::MIN;
    let older = &games[..games.len().saturating_sub(NEWEST_NETS_KEPT)];
    let is_recent = |number: u64| games.last().is_some_and(|&newest| 2 * number > newest);
    let is_crowded = |&games: &u64| {
        let spacing = if is_recent(games) { RECENT_NET_SPACING } else { OLD_NET_SPACING };
        let crowded = (games as f64) < last_kept * spacing;
        if !crowded {
            last_kept = games as f64;
        }
        crowded
    };
    older.iter().copied().filter(is_crowded).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn nets_thin_out_with_age() {
        assert_eq!(super::crowded_nets(&[100, 110, 200, 250, 270, 280, 290, 300]), [110, 280]);
    }
}
