//! The root by Gumbel sequential halving (Danihelka et al. 2022), which improves on the policy
//! however few the simulations are.

use agoge_engine::Bitboard;
use agoge_engine::random::{Rng, gumbel};
use agoge_net::{Evaluator, softmax};

use super::descent::Descent;
use super::searcher::{Choice, Search, proved_score};
use super::tree::{Node, Status};

/// The paper's c_visit: values weigh as if the most visited move had this many more visits.
const VISIT_BASE: f32 = 50.0;
/// Simulations between looks at the clock.
const CLOCK_INTERVAL: u32 = 256;

impl<B: Bitboard, E: Evaluator<B>> Search<'_, '_, B, E> {
    /// Equal shares for the candidates, then for the better half, and so on. With `noise`, the move
    /// is one drawn from the improved policy.
    pub(super) fn by_halving(
        &mut self,
        budget: u32,
        root_evaluation: f32,
        noise: Option<&mut Rng>,
    ) -> Choice {
        let log_priors: Vec<f32> = self.moves().map(|node| node.prior().ln()).collect();
        let mut merits = log_priors.clone();
        if let Some(rng) = noise {
            merits.iter_mut().for_each(|merit| *merit += self.options.temperature * gumbel(rng));
        }
        let mut reserve: Vec<usize> = (0..merits.len()).collect();
        if self.is_decided() {
            self.rank(&mut reserve, &merits);
            return self.improve(reserve[0], log_priors, root_evaluation);
        }
        reserve.sort_unstable_by(|&a, &b| merits[a].total_cmp(&merits[b]));
        let count = self.options.candidates.min(reserve.len()).min((budget as usize / 2).max(1));
        let mut candidates: Vec<usize> = reserve.drain(reserve.len() - count..).rev().collect();
        let rounds = count.next_power_of_two().ilog2().max(1);
        for round in 0..rounds {
            let left = budget.saturating_sub(self.simulations);
            let share = (left / ((rounds - round) * candidates.len() as u32)).max(1);
            for &index in &candidates {
                self.visit(index, share.min(budget.saturating_sub(self.simulations)));
            }
            self.rank(&mut candidates, &merits);
            let halved = candidates.len().div_ceil(2);
            reserve.extend(candidates.drain(halved..).rev());
        }
        // The survivor may have been proved lost. Then the others get their chance, best first.
        while self.nth(candidates[0]).status() == Status::Lost
            && let Some(next) = reserve.pop()
        {
            self.visit(next, budget.saturating_sub(self.simulations).min(budget / 8 + 1));
            candidates.push(next);
            self.rank(&mut candidates, &merits);
        }
        self.improve(candidates[0], log_priors, root_evaluation)
    }

    fn nth(&self, index: usize) -> &Node {
        self.searcher.tree.root_move(index)
    }

    /// Gives a move up to so many simulations; fewer if its value, or the root's, becomes certain.
    fn visit(&mut self, index: usize, times: u32) {
        let end = self.simulations + times;
        while self.simulations < end
            && !self.is_decided()
            && self.nth(index).status() == Status::Open
        {
            let (mut done, batch) = (0, (end - self.simulations).min(CLOCK_INTERVAL));
            if self.simulations >= CLOCK_INTERVAL && self.searcher.stop.is_due() {
                return;
            }
            let (shared, evaluator, scratch) = self.parts(1);
            let (tree, mut descent) = (shared.tree, Descent::new(shared, evaluator, scratch));
            let node = tree.root_move(index);
            while done < batch && node.status() == Status::Open && tree.has_room(1) {
                descent.simulate(node);
                done += 1;
            }
            self.simulations += done;
        }
    }

    /// How much a value counts against a log prior.
    fn value_weight(&self) -> f32 {
        let most_visits = self.moves().map(Node::visits).max().unwrap_or(0);
        (VISIT_BASE + most_visits as f32) * self.options.value_scale
    }

    /// Best first.
    fn rank(&self, indices: &mut [usize], merits: &[f32]) {
        let weight = self.value_weight();
        let score = |index: usize| {
            let node = self.nth(index);
            let searched = if node.visits() == 0 { -1e5 } else { weight * node.value() };
            proved_score(node).unwrap_or(f64::from(merits[index]) + f64::from(searched))
        };
        indices.sort_unstable_by(|&a, &b| score(b).total_cmp(&score(a)));
    }

    fn improve(&self, best: usize, log_priors: Vec<f32>, root_evaluation: f32) -> Choice {
        // A move that was not searched is taken to be as good as the position: the paper's v_mix.
        let searched = || self.moves().filter(|node| node.visits() > 0);
        let mass: f32 = searched().map(Node::prior).sum();
        let mean =
            searched().map(|node| node.prior() * node.value()).sum::<f32>() / mass.max(1e-30);
        let mixed = mean
            + (root_evaluation - mean) / (1.0 + searched().map(Node::visits).sum::<u32>() as f32);
        let completed = |node: &Node| if node.visits() > 0 { node.value() } else { mixed };

        let (weight, all_lose) = (self.value_weight(), self.nth(best).status() == Status::Lost);
        let mut policy = log_priors;
        for (logit, node) in policy.iter_mut().zip(self.moves()) {
            *logit += match node.status() {
                Status::Won => 1e4,
                Status::Lost if !all_lose => -1e4,
                _ => weight * completed(node),
            };
        }
        softmax(&mut policy);
        let value =
            policy.iter().zip(self.moves()).map(|(share, node)| share * completed(node)).sum();
        Choice { best, value, policy }
    }
}
