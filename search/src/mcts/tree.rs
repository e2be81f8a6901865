//! The tree's memory.
//!
//! Threads share it without locks. Every field is atomic, a node never moves while they run, and
//! children are written before they are linked. Two threads that update one node at the same
//! moment may lose a visit, which costs less than preventing it would.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU16, AtomicU32, AtomicUsize};

use agoge_engine::{Move, Payoff, Square};

/// The tree's largest size, which takes 128 MiB. Pruning needs half as much again for a moment.
pub const MAX_NODES: usize = 4 << 20;
/// The free nodes that each thread needs before a simulation: more than any position has moves.
const ROOM_FOR_EACH_THREAD: usize = 1 << 13;
/// The children in a node's first block. Few nodes get past their likeliest moves, so the rest are
/// made only when needed.
pub const FIRST_CHILDREN: usize = 6;

/// Whether a node can be searched further, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Open,
    /// Another thread is evaluating or expanding the node.
    Busy,
    /// The node keeps its first value: it is a draw, or a repetition that the rules have yet to
    /// count.
    Settled,
    /// A proved win for the side that moved here.
    Won,
    /// A proved loss for the side that moved here.
    Lost,
}

/// An atomic `f32`.
#[derive(Default)]
struct AtomicF32(AtomicU32);

impl AtomicF32 {
    #[inline(always)]
    fn get(&self) -> f32 {
        f32::from_bits(self.0.load(Relaxed))
    }

    #[inline(always)]
    fn set(&self, value: f32) {
        self.0.store(value.to_bits(), Relaxed);
    }
}

/// A move and the position after it. Values are for the side that made the move.
#[derive(Default)]
#[repr(align(32))]
pub struct Node {
    mv: AtomicU32,
    prior: AtomicF32,
    visits: AtomicU32,
    value: AtomicF32,
    variance: AtomicF32,
    /// Where the first children start, and where the others do; 0 until they are made.
    blocks: [AtomicU32; 2],
    moves: AtomicU16,
    /// The [`Status`] in three bits, under the plies to the end of a proved game.
    state: AtomicU16,
}

impl Node {
    #[inline(always)]
    pub fn reset(&self, mv: Move, prior: f32) {
        self.mv.store(mv.to_bits(), Relaxed);
        self.prior.set(prior);
        self.set_statistics(0, 0.0, 0.0);
        self.blocks.iter().for_each(|block| block.store(0, Relaxed));
        self.moves.store(0, Relaxed);
        self.set_status(Status::Open);
    }

    #[inline(always)]
    pub fn mv(&self) -> Move {
        Move::from_bits(self.mv.load(Relaxed))
    }

    #[inline(always)]
    pub fn prior(&self) -> f32 {
        self.prior.get()
    }

    #[inline(always)]
    pub fn visits(&self) -> u32 {
        self.visits.load(Relaxed)
    }

    #[inline(always)]
    pub fn value(&self) -> f32 {
        self.value.get()
    }

    #[inline(always)]
    pub fn variance(&self) -> f32 {
        self.variance.get()
    }

    #[inline(always)]
    pub fn set_statistics(&self, visits: u32, value: f32, variance: f32) {
        self.value.set(value);
        self.variance.set(variance);
        self.visits.store(visits, Relaxed);
    }

    #[inline(always)]
    pub fn status(&self) -> Status {
        match self.state.load(Relaxed) % 8 {
            0 => Status::Open,
            1 => Status::Busy,
            2 => Status::Settled,
            3 => Status::Won,
            _ => Status::Lost,
        }
    }

    #[inline(always)]
    pub fn set_status(&self, status: Status) {
        self.state.store(status as u16, Relaxed);
    }

    /// Marks the node busy while `work` runs, unless another thread proves it meanwhile.
    #[inline(always)]
    pub fn while_busy<T>(&self, work: impl FnOnce() -> T) -> T {
        let change = |from: Status, to: Status| {
            if self.status() == from {
                self.set_status(to);
            }
        };
        change(Status::Open, Status::Busy);
        let done = work();
        change(Status::Busy, Status::Open);
        done
    }

    pub fn plies_to_end(&self) -> u16 {
        self.state.load(Relaxed) / 8
    }

