//! One simulation: selection by PUCT, evaluation of a new leaf, and back-up of its value.

use std::ops::Range;

use agoge_engine::{Bitboard, History, Move, MoveKind, Payoff, Position, Rules};
use agoge_net::{Evaluator, Simd, softmax};

use super::transpositions::Transpositions;
use super::tree::{FIRST_CHILDREN, Node, Status, Tree};
use crate::SearchOptions;

/// The transposition key has the n-move clock in steps of this many plies, so that positions with
/// nearby clocks can share an entry.
const CLOCK_GRAIN: u16 = 16;
/// The typical standard deviation of the values backed up through a node. PUCT explores more above
/// it.
const TYPICAL_VALUE_DEVIATION: f32 = 0.25;
/// The weight, in visits, of that typical deviation as a prior for a node's own.
const PRIOR_VISITS: f32 = 3.0;
/// The share by which exploration grows with each doubling of a node's visits past
/// [`GROWTH_VISITS`].
const EXPLORATION_GROWTH: f32 = 0.25;
/// The visits at which exploration begins to grow noticeably, like lc0's `CPuctBase`.
const GROWTH_VISITS: f32 = 2048.0;

/// One thread's working memory, kept between searches so that they do not allocate.
#[derive(Clone, Default)]
pub struct Scratch<B: Bitboard> {
    /// The repetition history of the game, followed by that of the last simulation.
    history: History,
    /// The length of the history at the root.
    root_plies: usize,
    /// The last simulation's positions, each with its move and key. They are kept because the next
    /// simulation mostly begins with the same moves.
    line: Vec<(Move, Position<B>, u64)>,
    moves: Vec<Move>,
    priors: Vec<f32>,
    ranking: Vec<u32>,
}

impl<B: Bitboard> Scratch<B> {
    pub fn begin(&mut self, history: &History) {
        self.history.copy_from(history);
        self.root_plies = history.plies();
        self.line.clear();
    }

    /// Cuts the line to its first `depth` moves, and plays `mv` after them.
    #[inline(always)]
    fn branch(&mut self, rules: &Rules<B>, root: &Position<B>, depth: usize, mv: Move) {
        self.line.truncate(depth);
        self.line.push((mv, *self.line.last().map_or(root, |(_, position, _)| position), 0));
        let (_, position, key) = &mut self.line[depth];
        position.play(rules, mv);
        self.history.rewind(self.root_plies + depth);
        self.history.push(rules, mv, position);
        let clock = u64::from(position.clock() / CLOCK_GRAIN);
        *key = self.history.key() ^ clock.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }
}

/// What all the threads of a search see.
#[derive(Clone, Copy)]
pub struct SharedSearch<'a, B: Bitboard> {
    pub rules: &'a Rules<B>,
    pub tree: &'a Tree,
    pub transpositions: &'a Transpositions,
    pub position: &'a Position<B>,
    pub options: &'a SearchOptions,
    pub simd: Simd,
}

impl<B: Bitboard> SharedSearch<'_, B> {
    /// Whether the side that made a node's move also chooses among its children, having a wall to place.
    #[inline(always)]
    fn keeps_turn(&self, node: &Node) -> bool {
        self.rules.splits_turns() && node.mv().kind() != MoveKind::Wall
    }

    /// Turns a value for the side that made a node's move into one for the side that chooses there, or back.
    #[inline(always)]
    fn across(&self, node: &Node, value: f32) -> f32 {
        if self.keeps_turn(node) { value } else { -value }
    }

    /// Proves a node by what its best child is proved to be.
    fn prove(&self, node: &Node, best: Status, plies_to_end: u16) {
        match (self.keeps_turn(node), best) {
            (true, _) => node.prove(best, plies_to_end),
            (false, Status::Won) => node.prove(Status::Lost, plies_to_end + 1),
            (false, _) => node.prove(Status::Won, plies_to_end + 1),
        }
    }
}

/// One thread's runner of simulations on the shared tree.
pub struct Descent<'a, B: Bitboard, E> {
    shared: SharedSearch<'a, B>,
    evaluator: &'a mut E,
    scratch: &'a mut Scratch<B>,
    /// The nodes above the leaf, each with its position's key.
    path: Vec<(&'a Node, u64)>,
}

impl<'a, B: Bitboard, E: Evaluator<B>> Descent<'a, B, E> {
    pub fn new(
        shared: SharedSearch<'a, B>,
        evaluator: &'a mut E,
        scratch: &'a mut Scratch<B>,
    ) -> Self {
        Self { shared, evaluator, scratch, path: Vec::with_capacity(32) }
    }

