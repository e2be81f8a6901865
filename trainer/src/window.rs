//! The replay window: the newest positions, with what to learn from each.

use std::collections::VecDeque;

use agoge_engine::fog::Referee;
use agoge_engine::{Bitboard, BySide, Color, Game, Move, Position};
use agoge_selfplay::Rng;
use agoge_selfplay::fog::Memory;
use agoge_selfplay::net::{Encoder, Recollection};
use agoge_selfplay::record::GameRecord;
use agoge_selfplay::search::Prospects;
use rand::RngExt;

/// A whole position is kept every so many plies; the others are a few moves away.
const SNAPSHOT_INTERVAL: usize = 8;

/// A search in the fog asks the policy about views with no past, so it learns from some too.
const FORGETFUL_SHARE: f64 = 0.3;

struct Ply {
    mv: Move,
    target: Prospects,
    policy_end: u32,
    memory_end: u32,
}

struct StoredGame<B: Bitboard> {
    snapshots: Box<[Position<B>]>,
    plies: Box<[Ply]>,
    policies: Box<[(Move, u8)]>,
    memories: Box<[Recollection]>,
}

pub struct Sample<'a, B: Bitboard> {
    pub position: Position<B>,
    pub target: Prospects,
    pub policy: &'a [(Move, u8)],
    /// In the fog, what the mover remembers.
    pub memory: &'a [Recollection],
}

pub struct Window<'r, B: Bitboard> {
    encoder: &'r Encoder<'r, B>,
    games: VecDeque<StoredGame<B>>,
    /// The number of each game's first position, among all that were ever added.
    firsts: VecDeque<u64>,
    end: u64,
}

impl<'r, B: Bitboard> Window<'r, B> {
    pub fn new(encoder: &'r Encoder<'r, B>) -> Self {
        Self { encoder, games: VecDeque::new(), firsts: VecDeque::new(), end: 0 }
    }

    pub fn len(&self) -> u64 {
        self.firsts.front().map_or(0, |first| self.end - first)
    }

    /// Adds the searched part of a game; `game` is the record played through.
    pub fn add(&mut self, record: &GameRecord, game: &Game<B>, lambda: f32) {
        let Some(opening) = record.plies().position(|(turn, _)| turn.target.is_some()) else {
            return;
        };
        let (mut policies, (memories, memory_ends)) = (Vec::new(), self.memories(game, opening));
        let turns = record.plies().zip(lambda_returns(record, lambda)).enumerate().skip(opening);
        let plies = turns.map(|(ply, ((turn, mv), target))| {
            let policy = turn.target.iter().flat_map(|target| &target.policy);
            policies
                .extend(policy.filter_map(|&(action, weight)| Some((action.as_move()?, weight))));
            Ply {
                mv,
                target,
                policy_end: policies.len() as u32,
                memory_end: memory_ends.get(ply).copied().unwrap_or(0),
            }
        });
        let plies: Box<[Ply]> = plies.collect();
        let positions = game.replay().skip(opening).map(|(position, _)| position);
        let snapshots = positions.step_by(SNAPSHOT_INTERVAL).collect();
        self.firsts.push_back(self.end);
        self.end += plies.len() as u64;
        self.games.push_back(StoredGame {
            snapshots,
            plies,
            policies: policies.into(),
            memories: memories.into(),
        });
    }

    /// In the fog, what the mover remembers at each ply from `first` on, and where each ply's ends.
    fn memories(&self, game: &Game<B>, first: usize) -> (Vec<Recollection>, Vec<u32>) {
        let (rules, mut recollections, mut ends) = (game.rules(), Vec::new(), Vec::new());
        if rules.has_fog() {
            let mut so_far = game.rewound(0);
            let mut seats = BySide::new(|side| {
                let mut referee = Referee::new(rules, *game.start(), side);
                (Memory::new(rules.board(), referee.report(&so_far)), referee)
            });
            for &mv in game.moves() {
                if ends.len() >= first {
                    let (memory, referee) = &mut seats[so_far.position().side_to_move()];
                    memory.follow(referee.report(&so_far));
                    self.encoder.recall(memory, &mut recollections);
                }
                ends.push(recollections.len() as u32);
                so_far.play(mv);
            }
        }
        (recollections, ends)
    }

