//! The principal variations of a finished search, for people to read.

use agoge_engine::Bitboard;

use super::Searcher;
use super::puct::final_rank;
use super::tree::Node;
use crate::Line;

/// The longest line that is reported.
const MAX_PLIES: usize = 64;

impl<B: Bitboard> Searcher<'_, B> {
    /// A line for each move that the last search tried, the best first.
    pub fn lines(&self) -> impl Iterator<Item = Line> {
        let tried = |node| self.tree.children(node).filter(|child| child.visits() > 0);
        let better_first = |a: &&Node, b: &&Node| final_rank(b).total_cmp(&final_rank(a));
        let mut firsts: Vec<&Node> = tried(self.tree.root()).collect();
        firsts.sort_by(better_first);
        let lines = firsts.into_iter().map(move |first| {
            let nodes = std::iter::successors(Some(first), |node| tried(node).min_by(better_first));
            let proof = first.proof();
            Line {
                moves: self.whole_turns(nodes.take(MAX_PLIES).map(Node::mv).collect()),
                value: proof.map_or(first.value(), |(payoff, _)| payoff.value()),
                proof,
            }
        });
        lines.filter(|line| !line.moves.is_empty())
    }
}
