//! The search of a game with nothing hidden, by whichever algorithm its options call for.

use agoge_engine::random::Rng;
use agoge_engine::{Bitboard, Game, Move, Rules, compiled_once};
use agoge_net::{Evaluator, NetEvaluator};

use crate::alphabeta::AlphaBeta;
use crate::{Algorithm, Line, SearchOptions, SearchResult, Searcher, Stop};

/// Both searches of one game. Neither takes much memory until it is used.
pub struct OpenSearch<'r, B: Bitboard> {
    rules: &'r Rules<B>,
    mcts: Searcher<'r, B>,
    alpha_beta: Option<AlphaBeta<'r, B>>,
    last: Algorithm,
    excluded: Vec<Move>,
    stop: Stop,
}

impl<'r, B: Bitboard> OpenSearch<'r, B> {
    pub fn new(rules: &'r Rules<B>) -> Self {
        Self {
            rules,
            mcts: Searcher::new(rules),
            alpha_beta: None,
            last: Algorithm::Mcts,
            excluded: Vec::new(),
            stop: Stop::default(),
        }
    }

    /// From now on, a search is cut short when `stop` falls due.
    pub fn heed(&mut self, stop: &Stop) {
        self.stop = stop.clone();
    }

    /// From now on, none of these root moves is chosen while there is another move.
    pub fn exclude(&mut self, moves: Vec<Move>) {
        self.excluded = moves;
    }

    /// Forgets, and keeps each search within about this many bytes.
    pub fn limit_memory(&mut self, bytes: usize) {
        self.mcts.limit_memory(bytes);
        self.alpha_beta().limit_memory(bytes);
    }

    /// Makes the next search owe nothing to those before it.
    pub fn forget(&mut self) {
        self.mcts.forget();
        self.alpha_beta.iter_mut().for_each(AlphaBeta::forget);
    }

    fn alpha_beta(&mut self) -> &mut AlphaBeta<'r, B> {
        self.alpha_beta.get_or_insert_with(|| AlphaBeta::new(self.rules))
    }

    /// [`OpenSearch::search`] with a net, which is what several crates call.
    pub fn search_with_net(
        &mut self,
        net: &mut NetEvaluator<B>,
        game: &Game<B>,
        options: &SearchOptions,
        noise: Option<&mut Rng>,
    ) -> SearchResult {
        type Search<B> = fn(
            &mut OpenSearch<B>,
            &mut NetEvaluator<B>,
            &Game<B>,
            &SearchOptions,
            Option<&mut Rng>,
        ) -> SearchResult;
        fn search<B: Bitboard>(
            search: &mut OpenSearch<B>,
            net: &mut NetEvaluator<B>,
            game: &Game<B>,
            options: &SearchOptions,
            noise: Option<&mut Rng>,
        ) -> SearchResult {
            search.search(net, game, options, noise)
        }
        compiled_once!(search::<B> as Search<B>)(self, net, game, options, noise)
    }

    /// Searches a position that has a legal move. With `noise`, a near-best move may be chosen.
    pub fn search(
        &mut self,
        evaluator: &mut impl Evaluator<B>,
        game: &Game<B>,
        options: &SearchOptions,
        noise: Option<&mut Rng>,
    ) -> SearchResult {
        let (stop, excluded) = (self.stop.clone(), self.excluded.clone());
        self.last = options.algorithm_for(self.rules, evaluator);
        match self.last {
            Algorithm::Mcts => {
                self.mcts.heed(&stop);
                self.mcts.exclude(excluded);
                self.mcts.search(evaluator, game, options, noise)
            }
            Algorithm::AlphaBeta => {
                let search = self.alpha_beta();
                search.heed(&stop);
                search.exclude(excluded);
                search.search(evaluator, game, options, noise)
            }
        }
    }

    /// The first `most` of the last search's principal variations, the best first.
    pub fn lines(&self, most: usize) -> Vec<Line> {
        let is_allowed = |line: &Line| !self.excluded.contains(&line.moves[0]);
        match (self.last, &self.alpha_beta) {
            (Algorithm::AlphaBeta, Some(search)) => search.lines().take(most).collect(),
            _ => self.mcts.lines().filter(is_allowed).take(most).collect(),
        }
    }
}
