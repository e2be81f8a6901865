//! The tree, and one simulation through it.

use std::ops::Range;

use agoge_engine::{Bitboard, History, Move, Payoff, Position, Rules};

use super::{Evaluator, softmax};
use crate::Stop;

/// About 100 MB. A full tree stops growing, and the search goes on refining what it has.
const MAX_NODES: usize = 4 << 20;
/// An untried move is taken to be this much worse than its parent's average.
const UNTRIED_PENALTY: f32 = 0.1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    Open,
    /// Keeps its first value: a draw, or a repetition that the rules have yet to count.
    Settled,
    /// Proved, for the side that moved here.
    Won,
    Lost,
}

/// A move and the position after it. Values are for the side that made the move.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub mv: Move,
    pub prior: f32,
    pub visits: u32,
    pub value: f32,
    first_child: u32,
    children: u16,
    /// Children are tried in order of prior, and sorted only as far as that takes: these many
    /// come first, then the best of the rest. Once proved, this is the plies to the end instead.
    tried: u16,
    pub status: Status,
}

impl Node {
    fn new(mv: Move, prior: f32) -> Self {
        Self {
            mv,
            prior,
            visits: 0,
            value: 0.0,
            first_child: 0,
            children: 0,
            tried: 0,
            status: Status::Open,
        }
    }

    fn children(&self) -> Range<usize> {
        self.first_child as usize..self.first_child as usize + usize::from(self.children)
    }

    pub fn plies_to_end(&self) -> u16 {
        self.tried
    }

    fn prove(&mut self, status: Status, plies_to_end: u16) {
        self.value = if status == Status::Won { 1.0 } else { -1.0 };
        (self.status, self.tried) = (status, plies_to_end);
    }
}

/// A search's working memory, kept between moves so that searching does not allocate.
pub struct Searcher<'r, B: Bitboard> {
    pub(super) rules: &'r Rules<B>,
    /// The root's moves come first; the root itself has no node.
    pub(super) nodes: Vec<Node>,
    pub(super) history: History,
    pub(super) moves: Vec<Move>,
    pub(super) logits: Vec<f32>,
    path: Vec<usize>,
    /// Cuts a search short.
    pub(crate) stop: Stop,
}

impl<'r, B: Bitboard> Searcher<'r, B> {
    pub fn new(rules: &'r Rules<B>) -> Self {
        let history = History::default();
        Self {
            rules,
            nodes: vec![],
            history,
            moves: vec![],
            logits: vec![],
            path: vec![],
            stop: Stop::default(),
        }
    }

    /// Appends a node for each legal move, and leaves their priors in `logits`.
    #[inline]
    pub(super) fn add_children(
        &mut self,
        evaluator: &mut impl Evaluator<B>,
        position: &Position<B>,
    ) {
        position.fill_legal_moves(self.rules, &mut self.moves);
        evaluator.logits(position, &self.moves, &mut self.logits);
        softmax(&mut self.logits);
        self.nodes
            .extend(self.moves.iter().zip(&self.logits).map(|(&mv, &prior)| Node::new(mv, prior)));
    }

    /// Runs one simulation that starts with the root's move number `first`.
    pub(super) fn simulate(
        &mut self,
        evaluator: &mut impl Evaluator<B>,
        root: &Position<B>,
        first: usize,
        exploration: f32,
    ) {
        let root_plies = self.history.plies();
        let (mut position, mut index) = (*root, first);
        self.path.clear();
        loop {
            let node = self.nodes[index];
            if node.status != Status::Open {
                break;
            }
            position.play(self.rules, node.mv);
            self.history.push(self.rules, &position);
            if node.visits == 0 {
                self.judge(evaluator, &position, index);
                break;
            }
            if node.children == 0 {
                if self.nodes.len() >= MAX_NODES {
                    break;
                }
                self.expand(evaluator, &position, index);
            }
            self.path.push(index);
            index = self.select(index, exploration);
        }
        self.history.rewind(root_plies);
        self.back_up(index);
    }

    /// Gives a new leaf its first value.
    #[inline(always)]
    fn judge(&mut self, evaluator: &mut impl Evaluator<B>, position: &Position<B>, index: usize) {
        let (rules, mover, node) = (self.rules, !position.side_to_move(), &mut self.nodes[index]);
        let mut ending = position.outcome(rules);
        // What has been repeated once can be repeated again, so the first time is enough to judge.
        if ending.is_none()
            && let Some(repeated) = self.history.repetition(rules, position, 2)
        {
            (node.status, node.value) = (Status::Settled, repeated.payoff(mover).value());
            ending = self.history.repetition(rules, position, rules.definition().n_fold_rule);
        }
        match ending.map(|outcome| outcome.payoff(mover)) {
            Some(Payoff::Win) => node.prove(Status::Won, 1),
            Some(Payoff::Loss) => node.prove(Status::Lost, 1),
            Some(Payoff::Draw) => (node.status, node.value) = (Status::Settled, 0.0),
            None if node.status == Status::Open => {
                node.value = -evaluator.prospects(position).value
            }
            None => {}
        }
    }

    fn expand(&mut self, evaluator: &mut impl Evaluator<B>, position: &Position<B>, index: usize) {
        let first = self.nodes.len();
        self.add_children(evaluator, position);
        let end = self.nodes.len();
        (self.nodes[index].first_child, self.nodes[index].children) =
            (first as u32, (end - first) as u16);
        bring_best_forward(&mut self.nodes[first..]);
    }

    #[inline(always)]
    fn select(&mut self, index: usize, exploration: f32) -> usize {
        let parent = self.nodes[index];
        let (children, tried) = (&mut self.nodes[parent.children()], usize::from(parent.tried));
        let urge = exploration * (parent.visits as f32).sqrt();
        let untried =
            children.get(tried).map(|next| -parent.value - UNTRIED_PENALTY + urge * next.prior);
        let mut best = (tried, untried.unwrap_or(f32::MIN));
        for (nth, child) in children[..tried].iter().enumerate() {
            let score = child.value + urge * child.prior / (child.visits + 1) as f32;
            if score > best.1 && child.status != Status::Lost {
                best = (nth, score);
            }
        }
        if best.0 == tried {
            bring_best_forward(&mut children[tried + 1..]);
            self.nodes[index].tried += 1;
        }
        parent.first_child as usize + best.0
    }

    #[inline(always)]
    fn back_up(&mut self, leaf: usize) {
        self.nodes[leaf].visits += 1;
        let (mut child, mut value) = (self.nodes[leaf], self.nodes[leaf].value);
        for &index in self.path.iter().rev() {
            let mut node = self.nodes[index];
            value = -value;
            node.visits += 1;
            node.value += (value - node.value) / node.visits as f32;
            if child.status == Status::Won {
                node.prove(Status::Lost, child.plies_to_end().saturating_add(1));
            } else if child.status == Status::Lost && node.tried == node.children {
                let replies = &self.nodes[node.children()];
                if replies.iter().all(|reply| reply.status == Status::Lost) {
                    let longest = replies.iter().map(Node::plies_to_end).max().unwrap_or(0);
                    node.prove(Status::Won, longest.saturating_add(1));
                }
            }
            (self.nodes[index], child) = (node, node);
        }
    }
}

#[inline(always)]
fn bring_best_forward(untried: &mut [Node]) {
    // Priors are positive, so their bits sort as they do; the maximum then needs no branch.
    let keys = untried
        .iter()
        .enumerate()
        .map(|(n, node)| u64::from(node.prior.to_bits()) << 32 | n as u64);
    if let Some(best) = keys.max() {
        untried.swap(0, best as u32 as usize);
    }
}
