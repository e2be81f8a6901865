//! Positions from the main games in which one move wins, and the net would hardly have thought of it.

use agoge_engine::notation::{fen, uci};
use agoge_engine::{Bitboard, Game, Move};
use agoge_net::{Evaluator, Net, NetEvaluator, softmax};
use agoge_search::{Algorithm, Effort, Line, OpenSearch, SearchOptions, Stop};
use agoge_store::RunError;
use rayon::prelude::*;

use super::context::Context;
use super::series::{Series, Trial};
use crate::verdict::Puzzle;

const WANTED: usize = 3;
/// The games that are looked through at once.
const BATCH: usize = 8;
const MOST_GAMES: u64 = 2000;
/// The nodes of the search that spots a puzzle, and of the one that checks it.
const SCREENING_NODES: u32 = 1500;
const CHECKING_NODES: u32 = 100_000;
/// The solution's value must be at least this, which is a score of 85%.
const WINNING: f32 = 0.7;
/// No other move's may be above this, a score of 60%. Nor may the net's own value, before any search.
const LEVEL: f32 = 0.2;
/// A position that the net values under this is not searched: it seldom hides a win.
const HOPELESS: f32 = -0.7;
/// The most probability that the policy may give the solution.
const SURPRISING: f32 = 0.15;
const SHOWN_PLIES: usize = 7;

struct Finder<'a, B: Bitboard> {
    evaluator: NetEvaluator<'a, B>,
    search: OpenSearch<'a, B>,
}

impl<B: Bitboard> Finder<'_, B> {
    fn lines(&mut self, game: &Game<B>, nodes: u32, lines: usize) -> Vec<Line> {
        let (algorithm, usual) =
            (Some(Algorithm::AlphaBeta), SearchOptions::for_play(Effort::Simulations(nodes)));
        self.search.search_with_net(
            &mut self.evaluator,
            game,
            &SearchOptions { algorithm, lines, ..usual },
            None,
        );
        self.search.lines(lines)
    }

    fn is_surprising(&mut self, game: &Game<B>, mv: Move) -> bool {
        let (moves, mut policy) = (game.legal_moves(), Vec::new());
        self.evaluator.logits(game.position(), &moves, &mut policy);
        softmax(&mut policy);
        moves.into_iter().zip(policy).any(|(other, share)| other == mv && share <= SURPRISING)
    }

    fn puzzle(&mut self, game: &Game<B>) -> Option<Puzzle> {
        if !(HOPELESS..=LEVEL).contains(&self.evaluator.evaluate(game.position()).value) {
            return None;
        }
        let glimpse = self.lines(game, SCREENING_NODES, 1).pop()?;
        if glimpse.value < WINNING || !self.is_surprising(game, glimpse.moves[0]) {
            return None;
        }
        let [best, second] = &self.lines(game, CHECKING_NODES, 2)[..] else { return None };
        let holds =
            best.moves[0] == glimpse.moves[0] && best.value >= WINNING && second.value <= LEVEL;
        let mut line = Game::from_position(game.rules(), *game.position());
        best.moves.iter().take(SHOWN_PLIES).for_each(|&mv| line.play(mv));
        holds.then(|| Puzzle {
            fen: fen::write(game.rules(), game.position()),
            line: line
                .replay()
                .map(|(position, mv)| uci::write(game.rules(), &position, mv))
                .collect(),
            score: f64::from(1.0 + best.value) / 2.0,
            next_best_score: f64::from(1.0 + second.value) / 2.0,
            is_proved: best.proof.is_some(),
        })
    }
}

/// The first puzzle in a game. Both sides' moves are looked at, since a win may have been missed.
fn first_in<B: Bitboard>(played: &Game<B>, net: &Net<B>, stop: &Stop) -> Option<Puzzle> {
    let evaluator = NetEvaluator::new(net).for_searches_of(SCREENING_NODES as usize);
    let mut finder = Finder { evaluator, search: OpenSearch::new(played.rules()) };
    finder.search.heed(stop);
    let mut game = played.rewound(0);
    let found = played.moves().iter().take_while(|_| !stop.is_due()).find_map(|&mv| {
        let puzzle = finder.puzzle(&game);
        game.play(mv);
        puzzle
    });
    // A search that was cut short has checked nothing.
    found.filter(|_| !stop.is_due())
}

/// Looks for puzzles in a `share` of the time left.
pub fn find<B: Bitboard>(
    context: &Context<B>,
    usual: &Series,
    share: f64,
) -> Result<Vec<Puzzle>, RunError> {
    let (rules, net) = (context.rules, context.roster.net(&context.strongest.id)?.0);
    let mut puzzles: Vec<Puzzle> = Vec::new();
    if !rules.game_type().perfect_information
        || rules.splits_turns()
        || !NetEvaluator::new(&net).is_cheap()
    {
        return Ok(puzzles);
    }
    let quota = context.quota("puzzles", share, MOST_GAMES, |games| games / 20);
    let (stop, count) =
        (context.stop.at(quota.last_start), usual.trials.len().min(quota.games as usize));
    for batch in usual.trials[..count].chunks(BATCH).take_while(|_| !stop.is_due()) {
        let in_trial = |trial: &Trial| first_in(&trial.replay(rules), &net, &stop);
        for puzzle in batch.par_iter().filter_map(in_trial).collect::<Vec<_>>() {
            if puzzles.len() < WANTED && puzzles.iter().all(|other| other.line[0] != puzzle.line[0])
            {
                puzzles.push(puzzle);
            }
        }
        if puzzles.len() == WANTED {
            break;
        }
    }
    Ok(puzzles)
}
