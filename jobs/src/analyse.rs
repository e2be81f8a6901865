//! The best lines of a position, and the mistakes of a game.

use agoge_engine::notation::{fen, san, uci};
use agoge_engine::random::seeded;
use agoge_engine::session::{self, Session};
use agoge_engine::{Bitboard, Color, Game, Move};
use agoge_net::sparse::SparseEvaluator;
use agoge_net::{Net, NetEvaluator, centipawns};
use agoge_search::fog::FogSearcher;
use agoge_search::{Line, OpenSearch, SearchOptions, SearchResult, Stop};
use anyhow::Result;
use serde::Serialize;

use crate::refuse;

/// A move is a mistake if it costs its side at least this share of the score.
const MISTAKE: f32 = 0.1;

/// A line of play, valued for White.
#[derive(Serialize)]
pub struct Variation {
    /// The moves in UCI, and in SAN with their numbers.
    pub moves: Vec<String>,
    pub san: Vec<String>,
    pub white_score: f32,
    pub centipawns: i32,
    /// The moves to a proved end, which are negative if Black wins.
    pub mate: Option<i32>,
}

/// What a search makes of one position.
#[derive(Serialize)]
pub struct Analysis {
    pub fen: String,
    /// `*` unless the game is over, and then there are no lines.
    pub result: &'static str,
    /// The plies that alpha-beta completed.
    pub depth: Option<u8>,
    pub nodes: u32,
    pub lines: Vec<Variation>,
}

/// One move of a game, beside the best one.
#[derive(Clone, Serialize)]
pub struct Judgement {
    /// The move's place in the game, from 1.
    pub ply: usize,
    pub side: &'static str,
    #[serde(rename = "move")]
    pub uci: String,
    /// The move in SAN with its number, as is `best`.
    pub san: String,
    pub best: String,
    /// White's expected score after the move.
    pub white_score: f32,
    /// The share of the score that the move cost its side.
    pub loss: f32,
}

/// What a search makes of every move of a game.
#[derive(Serialize)]
pub struct Review {
    /// White's expected score before the first move.
    pub white_score: f32,
    pub moves: Vec<Judgement>,
    /// The worst first.
    pub mistakes: Vec<Judgement>,
}

/// A net and its search, for the positions of one game.
pub struct Analyst<'a, B: Bitboard> {
    net: &'a Net<'a, B>,
    evaluator: NetEvaluator<'a, B>,
    search: OpenSearch<'a, B>,
    options: SearchOptions,
    stop: Stop,
}

fn white_score<B: Bitboard>(game: &Game<B>, movers_value: f32) -> f32 {
    (1.0 + game.position().side_to_move().pick(movers_value, -movers_value)) / 2.0
}

/// The moves as a game of their own, from the position that `game` has reached.
fn continuation<'r, B: Bitboard>(game: &Game<'r, B>, moves: &[Move]) -> Game<'r, B> {
    let mut line = Game::from_position(game.rules(), *game.position());
    moves.iter().for_each(|&mv| line.play(mv));
    line
}

impl Variation {
    fn new<B: Bitboard>(game: &Game<B>, line: &Line) -> Self {
        let (played, sign) =
            (continuation(game, &line.moves), game.position().side_to_move().pick(1, -1));
        Self {
            moves: played
                .replay()
                .map(|(position, mv)| uci::write(game.rules(), &position, mv))
                .collect(),
            san: san::numbered(&played),
            white_score: white_score(game, line.value),
            centipawns: sign * centipawns(line.value),
            mate: line
                .proof
                .map(|(payoff, plies)| sign * payoff as i32 * i32::from(plies.div_ceil(2))),
        }
    }
}

