//! What a finished search expects to happen, for people to read.

use agoge_engine::{Bitboard, Move, Payoff};

use super::Searcher;
use super::puct::standing;
use super::tree::Node;

const MAX_PLIES: usize = 64;

#[derive(Clone, Debug)]
pub struct Line {
    /// At least one.
    pub moves: Vec<Move>,
    /// For the side that makes the first of them.
    pub value: f32,
    pub proof: Option<(Payoff, u16)>,
}

impl<B: Bitboard> Searcher<'_, B> {
    /// A line for each move that the last search tried, the best first.
    pub fn lines(&self) -> impl Iterator<Item = Line> {
        let tried = |node| self.tree.children(node).filter(|child| child.visits() > 0);
        let better_first = |a: &&Node, b: &&Node| standing(b).total_cmp(&standing(a));
        let mut firsts: Vec<&Node> = tried(self.tree.root()).collect();
        firsts.sort_by(better_first);
        firsts.into_iter().map(move |first| {
            let nodes = std::iter::successors(Some(first), |node| tried(node).min_by(better_first));
            let proof = first.proof();
            Line {
                moves: nodes.take(MAX_PLIES).map(Node::mv).collect(),
                value: proof.map_or(first.value(), |(payoff, _)| payoff.value()),
                proof,
            }
        })
    }
}
