//! Root search by PUCT, which needs no budget in advance and can run on several threads.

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

/// Simulations between checks of the clock.
const BATCH: u32 = 64;
/// Keeps every count of visits well inside 32 bits.
const MAX_VISITS: u32 = 1 << 31;
/// With noise, the move is drawn by its visits from the near-best ones. These have at least this
/// share of the best move's visits.
const NEAR_BEST_VISIT_SHARE: f32 = 0.2;
/// The most by which a near-best move's value may fall short of the best move's.
const NEAR_BEST_VALUE_MARGIN: f32 = 0.03;
/// Time management on a clock. Each stage extends the search if the choice is still in doubt, and
/// the first always runs.
const TIME_STAGES: [TimeStage; 4] = [
    TimeStage { allowance_share: 0.5, max_confidence: 1.0 },
    TimeStage { allowance_share: 1.0, max_confidence: 0.85 },
    TimeStage { allowance_share: 1.6, max_confidence: 0.6 },
    TimeStage { allowance_share: 2.5, max_confidence: 0.45 },
];

struct TimeStage {
    /// When the stage ends, as a multiple of the move's usual time.
    allowance_share: f32,
    /// The stage is skipped if the most visited move has more than this share of the visits.
    max_confidence: f32,
}

impl<B: Bitboard, E: Evaluator<B>> Search<'_, '_, B, E> {
    /// Searches by PUCT and chooses the most visited move or, with `noise`, one close to it.
    pub(super) fn by_puct(&mut self, noise: Option<&mut Rng>) -> Choice {
        let threads = self.options.threads;
        let is_forced = self.moves().count() == 1;
        match self.options.effort {
            Effort::Simulations(budget) => self.run(budget, None, 1),
            _ if is_forced => self.run(BATCH, None, 1),
            Effort::Time(time) => self.run(MAX_VISITS, Some(Instant::now() + time), threads),
            Effort::Clock(clock) => {
                let began = Instant::now();
                for TimeStage { allowance_share, max_confidence } in TIME_STAGES {
                    let time: Duration =
                        clock.allowance().mul_f32(allowance_share).min(clock.limit());
                    if self.confidence() <= max_confidence {
                        self.run(MAX_VISITS, Some(began + time), threads);
                    }
                }
            }
        }
        let mut best = highest(self.moves().map(final_rank));
        if let Some(rng) = noise.filter(|_| !self.is_decided()) {
            let favourite = self.searcher.tree.root_move(best);
            let noisy_rank = |node: &Node| {
                let share = node.visits() as f32 / favourite.visits() as f32;
                let is_near = share >= NEAR_BEST_VISIT_SHARE
                    && node.value() >= favourite.value() - NEAR_BEST_VALUE_MARGIN;
                if is_near && node.status() != Status::Lost {
                    (share.ln() + gumbel(rng)).into()
                } else {
                    final_rank(node) - 1e13
                }
            };
            best = highest(self.moves().map(noisy_rank));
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

    /// The most visited move's share of the visits, or 0 if a serious rival has a better value.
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

/// The key by which a finished search orders moves: proofs, then visits, then value.
pub(super) fn final_rank(node: &Node) -> f64 {
    proved_score(node).unwrap_or(f64::from(node.visits()) + f64::from(node.value()) / 4.0)
}

fn highest(scores: impl Iterator<Item = f64>) -> usize {
    scores.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
}

/// What each thread needs to run simulations until the tree must grow or the search ends.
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