    /// Gives the root all of its children.
    pub fn open_root(&mut self) {
        let tree = self.shared.tree;
        if tree.block(tree.root(), 0).is_empty() {
            self.expand(tree.root(), 0, 0..2);
        } else if tree.children(tree.root()).count() < tree.root().moves() {
            self.expand(tree.root(), 0, 1..2);
        }
    }

    /// Runs one simulation that starts with the move that PUCT chooses.
    pub fn simulate_from_root(&mut self) {
        let (tree, root) = (self.shared.tree, self.shared.tree.root());
        match self.select(root, [tree.block(root, 0), tree.block(root, 1)]) {
            Some(first) => self.simulate(first),
            None => self.prove_if_all_lose(root),
        }
    }

    /// Runs one simulation that starts with a move of the root's. The tree must have room.
    pub fn simulate(&mut self, first: &'a Node) {
        self.shared.simd.accelerate(
            #[inline(always)]
            || self.descend(first),
        );
    }

    #[inline(always)]
    fn descend(&mut self, first: &'a Node) {
        let SharedSearch { rules, tree, transpositions, position: root, .. } = self.shared;
        let mut node = first;
        self.path.clear();
        self.path.push((tree.root(), 0));
        let value = loop {
            let (visits, depth) = (node.visits(), self.path.len() - 1);
            match node.status() {
                Status::Open => {}
                Status::Busy => return,
                Status::Settled => break node.value(),
                Status::Won => break 1.0,
                Status::Lost => break -1.0,
            }
            if visits == 0 || self.scratch.line.get(depth).is_none_or(|step| step.0 != node.mv()) {
                self.scratch.branch(rules, root, depth, node.mv());
            }
            let (_, ref position, key) = self.scratch.line[depth];
            let (table_visits, table_value) = transpositions.get(key);
            if visits == 0 && self.score_if_terminal(node, position) {
                break node.value();
            } else if table_visits > visits {
                // A transposition has more visits, so this node borrows its value until it catches
                // up.
                break table_value;
            } else if visits == 0 {
                let value = node.while_busy(|| self.evaluator.evaluate(position)).value;
                let value = self.shared.across(node, value);
                transpositions.set(key, 1, value);
                break value;
            }
            self.path.push((node, key));
            let blocks = self.children(node, depth + 1);
            match self.select(node, blocks) {
                Some(child) => node = child,
                None => return self.prove_if_all_lose(node),
            }
        };
        self.back_up(node, value);
    }

    /// Gives a new leaf its value if it is terminal or a repetition, and returns whether it was.
    #[inline(always)]
    fn score_if_terminal(&self, node: &Node, position: &Position<B>) -> bool {
        let (rules, history, side) =
            (self.shared.rules, &self.scratch.history, position.side_to_move());
        let mover = if self.shared.keeps_turn(node) { side } else { !side };
        let (mut ending, mut likely) = (position.outcome(rules), Payoff::Draw);
        if ending.is_none() {
            // What has been repeated once can be repeated again, so the first time is enough to judge.
            let Some(repeated) = history.repetition(rules, position, 2) else { return false };
            likely = repeated.payoff(mover);
            ending = history.repetition(rules, position, rules.definition().n_fold_rule);
        }
        match ending.map(|outcome| outcome.payoff(mover)) {
            Some(Payoff::Win) => node.prove(Status::Won, 1),
            Some(Payoff::Loss) => node.prove(Status::Lost, 1),
            drawn => {
                let contempt = self.shared.options.contempt;
                let value = match drawn.unwrap_or(likely) {
                    Payoff::Draw if mover == self.shared.position.side_to_move() => 0.0 - contempt,
                    Payoff::Draw => contempt,
                    decided => decided.value(),
                };
                node.set_statistics(0, value, 0.0);
                node.set_status(Status::Settled);
            }
        }
        true
    }

    /// A node's two blocks of children, each made when it is first needed.
    #[inline(always)]
    fn children(&mut self, node: &'a Node, depth: usize) -> [&'a [Node]; 2] {
        let tree = self.shared.tree;
        let missing = match tree.block(node, 0).last() {
            None => Some(0),
            Some(last) if last.visits() > 0 && node.moves() > FIRST_CHILDREN => {
                tree.block(node, 1).is_empty().then_some(1)
            }
            Some(_) => None,
        };
        if let Some(block) = missing {
            node.while_busy(|| self.expand(node, depth, block..block + 1));
        }
        [tree.block(node, 0), tree.block(node, 1)]
    }

    /// Makes the given `blocks` of children for the node that is `depth` moves along the line.
    fn expand(&mut self, node: &Node, depth: usize, blocks: Range<usize>) {
        self.shared.simd.accelerate(
            #[inline(always)]
            || self.make_children(node, depth, blocks),
        );
    }

