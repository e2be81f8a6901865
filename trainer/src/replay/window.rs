//! The replay window: the newest positions, with what to learn from each.

use std::collections::VecDeque;

use agoge_engine::random::Rng;
use agoge_engine::{Bitboard, Game, Move, MoveKind, Position, Rules};
use agoge_net::Evaluation;
use agoge_net::features::Recollection;
use agoge_store::record::GameRecord;
use agoge_store::settings::Stage;
use rand::RngExt;

use super::returns::lambda_returns;

/// Plies between stored positions. Any other position is rebuilt by playing moves from the last one
/// stored.
const SNAPSHOT_INTERVAL: usize = 8;

/// A move and its value target, with where its entries end in the game's `policies` and `memories`.
#[derive(Clone, Copy)]
struct Ply {
    mv: Move,
    target: Evaluation,
    policy_end: u32,
    memory_end: u32,
}

struct StoredGame<B: Bitboard> {
    snapshots: Box<[Position<B>]>,
    plies: Box<[Ply]>,
    policies: Box<[(Move, u8)]>,
    memories: Box<[Recollection]>,
}

impl<B: Bitboard> StoredGame<B> {
    /// A ply's sample, whose position is still that of the last snapshot.
    fn at_snapshot(&self, ply: usize) -> Sample<'_, B> {
        let range = |end: fn(&Ply) -> u32| {
            ply.checked_sub(1).map_or(0, |before| end(&self.plies[before])) as usize
                ..end(&self.plies[ply]) as usize
        };
        Sample {
            position: self.snapshots[ply / SNAPSHOT_INTERVAL],
            played: self.plies[ply].mv,
            target: self.plies[ply].target,
            policy: &self.policies[range(|ply| ply.policy_end)],
            memory: &self.memories[range(|ply| ply.memory_end)],
        }
    }
}

/// One position drawn from the window, with its value and policy targets.
pub struct Sample<'a, B: Bitboard> {
    pub position: Position<B>,
    pub played: Move,
    pub target: Evaluation,
    pub policy: &'a [(Move, u8)],
    /// What the mover remembers in the fog. It is empty in an open game.
    pub memory: &'a [Recollection],
}

/// The newest games, stored compactly, from which positions are sampled uniformly.
pub struct Window<'r, B: Bitboard> {
    rules: &'r Rules<B>,
    games: VecDeque<StoredGame<B>>,
    /// The number of each game's first position, among all that were ever added.
    firsts: VecDeque<u64>,
    /// The number of positions that were ever added.
    end: u64,
    /// The number of moves in the games' policy targets.
    moves: u64,
}

impl<'r, B: Bitboard> Window<'r, B> {
    pub fn new(rules: &'r Rules<B>) -> Self {
        Self { rules, games: VecDeque::new(), firsts: VecDeque::new(), end: 0, moves: 0 }
    }

    pub fn len(&self) -> u64 {
        self.firsts.front().map_or(0, |first| self.end - first)
    }

    /// Adds the searched part of a game, and drops the oldest games that no longer fit. `game` is the
    /// record played through. `recall` appends what the mover remembers at a ply.
    pub fn add(
        &mut self,
        record: &GameRecord,
        game: &Game<B>,
        stage: &Stage,
        mut recall: impl FnMut(usize, &mut Vec<Recollection>),
    ) {
        let Some(opening) = record.plies().position(|(turn, _)| turn.target.is_some()) else {
            return;
        };
        let (mut policies, mut memories) = (Vec::new(), Vec::new());
        let turns =
            record.plies().zip(lambda_returns(record, stage.lambda)).enumerate().skip(opening);
        let plies = turns.map(|(ply, ((turn, mv), target))| {
            let policy = turn.target.iter().flat_map(|target| &target.policy);
            policies
                .extend(policy.filter_map(|&(action, weight)| Some((action.as_move()?, weight))));
            recall(ply, &mut memories);
            Ply { mv, target, policy_end: policies.len() as u32, memory_end: memories.len() as u32 }
        });
        let plies: Box<[Ply]> = plies.collect();
        let positions = game.replay().skip(opening).map(|(position, _)| position);
        let snapshots = positions.step_by(SNAPSHOT_INTERVAL).collect();
        self.firsts.push_back(self.end);
        self.end += plies.len() as u64;
        self.moves += policies.len() as u64;
        self.games.push_back(StoredGame {
            snapshots,
            plies,
            policies: policies.into(),
            memories: memories.into(),
        });
        while (self.len() > stage.window || self.moves > stage.window_moves)
            && self.games.len() > 1
            && let Some(oldest) = self.games.pop_front()
        {
            self.moves -= oldest.policies.len() as u64;
            self.firsts.pop_front();
        }
    }

