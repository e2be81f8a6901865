//! The root by PUCT, which needs no budget in advance and can be run on several threads.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

use agoge_engine::Bitboard;
use agoge_engine::random::{Rng, gumbel};
use agoge_net::Evaluator;

use super::descent::{Descent, Scratch, SharedSearch};
use super::searcher::{Choice, Search, proved_score};
use super::tree::{Node, Status};
use crate::{Effort, Stop};

/// Simulations between looks at the clock.
const BATCH: u32 = 64;
/// Keeps every count of visits well inside 32 bits.
const MAX_VISITS: u32 = 1 << 31;
/// With noise, the move is drawn by its visits from those that have this share of the favourite's
/// and are within this much of its value.
const NEAR_BEST: (f32, f32) = (0.2, 0.03);
/// On a clock, a move takes this share of its allowance at least, and goes on while its choice is
/// in doubt: up to the next share if the favourite has less than the given share of the visits.
const STAGES: [(f32, f32); 4] = [(0.5, 1.0), (1.0, 0.85), (1.6, 0.6), (2.5, 0.45)];

impl<B: Bitboard, E: Evaluator<B>> Search<'_, '_, B, E> {
    /// The most visited move is played.
    pub(super) fn by_puct(&mut self, noise: Option<&mut Rng>) -> Choice {
        let (began, threads) = (Instant::now(), self.options.threads);
        let is_forced = self.moves().count() == 1;
        match self.options.effort {
            Effort::Simulations(budget) => self.run(budget, None, 1),
            _ if is_forced => self.run(BATCH, None, 1),
            Effort::Time(time) => self.run(MAX_VISITS, Some(began + time), threads),
            Effort::Clock(clock) => {
                for (share, doubt) in STAGES {
                    let time: Duration = clock.allowance().mul_f32(share).min(clock.limit());
                    if self.confidence() <= doubt {
                        self.run(MAX_VISITS, Some(began + time), threads);
                    }
                }
            }
        }
        let mut best = highest(self.moves().map(standing));
        if let Some(rng) = noise.filter(|_| !self.is_decided()) {
            let favourite = self.searcher.tree.root_move(best);
            let luck = |node: &Node| {
                let share = node.visits() as f32 / favourite.visits() as f32;
                let is_near =
                    share >= NEAR_BEST.0 && node.value() >= favourite.value() - NEAR_BEST.1;
                if is_near && node.status() != Status::Lost {
                    (share.ln() + gumbel(rng)).into()
                } else {
                    standing(node) - 1e13
                }
            };
            best = highest(self.moves().map(luck));
        }
        let weight = |node: &Node| match node.status() {
            Status::Won => 1e20,
            Status::Lost => 1e-30,
            _ => node.visits() as f32,
        };
        let total: f32 = self.moves().map(weight).sum();
        Choice {
            best,
            value: self.searcher.tree.root_move(best).value(),
            policy: self.moves().map(|node| weight(node) / total.max(1e-30)).collect(),
        }
    }

    /// The favourite's share of the visits; 0 if a serious rival has the better value.
    fn confidence(&self) -> f32 {
        let Some(favourite) = self.moves().max_by_key(|node| node.visits()) else { return 1.0 };
        let outdoes = |node: &Node| {
            node.visits() > favourite.visits() / 8 && node.value() > favourite.value()
        };
        let all: u32 = self.moves().map(Node::visits).sum();
        if self.moves().any(outdoes) { 0.0 } else { favourite.visits() as f32 / all.max(1) as f32 }
    }

    /// Searches until there have been `budget` simulations, or the deadline has passed.
    fn run(&mut self, budget: u32, deadline: Option<Instant>, threads: usize) {
        let budget = budget.min(MAX_VISITS.saturating_sub(self.searcher.tree.root().visits()));
        let (stop, done) = (self.searcher.stop.at(deadline), AtomicU32::new(self.simulations));
        // The threads come back whenever the tree needs more room.
        while !self.is_decided() && done.load(Relaxed) < budget {
            let (shared, evaluator, scratch) = self.parts(threads);
            let searching = SearchThread { shared, stop: &stop, done: &done, budget, threads };
            thread::scope(|scope| {
                for _ in 1..threads {
                    let (mut evaluator, mut scratch) = (evaluator.clone(), scratch.clone());
                    let searching = &searching;
                    scope.spawn(move || searching.work(&mut evaluator, &mut scratch));
                }
                searching.work(evaluator, scratch);
            });
            if stop.is_due() {
                break;
            }
        }
        self.simulations = done.into_inner();
    }
}

/// Orders moves as a finished search does.
pub(super) fn standing(node: &Node) -> f64 {
    proved_score(node).unwrap_or(f64::from(node.visits()) + f64::from(node.value()) / 4.0)
}

fn highest(scores: impl Iterator<Item = f64>) -> usize {
    scores.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
}

/// A stretch of search during which the tree stays where it is.
struct SearchThread<'a, B: Bitboard> {
    shared: SharedSearch<'a, B>,
    stop: &'a Stop,
    done: &'a AtomicU32,
    budget: u32,
    threads: usize,
}

impl<B: Bitboard> SearchThread<'_, B> {
    fn work(&self, evaluator: &mut impl Evaluator<B>, scratch: &mut Scratch<B>) {
        let (tree, mut descent) = (self.shared.tree, Descent::new(self.shared, evaluator, scratch));
        let may_go_on = || tree.root().status() == Status::Open && tree.has_room(self.threads);
        loop {
            let batch = self.budget.saturating_sub(self.done.load(Relaxed)).min(BATCH);
            let mut count = 0;
            while count < batch && may_go_on() {
                descent.simulate_from_root();
                count += 1;
            }
            self.done.fetch_add(count, Relaxed);
            if count < BATCH || self.stop.is_due() {
                return;
            }
        }
    }
}
