//! Root search by Gumbel sequential halving (Danihelka et al. 2022), which improves on the policy
//! however few the simulations are.

use agoge_engine::Bitboard;
use agoge_engine::random::{Rng, gumbel};
use agoge_net::{Evaluator, softmax};

use super::descent::Descent;
use super::searcher::{Choice, Search, proved_score};
use super::tree::{Node, Status};

/// The paper's c_visit: values weigh as if the most visited move had this many more visits.
const VISIT_BASE: f32 = 50.0;
/// Simulations between checks for a stop.
const STOP_INTERVAL: u32 = 256;

impl<B: Bitboard, E: Evaluator<B>> Search<'_, '_, B, E> {
    /// Shares the simulations equally among the candidates, then among the better half, and so on.
    /// With `noise`, the move is a sample from the improved policy.
    pub(super) fn by_halving(
        &mut self,
        budget: u32,
        root_evaluation: f32,
        noise: Option<&mut Rng>,
    ) -> Choice {
        let log_priors: Vec<f32> = self.moves().map(|node| node.prior().ln()).collect();
        let mut noisy_logits = log_priors.clone();
        if let Some(rng) = noise {
            noisy_logits
                .iter_mut()
                .for_each(|logit| *logit += self.options.temperature * gumbel(rng));
        }
        let mut reserve: Vec<usize> = (0..noisy_logits.len()).collect();
        if self.is_decided() {
            self.rank(&mut reserve, &noisy_logits);
            return self.improve(reserve[0], log_priors, root_evaluation);
        }
        reserve.sort_unstable_by(|&a, &b| noisy_logits[a].total_cmp(&noisy_logits[b]));
        let count = self.options.candidates.min(reserve.len()).min((budget as usize / 2).max(1));
        let mut candidates: Vec<usize> = reserve.drain(reserve.len() - count..).rev().collect();
        let rounds = count.next_power_of_two().ilog2().max(1);
        for round in 0..rounds {
            let left = budget.saturating_sub(self.simulations);
            let share = (left / ((rounds - round) * candidates.len() as u32)).max(1);
            for &index in &candidates {
                self.visit(index, share.min(budget.saturating_sub(self.simulations)));
            }
            self.rank(&mut candidates, &noisy_logits);
            let halved = candidates.len().div_ceil(2);
            reserve.extend(candidates.drain(halved..).rev());
        }
        // The survivor may have been proved lost. Then the others get their chance, best first.
        while self.nth(candidates[0]).status() == Status::Lost
            && let Some(next) = reserve.pop()
        {
            self.visit(next, budget.saturating_sub(self.simulations).min(budget / 8 + 1));
            candidates.push(next);
            self.rank(&mut candidates, &noisy_logits);
        }
        self.improve(candidates[0], log_priors, root_evaluation)
    }

    fn nth(&self, index: usize) -> &Node {
        self.searcher.tree.root_move(index)
    }

    /// Gives a root move up to `times` simulations; fewer if its value, or the root's, becomes
    /// certain.
    fn visit(&mut self, index: usize, times: u32) {
        let end = self.simulations + times;
        while self.simulations < end
            && !self.is_decided()
            && self.nth(index).status() == Status::Open
        {
            let (mut done, batch) = (0, (end - self.simulations).min(STOP_INTERVAL));
            if self.simulations >= STOP_INTERVAL && self.searcher.stop.is_due() {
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

    /// Sorts root moves best first, by noisy log prior plus weighted value, or by their proofs.
    fn rank(&self, indices: &mut [usize], noisy_logits: &[f32]) {
        let weight = self.value_weight();
        let score = |index: usize| {
            let node = self.nth(index);
            let searched = if node.visits() == 0 { -1e5 } else { weight * node.value() };
            proved_score(node).unwrap_or(f64::from(noisy_logits[index]) + f64::from(searched))
        };
        indices.sort_unstable_by(|&a, &b| score(b).total_cmp(&score(a)));
    }

    /// Concludes with the improved policy: a softmax of the log priors plus the completed Q-values.
    #[inline(never)]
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