    /// Drops the oldest games until at most `positions` remain, or one game.
    pub fn trim(&mut self, positions: u64) {
        while self.len() > positions && self.games.len() > 1 {
            self.games.pop_front();
            self.firsts.pop_front();
        }
    }

    /// Any position, with equal chance. The window must not be empty.
    pub fn sample(&self, rng: &mut Rng) -> Sample<'_, B> {
        let number = self.end - 1 - rng.random_range(0..self.len());
        let index = self.firsts.partition_point(|&first| first <= number) - 1;
        let (game, ply) = (&self.games[index], (number - self.firsts[index]) as usize);
        let mut position = game.snapshots[ply / SNAPSHOT_INTERVAL];
        for earlier in &game.plies[ply - ply % SNAPSHOT_INTERVAL..ply] {
            position.play(self.encoder.rules(), earlier.mv);
        }
        let range = |end: fn(&Ply) -> u32| {
            ply.checked_sub(1).map_or(0, |before| end(&game.plies[before])) as usize
                ..end(&game.plies[ply]) as usize
        };
        let (policy, memory) = (
            &game.policies[range(|ply| ply.policy_end)],
            &game.memories[range(|ply| ply.memory_end)],
        );
        let forgets = !memory.is_empty() && rng.random_bool(FORGETFUL_SHARE);
        Sample {
            position,
            target: game.plies[ply].target,
            policy,
            memory: if forgets { &[] } else { memory },
        }
    }
}

/// For each ply, a blend of the later searches and the result, from its own seat's side.
/// An unfinished game has no result, so its last search stands in for one.
pub fn lambda_returns(record: &GameRecord, lambda: f32) -> Vec<Prospects> {
    let outcome = record.outcome();
    let result =
        Prospects { value: outcome.payoff(Color::White).value(), draw: outcome.is_draw().into() };
    let mut for_white = (!outcome.is_unfinished()).then_some(result);
    let returns = record.plies().rev().map(|(turn, _)| {
        let sign = turn.side().pick(1.0, -1.0);
        if let Some(searched) = turn.target.as_ref().map(|target| target.prospects()) {
            let now = Prospects { value: sign * searched.value, ..searched };
            let later = for_white.unwrap_or(now);
            for_white = Some(Prospects {
                value: now.value + lambda * (later.value - now.value),
                draw: now.draw + lambda * (later.draw - now.draw),
            });
        }
        let blend = for_white.unwrap_or_default();
        Prospects { value: sign * blend.value, ..blend }
    });
    let mut returns: Vec<_> = returns.collect();
    returns.reverse();
    returns
}

#[cfg(test)]
mod tests {
    use agoge_engine::{language::built_in, with_rules};
    use agoge_selfplay::net::Net;
    use agoge_selfplay::{Stop, seeded, settings::Settings, worker::Worker};

    use super::*;

    #[test]
    fn samples_are_the_newest_positions_with_their_own_moves_and_results() {
        with_rules!(built_in("breakthrough").unwrap(), |rules| {
            let settings = Settings::default();
            let encoder = Encoder::new(rules);
            let net = Net::untrained(encoder.layout(), 1);
            let (mut worker, mut rng) = (Worker::new(&encoder, &settings), seeded(1, 0));
            let records =
                [(); 3].map(|()| worker.play(&net, 4, &mut rng, &Stop::default()).unwrap());
            let mut window = Window::new(&encoder);
            records
                .iter()
                .for_each(|record| window.add(record, &record.replay(rules).unwrap(), 1.0));
            window.trim(records[2].positions());
            assert_eq!(window.len(), records[2].positions());

            let game = records[2].replay(rules).unwrap();
            for _ in 0..200 {
                let sample = window.sample(&mut rng);
                assert!(game.replay().any(|(position, _)| position == sample.position));
                let legal = sample.position.legal_moves(rules);
                assert!(sample.policy.iter().all(|(mv, _)| legal.contains(mv)));
                let payoff = records[2].outcome().payoff(sample.position.side_to_move());
                assert!((sample.target.value - payoff.value()).abs() < 1e-5);
            }
        });
    }
}
