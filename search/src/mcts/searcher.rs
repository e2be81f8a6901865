//! A search from start to end, and what is kept of it for the next move.

use agoge_engine::random::Rng;
use agoge_engine::{Bitboard, Game, Move, Position, Rules};
use agoge_net::{Evaluation, Evaluator, Simd};

use super::descent::{Descent, Scratch, SharedSearch};
use super::transpositions::Transpositions;
use super::tree::{Node, Status, Tree};
use super::walls::WallSearch;
use crate::{Effort, SearchOptions, SearchResult, Stop};

/// Monte Carlo tree search, with its tree reused from move to move. It serves one game at a time,
/// and one evaluator until [`Searcher::forget`] is called.
pub struct Searcher<'r, B: Bitboard> {
    pub(super) rules: &'r Rules<B>,
    pub(super) tree: Tree,
    transpositions: Transpositions,
    scratch: Scratch<B>,
    simd: Simd,
    /// The start and the moves of the game that the tree was grown for.
    grown_for: Option<(Position<B>, Vec<Move>)>,
    /// The moves that are not to be chosen.
    pub(super) excluded: Vec<Move>,
    /// What the second decision of a turn needs, where the rules split one.
    pub(super) walls: Option<Box<WallSearch<'r, B>>>,
    /// Cuts a search short.
    pub(super) stop: Stop,
}

/// A search under way.
pub(super) struct Search<'a, 'r, B: Bitboard, E> {
    pub searcher: &'a mut Searcher<'r, B>,
    pub evaluator: &'a mut E,
    pub position: &'a Position<B>,
    pub options: &'a SearchOptions,
    pub simulations: u32,
}

/// The conclusion of a root search. Moves are numbered as the root's children are.
pub(super) struct Choice {
    pub best: usize,
    pub value: f32,
    pub policy: Vec<f32>,
}

impl<'r, B: Bitboard> Searcher<'r, B> {
    pub fn new(rules: &'r Rules<B>) -> Self {
        Self {
            rules,
            tree: Tree::default(),
            transpositions: Transpositions::default(),
            scratch: Scratch::default(),
            simd: Simd::best(),
            grown_for: None,
            excluded: Vec::new(),
            walls: None,
            stop: Stop::default(),
        }
    }

    /// From now on, a search is cut short when `stop` falls due.
    pub fn heed(&mut self, stop: &Stop) {
        self.stop = stop.clone();
    }

    /// Drops the tree, and keeps later ones within about this many bytes.
    pub fn limit_memory(&mut self, bytes: usize) {
        self.forget();
        self.tree = Tree::within(bytes);
    }

    /// From now on, none of these root moves is chosen while there is another move.
    pub fn exclude(&mut self, moves: Vec<Move>) {
        if moves != self.excluded {
            self.forget();
        }
        self.excluded = moves;
    }

    /// Drops the tree and the transposition table, so that the next search starts afresh.
    pub fn forget(&mut self) {
        self.grown_for = None;
        self.transpositions.clear();
    }

    /// Searches a position that has a legal move. With `noise`, the move is sampled from the
    /// near-best ones; without, it is the best found.
    #[inline(never)]
    pub fn search(
        &mut self,
        evaluator: &mut impl Evaluator<B>,
        game: &Game<B>,
        options: &SearchOptions,
        mut noise: Option<&mut Rng>,
    ) -> SearchResult {
        let excluded = self.excluded_decisions(game);
        let first = self.decide(evaluator, game, options, &excluded, noise.as_deref_mut());
        if self.rules.splits_turns() {
            self.place_wall(evaluator, game, options, first, noise)
        } else {
            first
        }
    }