    /// A result that is certain, and in how many plies at most.
    pub fn proof(&self) -> Option<(Payoff, u16)> {
        match self.status() {
            Status::Won => Some((Payoff::Win, self.plies_to_end())),
            Status::Lost => Some((Payoff::Loss, self.plies_to_end())),
            _ => None,
        }
    }

    pub fn prove(&self, status: Status, plies_to_end: u16) {
        self.value.set(if status == Status::Won { 1.0 } else { -1.0 });
        self.state.store(plies_to_end.min(u16::MAX / 8) * 8 + status as u16, Relaxed);
    }

    /// The indices of the first children (`nth` is 0) or the others (1), by falling prior. The
    /// range is empty until they are made.
    #[inline(always)]
    fn block(&self, nth: usize) -> Range<usize> {
        let start = self.blocks[nth].load(Acquire) as usize;
        let moves = if start == 0 { 0 } else { self.moves() };
        start..start + [moves.min(FIRST_CHILDREN), moves.saturating_sub(FIRST_CHILDREN)][nth]
    }

    /// How many legal moves follow; 0 until it is expanded.
    #[inline(always)]
    pub fn moves(&self) -> usize {
        self.moves.load(Relaxed).into()
    }

    /// A copy with no children.
    fn childless_copy(&self) -> Self {
        let copy = Self::default();
        copy.reset(self.mv(), self.prior());
        copy.set_statistics(self.visits(), self.value(), self.variance());
        copy.state.store(self.state.load(Relaxed), Relaxed);
        copy
    }
}

/// The search tree, as one pool of nodes that threads allocate from.
#[derive(Default)]
pub struct Tree {
    nodes: Vec<Node>,
    used: AtomicUsize,
    root: usize,
    /// A lower limit than [`MAX_NODES`], if one has been set.
    max_nodes: Option<usize>,
}

impl Tree {
    /// An empty tree that takes about this many bytes at most.
    pub fn within(bytes: usize) -> Self {
        let nodes = (bytes / size_of::<Node>()).clamp(8 * ROOM_FOR_EACH_THREAD, MAX_NODES);
        Self { max_nodes: Some(nodes), ..Self::default() }
    }

    /// Leaves only a fresh root.
    pub fn clear(&mut self) {
        (self.root, self.used) = (0, AtomicUsize::new(1));
        self.make_room(1);
        // A wall always ends a turn, so the root's value is for the side that is not to move.
        self.root().reset(Move::walling(Square::default()), 1.0);
    }

    #[inline(always)]
    pub fn root(&self) -> &Node {
        &self.nodes[self.root]
    }

    #[inline(always)]
    pub fn block(&self, node: &Node, nth: usize) -> &[Node] {
        &self.nodes[node.block(nth)]
    }

    /// One of the root's children, all of which must have been made.
    #[inline(always)]
    pub fn root_move(&self, index: usize) -> &Node {
        let nth = usize::from(index >= FIRST_CHILDREN);
        &self.block(self.root(), nth)[index - nth * FIRST_CHILDREN]
    }

    /// The children of `node` that have been made so far.
    pub fn children(&self, node: &Node) -> impl Iterator<Item = &Node> + Clone {
        self.block(node, 0).iter().chain(self.block(node, 1))
    }

    /// Gives a node its first children (`nth` is 0) or the others (1). `moves` is its number of
    /// legal moves.
    #[inline(always)]
    pub fn add_block(
        &self,
        node: &Node,
        nth: usize,
        moves: usize,
        children: impl ExactSizeIterator<Item = (Move, f32)>,
    ) {
        let start = self.used.fetch_add(children.len(), Relaxed);
        for (child, (mv, prior)) in self.nodes[start..start + children.len()].iter().zip(children) {
            child.reset(mv, prior);
        }
        node.moves.store(moves as u16, Relaxed);
        node.blocks[nth].store(start as u32, Release);
    }

    /// Makes the child that `mv` leads to the root. Returns `false` if there is no such child.
    pub fn advance(&mut self, mv: Move) -> bool {
        let mut children = self.root().block(0).chain(self.root().block(1));
        children
            .find(|&child| self.nodes[child].mv() == mv)
            .map(|child| self.root = child)
            .is_some()
    }

    /// Whether there are enough free nodes for each of `threads` threads to begin a simulation.
    #[inline(always)]
    pub fn has_room(&self, threads: usize) -> bool {
        self.used.load(Relaxed) + threads * ROOM_FOR_EACH_THREAD <= self.nodes.len()
    }

