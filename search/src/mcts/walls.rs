//! The second decision of a turn that moves a piece and then places a wall.

use std::collections::BTreeSet;

use agoge_engine::random::Rng;
use agoge_engine::{Bitboard, Game, Move, Payoff};
use agoge_net::Evaluator;

use super::Searcher;
use super::puct::final_rank;
use super::tree::{Node, Status};
use crate::{Effort, SearchOptions, SearchResult};

/// With this many visits to the piece's move, the tree below it already tells the best wall.
const TELLING_VISITS: u32 = 200;
/// The simulations for a wall that a timed search had no time to look at.
const HASTY_SIMULATIONS: u32 = 32;

pub struct WallSearch<'r, B: Bitboard> {
    /// It has a tree of its own, so that the main one stays rooted at the start of the turn.
    searcher: Searcher<'r, B>,
    /// The whole turn that was chosen last.
    chosen: Move,
}

impl<B: Bitboard> Searcher<'_, B> {
    /// The first decisions that begin only excluded moves.
    pub(super) fn excluded_decisions(&self, game: &Game<B>) -> Vec<Move> {
        if self.excluded.is_empty() {
            return Vec::new();
        }
        let excluded: BTreeSet<Move> = self.excluded.iter().copied().collect();
        let allowed = game.legal_moves().into_iter().filter(|mv| !excluded.contains(mv));
        let allowed: BTreeSet<Move> = allowed.map(Move::without_wall).collect();
        excluded.into_iter().map(Move::without_wall).filter(|mv| !allowed.contains(mv)).collect()
    }

    /// Completes the turn that `first` begins. The policy is then that of both decisions, one after the other.
    #[inline(never)]
    pub(super) fn place_wall(
        &mut self,
        evaluator: &mut impl Evaluator<B>,
        game: &Game<B>,
        options: &SearchOptions,
        mut first: SearchResult,
        noise: Option<&mut Rng>,
    ) -> SearchResult {
        let of_this_move = self.excluded.iter().filter(|mv| mv.without_wall() == first.best);
        let excluded: Vec<Move> =
            of_this_move.filter_map(|mv| mv.wall().map(Move::walling)).collect();
        let known = self.wall_in_tree(first.best).filter(|(wall, _)| !excluded.contains(wall));
        let fresh =
            || Box::new(WallSearch { searcher: Searcher::new(self.rules), chosen: first.best });
        let walls = self.walls.get_or_insert_with(fresh);
        let (wall, policy) = known.unwrap_or_else(|| {
            let budget = match options.effort {
                Effort::Simulations(budget) => budget.min(TELLING_VISITS),
                _ => HASTY_SIMULATIONS,
            };
            let (mut halfway, effort) = (game.clone(), Effort::Simulations(budget));
            halfway.play(first.best);
            walls.searcher.forget();
            let options = SearchOptions { effort, ..*options };
            let second = walls.searcher.decide(evaluator, &halfway, &options, &excluded, noise);
            first.simulations += second.simulations;
            if let Some((Payoff::Win, _)) = second.proof {
                (first.proof, first.evaluation) = (second.proof, second.evaluation);
            }
            (second.best, second.policy)
        });
        walls.chosen = first.best.with_wall(wall.to());
        first.policy.extend(policy);
        SearchResult { best: walls.chosen, ..first }
    }

    /// The best wall after a root move and each wall's share of the visits, if the tree can tell.
    fn wall_in_tree(&self, mv: Move) -> Option<(Move, Vec<(Move, f32)>)> {
        let moved = self.tree.children(self.tree.root()).find(|node| node.mv() == mv)?;
        let walls = self.tree.children(moved);
        let best = walls.clone().max_by(|a, b| final_rank(a).total_cmp(&final_rank(b)))?;
        if best.status() == Status::Won {
            return Some((best.mv(), vec![(best.mv(), 1.0)]));
        }
        let visits: u32 = walls.clone().map(Node::visits).sum();
        let shares = walls.map(|wall| (wall.mv(), wall.visits() as f32 / visits as f32));
        (visits >= TELLING_VISITS && best.status() != Status::Lost)
            .then(|| (best.mv(), shares.collect()))
    }

    /// A line of decisions as whole turns. It is cut where a wall is missing, or is not the one that was chosen.
    pub(super) fn whole_turns(&self, decisions: Vec<Move>) -> Vec<Move> {
        let Some(WallSearch { chosen, .. }) = self.walls.as_deref() else { return decisions };
        let pairs = decisions.as_chunks().0.iter();
        let turns: Vec<Move> = pairs.map(|[mv, wall]| mv.with_wall(wall.to())).collect();
        let is_overruled = decisions[0] == chosen.without_wall() && turns.first() != Some(chosen);
        if is_overruled { vec![*chosen] } else { turns }
    }
}
