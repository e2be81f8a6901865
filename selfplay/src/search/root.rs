//! The root of the search: which moves get the simulations, and what is made of them.

use std::time::{Duration, Instant};

use agoge_engine::{Bitboard, Game, Payoff, Position};

use super::tree::{Node, Status};
use super::{Effort, Evaluator, Prospects, SearchOptions, SearchResult, Searcher, softmax};
use crate::{Rng, gumbel};

/// The paper's c_visit: values weigh as if the most visited move had this many more visits.
const VISIT_BASE: f32 = 50.0;
/// Simulations between looks at the clock.
const CLOCK_INTERVAL: u32 = 64;

struct Root<'a, 'r, B: Bitboard, E> {
    tree: &'a mut Searcher<'r, B>,
    evaluator: &'a mut E,
    position: &'a Position<B>,
    options: &'a SearchOptions,
    /// Each move's log prior, plus its Gumbel noise if there is any.
    merits: Vec<f32>,
    simulations: u32,
    /// A win has been proved, or a stop has fallen due.
    is_over: bool,
}

impl<B: Bitboard> Searcher<'_, B> {
    /// Searches a position that has a legal move. With `noise`, the move is drawn from the improved
    /// policy, so that near-best moves get their turn; without, it is the best found.
    pub fn search(
        &mut self,
        evaluator: &mut impl Evaluator<B>,
        game: &Game<B>,
        options: &SearchOptions,
        noise: Option<&mut Rng>,
    ) -> SearchResult {
        let position = game.position();
        self.nodes.clear();
        self.history.copy_from(game.history());
        self.add_children(evaluator, position);
        let mut merits: Vec<f32> = self.logits.iter().map(|prior| prior.ln()).collect();
        let log_priors = merits.clone();
        if let Some(rng) = noise {
            for merit in &mut merits {
                *merit += gumbel(rng);
            }
        }
        let first_glance = evaluator.prospects(position);
        let mut root = Root {
            tree: self,
            evaluator,
            position,
            options,
            merits,
            simulations: 0,
            is_over: false,
        };
        let best = root.win_at_once().unwrap_or_else(|| match options.effort {
            Effort::Simulations(budget) => root.halve(budget),
            Effort::Time(time) => root.until(time),
        });
        root.conclude(best, log_priors, first_glance)
    }
}

impl<B: Bitboard, E: Evaluator<B>> Root<'_, '_, B, E> {
    fn moves(&self) -> &[Node] {
        &self.tree.nodes[..self.merits.len()]
    }

    /// Gives a move up to so many simulations; fewer if its value becomes certain.
    fn visit(&mut self, index: usize, times: u32) {
        for _ in 0..times {
            if self.is_over || self.moves()[index].status != Status::Open {
                return;
            }
            self.tree.simulate(self.evaluator, self.position, index, self.options.exploration);
            self.simulations += 1;
            self.is_over = self.moves()[index].status == Status::Won
                || self.simulations.is_multiple_of(CLOCK_INTERVAL) && self.tree.stop.is_due();
        }
    }

    /// A mate in one is looked for among all moves, since the policy may rank it last.
    fn win_at_once(&mut self) -> Option<usize> {
        let (rules, us) = (self.tree.rules, self.position.side_to_move());
        let wins = |node: &Node| {
            let outcome = self.position.after(rules, node.mv).outcome(rules);
            outcome.is_some_and(|outcome| outcome.winner == Some(us))
        };
        let index = self.moves().iter().position(wins)?;
        self.visit(index, 1);
        Some(index)
    }

    fn value_weight(&self) -> f32 {
        let most_visits = self.moves().iter().map(|node| node.visits).max().unwrap_or(0);
        (VISIT_BASE + most_visits as f32) * self.options.value_scale
    }

    /// Best first. A proved win beats all, and among proved losses the slowest is best.
    fn rank(&self, indices: &mut [usize]) {
        let weight = self.value_weight();
        let score = |index: usize| {
            let node = &self.moves()[index];
            match node.status {
                Status::Won => 1e6 - f32::from(node.plies_to_end()),
                Status::Lost => -1e6 + f32::from(node.plies_to_end()),
                _ if node.visits == 0 => -1e5 + self.merits[index],
                _ => self.merits[index] + weight * node.value,
            }
        };
        indices.sort_unstable_by(|&a, &b| score(b).total_cmp(&score(a)));
    }

