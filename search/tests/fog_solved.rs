//! The fog's policy update on games that have been solved, against an exact best response.

use std::collections::HashMap;

use agoge_engine::language::built_in;
use agoge_engine::notation::fen;
use agoge_engine::{Bitboard, Color, Position, Rules, with_rules};
use agoge_net::softmax;
use agoge_search::FogOptions;

enum Node {
    /// White's pay-off.
    End(f32),
    Choice {
        situation: usize,
        children: Vec<Node>,
    },
}

/// The nodes that one side cannot tell apart.
struct Situation {
    side: Color,
    plies_left: u32,
    logits: Vec<f32>,
    policy: Vec<f32>,
    /// For each move, the mover's value times the chance of being here, and then that chance.
    totals: Vec<f32>,
    reach: f32,
}

#[derive(Default)]
struct Solver {
    situations: Vec<Situation>,
    by_history: HashMap<String, usize>,
}

impl Solver {
    fn grow<B: Bitboard>(
        &mut self,
        rules: &Rules<B>,
        position: &Position<B>,
        plies_left: u32,
        seen: [String; 2],
    ) -> Node {
        let (side, moves) = (position.side_to_move(), position.legal_moves(rules));
        let result = |position: &Position<B>| {
            position.outcome(rules).map(|end| end.payoff(Color::White).value())
        };
        if let Some(payoff) = result(position) {
            return Node::End(payoff);
        } else if plies_left == 1 {
            // A king that can be taken is in sight, so the last move needs no policy.
            return Node::End(
                moves.iter().find_map(|&mv| result(&position.after(rules, mv))).unwrap_or(0.0),
            );
        }
        let fresh = self.situations.len();
        let situation =
            *self.by_history.entry(format!("{side}{}", seen[side.index()])).or_insert(fresh);
        if situation == fresh {
            let (zeros, policy) =
                (vec![0.0; moves.len()], vec![1.0 / moves.len() as f32; moves.len()]);
            self.situations.push(Situation {
                side,
                plies_left,
                logits: zeros.clone(),
                policy,
                totals: zeros,
                reach: 0.0,
            });
        }
        let children = moves.iter().map(|&mv| {
            let next = position.after(rules, mv);
            let sees = |who: Color| {
                format!("{} {}", seen[who.index()], next.snapshot(rules, who).board_fen(rules))
            };
            self.grow(rules, &next, plies_left - 1, Color::BOTH.map(sees))
        });
        Node::Choice { situation, children: children.collect() }
    }

    /// White's value, gathering each move's worth on the way. `reach` is each side's own part of
    /// the chance of getting here.
    fn evaluate(&mut self, node: &Node, reach: [f32; 2]) -> f32 {
        let (index, children) = match node {
            Node::End(payoff) => return *payoff,
            Node::Choice { situation, children } => (*situation, children),
        };
        let side = self.situations[index].side;
        let (by_enemy, mut value) = (reach[(!side).index()], 0.0);
        for (nth, child) in children.iter().enumerate() {
            let (share, mut reach) = (self.situations[index].policy[nth], reach);
            reach[side.index()] *= share;
            let worth = self.evaluate(child, reach);
            self.situations[index].totals[nth] += by_enemy * side.pick(worth, -worth);
            value += share * worth;
        }
        self.situations[index].reach += by_enemy;
        value
    }

    fn survey(&mut self, root: &Node) -> f32 {
        for situation in &mut self.situations {
            situation.totals.fill(0.0);
            situation.reach = 0.0;
        }
        self.evaluate(root, [1.0; 2])
    }

    fn improve(&mut self, root: &Node, options: &FogOptions) {
        self.survey(root);
        for Situation { logits, policy, totals, reach, .. } in &mut self.situations {
            for (logit, total) in logits.iter_mut().zip(totals) {
                *logit = options.improve(*logit, *total / reach.max(f32::MIN_POSITIVE));
            }
            policy.copy_from_slice(logits);
            softmax(policy);
        }
    }

    /// White's value when `side` answers the other's policy perfectly, last decisions first.
    fn best_response(&mut self, root: &Node, side: Color, plies: u32) -> f32 {
        let kept: Vec<_> =
            self.situations.iter().map(|situation| situation.policy.clone()).collect();
        for plies_left in 1..=plies {
            self.survey(root);
            for Situation { policy, totals, .. } in
                self.situations.iter_mut().filter(|s| s.side == side && s.plies_left == plies_left)
            {
                let best = (0..totals.len()).max_by(|&a, &b| totals[a].total_cmp(&totals[b]));
                policy
                    .iter_mut()
                    .enumerate()
                    .for_each(|(nth, share)| *share = f32::from(Some(nth) == best));
            }
        }
        let value = self.survey(root);
        self.situations
            .iter_mut()
            .zip(kept)
            .for_each(|(situation, policy)| situation.policy = policy);
        value
    }
}

/// For each game, what a best response gains on average over the two sides.
fn exploitabilities(options: &FogOptions, updates: u32) -> Vec<f32> {
    let rows = include_str!("../../engine/tests/data/fog/solved.tsv").lines();
    let solve = |row: Vec<&str>| {
        let (plies, value): (u32, f32) = (row[2].parse().unwrap(), row[3].parse().unwrap());
        let mut solver = Solver::default();
        let root = with_rules!(built_in(row[1]).unwrap(), |rules| {
            solver.grow(rules, &fen::parse(rules, row[0]).unwrap(), plies, Default::default())
        });
        (0..updates).for_each(|_| solver.improve(&root, options));
        let [highest, lowest] = Color::BOTH.map(|side| solver.best_response(&root, side, plies));
        assert!(
            lowest - 1e-3 <= value && value <= highest + 1e-3,
            "{row:?}: {lowest} to {highest}"
        );
        (highest - lowest) / 2.0
    };
    rows.map(|line| solve(line.split('\t').collect())).collect()
}

fn summary(gains: &[f32]) -> (f32, f32) {
    (gains.iter().sum::<f32>() / gains.len() as f32, gains.iter().copied().fold(0.0, f32::max))
}

#[test]
fn small_steps_reach_a_policy_that_can_hardly_be_exploited() {
    let options = FogOptions { step: 0.2, mixing: 0.05, ..FogOptions::FOR_PLAY };
    let (uniform, _) = summary(&exploitabilities(&options, 0));
    let (mean, worst) = summary(&exploitabilities(&options, 1000));
    println!(
        "uniform play {uniform:.3}; after the updates {mean:.3} on average and {worst:.3} at worst"
    );
    let (playing, _) = summary(&exploitabilities(&FogOptions::FOR_PLAY, 100));
    println!("with the steps of play, {playing:.3} on average");
    assert!(uniform > 0.2 && worst < 0.1);
}