    /// Grows the memory or, at its limit, prunes the tree.
    pub fn make_room(&mut self, threads: usize) {
        if self.has_room(threads) {
            return;
        }
        let least = 4 * threads * ROOM_FOR_EACH_THREAD;
        let most = self.max_nodes.unwrap_or(MAX_NODES);
        // Nodes outside the root's subtree are dead, and may be most of the pool.
        if self.root != 0 || self.nodes.len() >= most {
            self.prune(most / 2);
        }
        let size = (4 * self.used.load(Relaxed)).min(most).max(self.used.load(Relaxed) + least);
        if size > self.nodes.len() {
            self.nodes.reserve_exact(size - self.nodes.len());
            self.nodes.resize_with(size, Node::default);
        }
    }

    /// Keeps the root's subtree, less the children of its least visited nodes if it is over `most`.
    fn prune(&mut self, most: usize) {
        let thresholds = (0..u32::BITS).step_by(2).map(|power| 1 << power).chain([u32::MAX]);
        // Proofs are kept whole if they fit, since the game is to be won by them.
        let mut tries = [true, false]
            .into_iter()
            .flat_map(|proofs| thresholds.clone().map(move |visits| (visits, proofs)));
        let kept = tries
            .find_map(|(visits, proofs)| self.copy(visits, proofs, most))
            .expect("the root's own children fit");
        (self.root, self.used) = (0, AtomicUsize::new(kept.len()));
        self.nodes.iter_mut().zip(kept).for_each(|(node, copy)| *node = copy);
    }

    /// A compact copy of the root's subtree, less the children of nodes with under `fewest_visits`.
    /// Gives `None` if it would exceed `most` nodes.
    fn copy(&self, fewest_visits: u32, keeps_proofs: bool, most: usize) -> Option<Vec<Node>> {
        let (mut copies, mut pending) =
            (vec![self.root().childless_copy()], vec![(self.root(), 0)]);
        while let Some((original, copy)) = pending.pop() {
            let is_proved = keeps_proofs && matches!(original.status(), Status::Won | Status::Lost);
            if original.visits() < fewest_visits && !is_proved && copy != 0 {
                continue;
            } else if copies.len() + original.moves() > most {
                return None;
            }
            copies[copy].moves.store(original.moves() as u16, Relaxed);
            for nth in (0..2).filter(|&nth| !original.block(nth).is_empty()) {
                copies[copy].blocks[nth].store(copies.len() as u32, Relaxed);
                for child in self.block(original, nth) {
                    pending.extend((child.moves() > 0).then_some((child, copies.len())));
                    copies.push(child.childless_copy());
                }
            }
        }
        Some(copies)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Three moves from each node; the first has the most visits.
    fn grow(tree: &Tree, node: &Node, visits: u32, depth: u32) {
        node.set_statistics(visits, 0.5, 0.0);
        if depth > 0 {
            tree.add_block(node, 0, 3, (1..4).map(|n| (Move::from_bits(n), 0.3)));
            tree.children(node)
                .zip([2, 8, 8])
                .for_each(|(child, share)| grow(tree, child, visits / share, depth - 1));
        }
    }

    fn outline(tree: &Tree, node: &Node, fewest_visits: u32) -> Vec<(Move, u32)> {
        let children = tree.children(node).filter(|_| node.visits() >= fewest_visits);
        let below = children.flat_map(|child| outline(tree, child, fewest_visits));
        [(node.mv(), node.visits())].into_iter().chain(below).collect()
    }

    #[test]
    fn pruning_keeps_the_most_visited_part_of_the_roots_subtree() {
        let mut tree = Tree::default();
        tree.clear();
        grow(&tree, tree.root(), 1 << 20, 6);
        assert!(tree.advance(Move::from_bits(1)) && !tree.advance(Move::from_bits(9)));
        let (whole, busiest) =
            (outline(&tree, tree.root(), 0), outline(&tree, tree.root(), 1 << 14));
        tree.prune(1000);
        assert_eq!((outline(&tree, tree.root(), 0), tree.used.load(Relaxed)), (whole, 364));
        tree.prune(busiest.len());
        assert_eq!(outline(&tree, tree.root(), 0), busiest);
    }
}