    #[inline(always)]
    fn make_children(&mut self, node: &Node, depth: usize, blocks: Range<usize>) {
        /// The low bits of a prior, which are replaced with the move's index to make one sort key.
        const INDEX: u32 = (1 << 13) - 1;
        let Scratch { line, moves, priors, ranking, .. } = &mut *self.scratch;
        let position =
            line[..depth].last().map_or(self.shared.position, |(_, position, _)| position);
        position.fill_decisions_inline(self.shared.rules, moves);
        self.evaluator.logits(position, moves, priors);
        priors.iter_mut().for_each(|logit| *logit *= self.shared.options.puct.sharpness);
        softmax(priors);
        // Priors are positive, so their bits sort as they do.
        ranking.clear();
        ranking.extend((0..).zip(&*priors).map(|(index, prior)| prior.to_bits() & !INDEX | index));
        let child = |key: u32| (moves[(key & INDEX) as usize], priors[(key & INDEX) as usize]);
        let (tree, first) = (self.shared.tree, moves.len().min(FIRST_CHILDREN));
        if blocks.contains(&0) {
            let mut best = [0; FIRST_CHILDREN];
            for mut key in ranking.iter().copied() {
                for held in &mut best {
                    (*held, key) = (key.max(*held), key.min(*held));
                }
            }
            tree.add_block(node, 0, moves.len(), best[..first].iter().map(|&key| child(key)));
        }
        if blocks.contains(&1) && first < moves.len() {
            ranking.sort_unstable();
            let others = ranking[..moves.len() - first].iter().rev();
            tree.add_block(node, 1, moves.len(), others.map(|&key| child(key)));
        }
    }

    /// Picks the child with the highest PUCT score, skipping those that are busy or lost. An
    /// unvisited child's value is its first-play urgency: the parent's value less `fpu_reduction`.
    #[inline(always)]
    fn select(&self, parent: &Node, blocks: [&'a [Node]; 2]) -> Option<&'a Node> {
        let (puct, visits) = (self.shared.options.puct, parent.visits() as f32);
        let variance = (parent.variance() * visits
            + PRIOR_VISITS * TYPICAL_VALUE_DEVIATION.powi(2))
            / (visits + PRIOR_VISITS);
        let deviation_factor =
            1.0 + puct.spread_weight * (variance.sqrt() / TYPICAL_VALUE_DEVIATION - 1.0);
        let growth = 1.0 + EXPLORATION_GROWTH * rough_log2(1.0 + visits / GROWTH_VISITS);
        let exploration_weight = puct.cpuct * deviation_factor * growth * visits.sqrt();
        let (mut best, mut highest) = (None, f32::MIN);
        for block in blocks {
            for child in block {
                let (visits, status) = (child.visits(), child.status());
                if status == Status::Busy || status == Status::Lost {
                    continue;
                } else if visits == 0 {
                    // Later children have lower priors, so none of them can beat this one.
                    let score = self.shared.across(parent, parent.value()) - puct.fpu_reduction
                        + exploration_weight * child.prior();
                    return if score > highest { Some(child) } else { best };
                }
                let score =
                    child.value() + exploration_weight * child.prior() / (visits + 1) as f32;
                if score > highest {
                    (best, highest) = (Some(child), score);
                }
            }
        }
        best
    }

    /// Adds a leaf's value to each node on the path, and passes proved wins and losses up
    /// (MCTS-Solver).
    #[inline(always)]
    fn back_up(&self, leaf: &Node, mut value: f32) {
        leaf.set_statistics(leaf.visits() + 1, value, leaf.variance());
        let mut below = leaf;
        for &(node, key) in self.path.iter().rev() {
            value = self.shared.across(node, value);
            let (visits, delta) = (node.visits() + 1, value - node.value());
            let share = 1.0 / visits as f32;
            let variance = (1.0 - share) * (node.variance() + share * delta * delta);
            node.set_statistics(visits, node.value() + share * delta, variance);
            match below.status() {
                Status::Won => self.shared.prove(node, Status::Won, below.plies_to_end()),
                Status::Lost => self.prove_if_all_lose(node),
                _ => {}
            }
            self.shared.transpositions.set(key, visits, node.value());
            below = node;
        }
    }

    /// Proves `node` if every move from it is proved lost.
    fn prove_if_all_lose(&self, node: &Node) {
        let replies = self.shared.tree.children(node);
        let lost = replies.clone().take_while(|reply| reply.status() == Status::Lost);
        if node.moves() > 0 && lost.count() == node.moves() {
            self.shared.prove(
                node,
                Status::Lost,
                replies.map(Node::plies_to_end).max().unwrap_or(0),
            );
        }
    }
}

/// A fast, piecewise linear approximation of log2, read from a float's bits.
#[inline(always)]
fn rough_log2(value: f32) -> f32 {
    value.to_bits() as i32 as f32 / (1 << 23) as f32 - 127.0
}
