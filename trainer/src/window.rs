//! The replay window: the newest positions, with what to learn from each.

use std::collections::VecDeque;

use agoge_engine::{Bitboard, Color, Game, Move, Position, Rules};
use agoge_selfplay::Rng;
use agoge_selfplay::record::{Action, GameRecord};
use agoge_selfplay::search::Prospects;
use rand::RngExt;

/// A whole position is kept every so many plies; the others are a few moves away.
const SNAPSHOT_INTERVAL: usize = 8;

struct Ply {
    mv: Move,
    target: Prospects,
    policy_end: u32,
}

struct StoredGame<B: Bitboard> {
    snapshots: Box<[Position<B>]>,
    plies: Box<[Ply]>,
    policies: Box<[(Move, u8)]>,
}

pub struct Sample<'a, B: Bitboard> {
    pub position: Position<B>,
    pub target: Prospects,
    pub policy: &'a [(Move, u8)],
}

pub struct Window<'r, B: Bitboard> {
    rules: &'r Rules<B>,
    lambda: f32,
    games: VecDeque<StoredGame<B>>,
    /// The number of each game's first position, among all that were ever added.
    firsts: VecDeque<u64>,
    end: u64,
}

impl<'r, B: Bitboard> Window<'r, B> {
    pub fn new(rules: &'r Rules<B>, lambda: f32) -> Self {
        Self { rules, lambda, games: VecDeque::new(), firsts: VecDeque::new(), end: 0 }
    }

    pub fn len(&self) -> u64 {
        self.firsts.front().map_or(0, |first| self.end - first)
    }

    /// Adds the searched part of a game; `game` is the record played through.
    pub fn add(&mut self, record: &GameRecord, game: &Game<B>) {
        let Some(opening) = record.turns.iter().position(|turn| turn.target.is_some()) else {
            return;
        };
        let mut policies = Vec::new();
        let turns = record.turns.iter().zip(lambda_returns(record, self.lambda)).skip(opening);
        let plies = turns.map(|(turn, target)| {
            let policy = turn.target.iter().flat_map(|target| &target.policy);
            policies.extend(policy.map(|&(Action::Move(mv), weight)| (mv, weight)));
            let Action::Move(mv) = turn.action;
            Ply { mv, target, policy_end: policies.len() as u32 }
        });
        let plies: Box<[Ply]> = plies.collect();
        let positions = game.replay().skip(opening).map(|(position, _)| position);
        let snapshots = positions.step_by(SNAPSHOT_INTERVAL).collect();
        self.firsts.push_back(self.end);
        self.end += plies.len() as u64;
        self.games.push_back(StoredGame { snapshots, plies, policies: policies.into() });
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
            position.play(self.rules, earlier.mv);
        }
        let start = ply.checked_sub(1).map_or(0, |before| game.plies[before].policy_end);
        let policy = &game.policies[start as usize..game.plies[ply].policy_end as usize];
        Sample { position, target: game.plies[ply].target, policy }
    }
}

/// For each turn, a blend of the later searches and the result, from its own seat's side.
/// An unfinished game has no result, so its last search stands in for one.
fn lambda_returns(record: &GameRecord, lambda: f32) -> Vec<Prospects> {
    let outcome = record.outcome();
    let result =
        Prospects { value: outcome.payoff(Color::White).value(), draw: outcome.is_draw().into() };
    let mut for_white = (!outcome.is_unfinished()).then_some(result);
    let returns = record.turns.iter().rev().map(|turn| {
        let sign = if turn.seat == 0 { 1.0 } else { -1.0 };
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
    use agoge_selfplay::net::{Encoder, Net};
    use agoge_selfplay::{Stop, seeded, settings::Settings, worker::Worker};

    use super::*;

    #[test]
    fn samples_are_the_newest_positions_with_their_own_moves_and_results() {
        with_rules!(built_in("breakthrough").unwrap(), |rules| {
            let settings = Settings { simulations: 4, ..Settings::default() };
            let encoder = Encoder::new(rules);
            let net = Net::untrained(encoder.layout(), 1);
            let (mut worker, mut rng) = (Worker::new(&encoder, &settings), seeded(1, 0));
            let records = [(); 3].map(|()| worker.play(&net, &mut rng, &Stop::default()).unwrap());
            let mut window = Window::new(rules, 1.0);
            records.iter().for_each(|record| window.add(record, &record.replay(rules).unwrap()));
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