    /// Sequential halving: equal shares for the candidates, then for the better half, and so on.
    fn halve(&mut self, budget: u32) -> usize {
        let mut reserve: Vec<usize> = (0..self.merits.len()).collect();
        reserve.sort_unstable_by(|&a, &b| self.merits[a].total_cmp(&self.merits[b]));
        let count = self.options.candidates.min(reserve.len()).min((budget as usize / 2).max(1));
        let mut candidates: Vec<usize> = reserve.drain(reserve.len() - count..).rev().collect();
        let rounds = count.next_power_of_two().ilog2().max(1);
        for round in 0..rounds {
            let left = budget.saturating_sub(self.simulations);
            let share = (left / ((rounds - round) * candidates.len() as u32)).max(1);
            for &index in &candidates {
                self.visit(index, share.min(budget.saturating_sub(self.simulations)));
            }
            self.rank(&mut candidates);
            let halved = candidates.len().div_ceil(2);
            reserve.extend(candidates.drain(halved..).rev());
        }
        // The survivor may have been proved lost. Then the others get their chance, best first.
        while self.moves()[candidates[0]].status == Status::Lost
            && let Some(next) = reserve.pop()
        {
            self.visit(next, budget.saturating_sub(self.simulations).min(budget / 8 + 1));
            candidates.push(next);
            self.rank(&mut candidates);
        }
        candidates[0]
    }

    /// PUCT, which unlike halving needs no budget in advance. The most visited move is played.
    fn until(&mut self, time: Duration) -> usize {
        let deadline = Instant::now() + time;
        let mut priors = self.merits.clone();
        softmax(&mut priors);
        // A settled move's value is known, but it must still gather the visits that it deserves.
        for step in 1..u32::MAX {
            let urge = self.options.exploration * (step as f32).sqrt();
            let score = |index: usize| match &self.moves()[index] {
                node if node.visits == 0 => f32::MAX,
                node => node.value + urge * priors[index] / (node.visits + 1) as f32,
            };
            let alive = (0..priors.len()).filter(|&n| self.moves()[n].status != Status::Lost);
            let Some((index, _)) = alive.map(|n| (n, score(n))).max_by(|a, b| a.1.total_cmp(&b.1))
            else {
                break;
            };
            match self.moves()[index].status {
                Status::Open => self.visit(index, 1),
                _ => self.tree.nodes[index].visits += 1,
            }
            let out_of_time = step.is_multiple_of(CLOCK_INTERVAL) && Instant::now() >= deadline;
            if self.is_over || out_of_time || priors.len() == 1 {
                break;
            }
        }
        let standing = |&index: &usize| match &self.moves()[index] {
            node if node.status == Status::Won => (2, 0),
            node if node.status == Status::Lost => (0, node.plies_to_end().into()),
            node => (1, node.visits),
        };
        (0..priors.len()).max_by_key(standing).unwrap_or(0)
    }

    fn conclude(&self, best: usize, log_priors: Vec<f32>, first_glance: Prospects) -> SearchResult {
        let moves = self.moves();
        // A move that was not searched is taken to be as good as the position: the paper's v_mix.
        let searched = || moves.iter().filter(|node| node.visits > 0);
        let mass: f32 = searched().map(|node| node.prior).sum();
        let mean = searched().map(|node| node.prior * node.value).sum::<f32>() / mass.max(1e-30);
        let mixed = mean + (first_glance.value - mean) / (1.0 + self.simulations as f32);
        let completed = |node: &Node| if node.visits > 0 { node.value } else { mixed };

        let weight = self.value_weight();
        let proof = match moves[best].status {
            Status::Won => Some((Payoff::Win, moves[best].plies_to_end())),
            Status::Lost => Some((Payoff::Loss, moves[best].plies_to_end())),
            _ => None,
        };
        let mut policy = log_priors;
        for (logit, node) in policy.iter_mut().zip(moves) {
            *logit += match node.status {
                Status::Won => 1e4,
                Status::Lost if proof.is_none() => -1e4,
                _ => weight * completed(node),
            };
        }
        softmax(&mut policy);
        let value: f32 =
            policy.iter().zip(moves).map(|(share, node)| share * completed(node)).sum();
        let value = value.clamp(-1.0, 1.0);
        SearchResult {
            best: moves[best].mv,
            prospects: Prospects { value, draw: first_glance.draw.min(1.0 - value.abs()) },
            proof,
            policy: moves.iter().map(|node| node.mv).zip(policy).collect(),
            simulations: self.simulations,
        }
    }
}