    /// Searches for one decision. The `excluded` ones count as lost.
    #[inline(never)]
    pub(super) fn decide(
        &mut self,
        evaluator: &mut impl Evaluator<B>,
        game: &Game<B>,
        options: &SearchOptions,
        excluded: &[Move],
        noise: Option<&mut Rng>,
    ) -> SearchResult {
        let position = game.position();
        let root_evaluation = evaluator.evaluate(position);
        self.follow(game, root_evaluation, options);
        let mut search = Search { searcher: self, evaluator, position, options, simulations: 0 };
        search.descent().open_root();
        for node in search.moves().filter(|node| excluded.contains(&node.mv())) {
            node.set_statistics(1, -1.0, 0.0);
            node.prove(Status::Lost, 0);
        }
        search.look_for_a_win_in_one();
        let choice = match options.effort {
            Effort::Simulations(budget) if budget < options.halving_below => {
                search.by_halving(budget, root_evaluation.value, noise)
            }
            _ => search.by_puct(noise),
        };
        let best = search.searcher.tree.root_move(choice.best);
        let proof = best.proof();
        let value = proof.map_or(choice.value.clamp(-1.0, 1.0), |(payoff, _)| payoff.value());
        SearchResult {
            best: best.mv(),
            evaluation: Evaluation { value, draw: root_evaluation.draw.min(1.0 - value.abs()) },
            proof,
            policy: search.moves().map(Node::mv).zip(choice.policy).collect(),
            simulations: search.simulations,
            depth: None,
        }
    }

    /// Reuses the subtree that the game has gone into, if there is one, and otherwise starts a new
    /// tree.
    fn follow(&mut self, game: &Game<B>, root_evaluation: Evaluation, options: &SearchOptions) {
        let (start, mut moves) =
            self.grown_for.take().map_or((None, Vec::new()), |(start, moves)| (Some(start), moves));
        let since = game.moves().strip_prefix(moves.as_slice());
        let is_kept = start.as_ref() == Some(game.start())
            && since.is_some_and(|since| {
                since.iter().flat_map(|mv| mv.decisions()).all(|mv| self.tree.advance(mv))
            })
            && self.tree.root().moves() > 0;
        if !is_kept {
            self.tree.clear();
            self.tree.root().set_statistics(1, -root_evaluation.value, 0.0);
        }
        game.moves().clone_into(&mut moves);
        self.grown_for = Some((*game.start(), moves));
        self.scratch.begin(game.history());
        self.transpositions
            .renew(options.effort.rough_simulations() * options.threads, game.history().key());
    }
}

impl<B: Bitboard, E: Evaluator<B>> Search<'_, '_, B, E> {
    /// The root's children.
    pub fn moves(&self) -> impl Iterator<Item = &Node> + Clone {
        self.searcher.tree.children(self.searcher.tree.root())
    }

    /// Whether the root's result is proved.
    pub fn is_decided(&self) -> bool {
        self.searcher.tree.root().status() != Status::Open
    }

    /// Makes room in the tree for `threads` threads, and borrows what a [`Descent`] needs.
    pub fn parts(&mut self, threads: usize) -> (SharedSearch<'_, B>, &mut E, &mut Scratch<B>) {
        self.searcher.tree.make_room(threads);
        let Searcher { rules, tree, transpositions, scratch, simd, .. } = &mut *self.searcher;
        let shared = SharedSearch {
            rules,
            tree,
            transpositions,
            position: self.position,
            options: self.options,
            simd: *simd,
        };
        (shared, self.evaluator, scratch)
    }

    fn descent(&mut self) -> Descent<'_, B, E> {
        let (shared, evaluator, scratch) = self.parts(1);
        Descent::new(shared, evaluator, scratch)
    }

    /// A mate in one is looked for among all moves, since the policy may rank it last.
    fn look_for_a_win_in_one(&mut self) {
        let (rules, us) = (self.searcher.rules, self.position.side_to_move());
        for node in self.moves().filter(|node| node.visits() == 0) {
            let outcome = self.position.after(rules, node.mv()).outcome(rules);
            if outcome.is_some_and(|outcome| outcome.winner == Some(us)) {
                node.set_statistics(1, 1.0, 0.0);
                node.prove(Status::Won, 1);
            }
        }
        let is = |status| move |node: &Node| node.status() == status;
        let root = self.searcher.tree.root();
        match (self.moves().any(is(Status::Won)), self.moves().all(is(Status::Lost))) {
            (true, _) => root.set_status(Status::Lost),
            (_, true) => root.set_status(Status::Won),
            _ => root.set_status(Status::Open),
        }
    }
}

/// Orders proved moves: the quickest win is best, and the slowest loss is the least bad.
pub(super) fn proved_score(node: &Node) -> Option<f64> {
    let plies = f64::from(node.plies_to_end());
    match node.status() {
        Status::Won => Some(1e12 - plies),
        Status::Lost => Some(-1e12 + plies),
        _ => None,
    }
}