    /// Draws positions uniformly at random. The window must not be empty.
    ///
    /// It is far larger than the processor's caches. So each stage is done for all the positions before the next,
    /// which lets their waits for memory overlap.
    pub fn samples(&self, count: u32, rng: &mut Rng) -> Vec<Sample<'_, B>> {
        let place = |_| {
            let number = self.end - 1 - rng.random_range(0..self.len());
            let index = self.firsts.partition_point(|&first| first <= number) - 1;
            (&self.games[index], (number - self.firsts[index]) as usize)
        };
        let places: Vec<_> = (0..count).map(place).collect();
        let mut samples: Vec<_> = places.iter().map(|&(game, ply)| game.at_snapshot(ply)).collect();
        for sample in &samples {
            sample.policy.iter().step_by(4).for_each(|&entry| _ = std::hint::black_box(entry));
        }
        for (sample, (game, ply)) in samples.iter_mut().zip(places) {
            for earlier in &game.plies[ply - ply % SNAPSHOT_INTERVAL..ply] {
                sample.position.play(self.rules, earlier.mv);
            }
            if self.rules.splits_turns() {
                // Both decisions of a turn are one side's, and so share its value.
                let first_wall =
                    sample.policy.partition_point(|(mv, _)| mv.kind() != MoveKind::Wall);
                let (moves, walls) = sample.policy.split_at(first_wall);
                sample.policy = if rng.random() {
                    sample.position.play(self.rules, sample.played.without_wall());
                    walls
                } else {
                    moves
                };
            }
        }
        samples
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
    fn wide_policy_targets_leave_room_for_fewer_positions() {
        with_rules!(built_in("breakthrough").unwrap(), |rules| {
            let (settings, net) = (Settings::default(), Net::untrained(rules, 1));
            let mut worker = Worker::new(rules, &settings);
            let record = worker.play(&net, 4, &mut seeded(1, 0), &Stop::default()).unwrap();
            let targets = record.turns.iter().flat_map(|turn| &turn.target);
            let moves: u64 = targets.map(|target| target.policy.len() as u64).sum();
            for (window_moves, games) in [(0, 1), (3 * moves - 1, 2), (3 * moves, 3)] {
                let (mut window, game) = (Window::new(rules), record.replay(rules).unwrap());
                let stage = Stage { window_moves, ..settings.stage(0) };
                (0..5).for_each(|_| window.add(&record, &game, &stage, |_, _| {}));
                assert_eq!(window.len(), games * record.positions());
            }
        });
    }

    #[test]
    fn samples_are_the_newest_positions_with_their_own_moves_and_results() {
        with_rules!(built_in("breakthrough").unwrap(), |rules| {
            let settings = Settings::default();

            let net = Net::untrained(rules, 1);
            let (mut worker, mut rng) = (Worker::new(rules, &settings), seeded(1, 0));
            let records =
                [(); 3].map(|()| worker.play(&net, 4, &mut rng, &Stop::default()).unwrap());
            let mut window = Window::new(rules);
            let stage = Stage { lambda: 1.0, window: records[2].positions(), ..settings.stage(0) };
            records.iter().for_each(|record| {
                window.add(record, &record.replay(rules).unwrap(), &stage, |_, _| {})
            });
            assert_eq!(window.len(), records[2].positions());

            let game = records[2].replay(rules).unwrap();
            for sample in window.samples(200, &mut rng) {
                assert!(game.replay().any(|(position, _)| position == sample.position));
                let legal = sample.position.legal_moves(rules);
                assert!(sample.policy.iter().all(|(mv, _)| legal.contains(mv)));
                let payoff = records[2].outcome().payoff(sample.position.side_to_move());
                assert!((sample.target.value - payoff.value()).abs() < 1e-5);
            }
        });
    }
}