impl<'a, B: Bitboard> Analyst<'a, B> {
    /// Refuses a game that the net cannot judge. `options` are for each position.
    pub fn new(
        net: &'a Net<'a, B>,
        game: &Game<'a, B>,
        options: SearchOptions,
        stop: &Stop,
    ) -> Result<Self> {
        let rules = game.rules();
        if !rules.game_type().searches() {
            refuse!("with officers or contacts nobody searches, so there is no analysis");
        } else if rules.game_type().has_secret_set_up {
            refuse!(
                "with hidden ranks a position does not say what each side knows, so there is no analysis"
            );
        } else if let Some(piece) = rules.stranger(game.start()) {
            let (symbol, side) = (rules.symbol(piece), piece.color());
            refuse!("the net cannot judge `{symbol}`, a piece that {side} never has");
        }
        let evaluator = NetEvaluator::new(net).for_searches_of(options.effort.rough_simulations());
        let mut search = OpenSearch::new(rules);
        search.heed(stop);
        Ok(Self { net, evaluator, search, options, stop: stop.clone() })
    }

    /// In the fog there is one line of one move, from what the side to move has seen.
    #[inline(never)]
    fn search(&mut self, game: &Game<'a, B>) -> (SearchResult, Vec<Line>) {
        let (result, mut lines) = if game.rules().game_type().perfect_information {
            let result =
                self.search.search_with_net(&mut self.evaluator, game, &self.options, None);
            (result, self.search.lines(self.options.lines))
        } else {
            let evaluator = SparseEvaluator::new(self.net.sparse());
            let mut search = FogSearcher::new(game.rules(), evaluator, self.options);
            search.heed(&self.stop);
            let session: Box<dyn Session<B>> = session::start(game.clone());
            (search.search(session.view().fog(), &mut seeded(0, 0)), Vec::new())
        };
        if lines.is_empty() {
            lines.push(Line {
                moves: vec![result.best],
                value: result.evaluation.value,
                proof: None,
            });
        }
        (result, lines)
    }

    /// The best lines from the position that the game has reached.
    pub fn analyse(&mut self, game: &Game<'a, B>) -> Analysis {
        let fen = fen::write(game.rules(), game.position());
        if let Some(outcome) = game.outcome() {
            return Analysis {
                fen,
                result: outcome.result(),
                depth: None,
                nodes: 0,
                lines: Vec::new(),
            };
        }
        let (result, lines) = self.search(game);
        let lines = lines.iter().map(|line| Variation::new(game, line)).collect();
        Analysis { fen, result: "*", depth: result.depth, nodes: result.simulations, lines }
    }

    /// Searches every position of a game, the last first, so that what came later informs the earlier.
    pub fn review(&mut self, game: &Game<'a, B>) -> Result<Review> {
        let rules = game.rules();
        if !rules.game_type().perfect_information {
            refuse!(
                "a move in the fog is a gamble on what was hidden, so a game's mistakes cannot be told"
            );
        }
        let mut judge = |game: &Game<'a, B>| match game.position().outcome(rules) {
            Some(outcome) => ((1.0 + outcome.payoff(Color::White).value()) / 2.0, None),
            None => {
                let result = self.search(game).0;
                (white_score(game, result.evaluation.value), Some(result.best))
            }
        };
        let ended =
            game.outcome().map(|outcome| (1.0 + outcome.payoff(Color::White).value()) / 2.0);
        let (mut after, mut moves) = (ended.unwrap_or_else(|| judge(game).0), Vec::new());
        for (ply, &mv) in game.moves().iter().enumerate().rev() {
            let earlier = game.rewound(ply);
            let ((before, best), side) = (judge(&earlier), earlier.position().side_to_move());
            let name = |mv: Move| san::numbered(&continuation(&earlier, &[mv])).remove(0);
            let best = best.unwrap_or(mv);
            moves.push(Judgement {
                ply: ply + 1,
                side: side.pick("white", "black"),
                uci: uci::write(rules, earlier.position(), mv),
                san: name(mv),
                best: name(best),
                white_score: after,
                loss: if best == mv {
                    0.0
                } else {
                    side.pick(before - after, after - before).max(0.0)
                },
            });
            after = before;
        }
        moves.reverse();
        let mut mistakes: Vec<_> =
            moves.iter().filter(|one| one.loss >= MISTAKE).cloned().collect();
        mistakes.sort_by(|a, b| b.loss.total_cmp(&a.loss));
        Ok(Review { white_score: after, moves, mistakes })
    }
}
