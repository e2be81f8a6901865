//! Iterative deepening at the root, with aspiration windows, MultiPV, threads and the clock.

use std::thread;
use std::time::Instant;

use agoge_engine::random::{Rng, gumbel};
use agoge_engine::{Bitboard, Game, Move, Payoff, Position, Rules};
use agoge_net::{Evaluation, Evaluator};

use super::correction::pawn_kinds;
use super::pvs::Node;
use super::score::{self, INFINITY, Score, log2};
use super::table::Table;
use super::worker::{Scratch, Worker};
use crate::{Clock, Effort, Line, SearchOptions, SearchResult, Stop};

const MAX_DEPTH: i32 = 100;
const USUAL_TABLE_BYTES: usize = 128 << 20;
/// The first aspiration window reaches this many centipawns either way.
const ASPIRATION: Score = 20;
const MIN_ASPIRATION_DEPTH: i32 = 4;
/// The scale, in centipawns, of the Gumbel noise by which an opening varies.
const NOISE: f32 = 6.0;
/// On a clock, no iteration begins after this share of the move's allowance. The entries are for a best
/// move that has stood for no iteration, one, two and so on.
const ALLOWANCE_SHARES: [f32; 5] = [1.3, 0.9, 0.7, 0.6, 0.5];
/// The multiple of the allowance at which an iteration is cut short.
const MOST_ALLOWANCES: f32 = 2.5;

#[derive(Clone)]
struct RootMove {
    /// The move, and the principal variation after it.
    line: Vec<Move>,
    /// The score from the last search in which it was one of the best.
    score: Score,
    /// What the noise adds to its score, in choosing.
    bias: Score,
}

/// A score with a bias added. A proved one is left as it is, so that the quickest win is still the best.
fn biased(score: Score, bias: Score) -> Score {
    if score::is_proved(score) { score } else { score + bias }
}

/// How far the search of one position has come, so that a later call can go on from there.
#[derive(Clone, Default)]
struct Progress {
    /// The best first.
    moves: Vec<RootMove>,
    /// The last iteration that was completed.
    depth: i32,
    /// How many of the first moves have exact scores.
    lines: usize,
}

/// Alpha-beta search, with its table reused from move to move. It serves one game at a time, and one
/// evaluator until [`AlphaBeta::forget`] is called.
pub struct AlphaBeta<'r, B: Bitboard> {
    rules: &'r Rules<B>,
    table: Table,
    table_bytes: usize,
    scratch: Scratch,
    progress: Progress,
    /// The fingerprint of the game that `progress` belongs to.
    searched: Option<u64>,
    excluded: Vec<Move>,
    stop: Stop,
}

impl<'r, B: Bitboard> AlphaBeta<'r, B> {
    pub fn new(rules: &'r Rules<B>) -> Self {
        Self {
            rules,
            table: Table::default(),
            table_bytes: USUAL_TABLE_BYTES,
            scratch: Scratch::default(),
            progress: Progress::default(),
            searched: None,
            excluded: Vec::new(),
            stop: Stop::default(),
        }
    }

    /// From now on, a search is cut short when `stop` falls due.
    pub fn heed(&mut self, stop: &Stop) {
        self.stop = stop.clone();
    }

    /// Drops the table, and keeps later ones within this many bytes.
    pub fn limit_memory(&mut self, bytes: usize) {
        self.forget();
        self.table_bytes = bytes;
    }

    /// From now on, none of these root moves is chosen while there is another move.
    pub fn exclude(&mut self, moves: Vec<Move>) {
        self.searched = self.searched.filter(|_| moves == self.excluded);
        self.excluded = moves;
    }

    /// Drops all that earlier searches learned.
    pub fn forget(&mut self) {
        (self.table, self.scratch, self.searched) = Default::default();
    }

    /// Searches a position that has a legal move, going on from the last search if that was of the same
    /// game. With `noise`, a near-best move may be chosen.
    pub fn search<E: Evaluator<B>>(
        &mut self,
        evaluator: &mut E,
        game: &Game<B>,
        options: &SearchOptions,
        noise: Option<&mut Rng>,
    ) -> SearchResult {
        let began = options.effort.start_timing();
        let (position, legal) = (game.position(), game.legal_moves());
        let lines = options.lines.clamp(1, legal.len());
        let is_same = self.searched.replace(game.fingerprint()) == Some(game.fingerprint());
        if !is_same || lines > self.progress.lines {
            self.progress = Progress { lines, ..self.open(evaluator, position, &legal, noise) };
        }
        let (max_nodes, time, threads) = match options.effort {
            Effort::Simulations(nodes) => (nodes.into(), None, 1),
            Effort::Time(time) => (u64::MAX, Some(time), options.threads),
            Effort::Clock(clock) => {
                let time = clock.allowance().mul_f32(MOST_ALLOWANCES).min(clock.limit());
                (u64::MAX, Some(time), options.threads)
            }
        };
        self.table.renew(options.effort.rough_simulations() * threads, self.table_bytes);
        self.scratch.history.copy_from(game.history());
        let stop = self.stop.branch().at(began.zip(time).map(|(began, time)| began + time));
        let is_forced = legal.len() == 1 && began.is_some();
        let deepest = if is_forced { MIN_ASPIRATION_DEPTH } else { MAX_DEPTH };
        let max_depth = options.depth.map_or(deepest, |depth| deepest.min(depth.max(1).into()));
        let clock = if let Effort::Clock(clock) = options.effort { Some(clock) } else { None };

        let Self { rules, table, scratch, progress, .. } = self;
        let (rules, table, params, stop) = (*rules, &*table, &options.alpha_beta, &stop);
        let deepen = |evaluator: &mut E, scratch: &mut Scratch, progress: &mut Progress, clock| {
            let (nodes, root_depth, is_aborted) = (0, 0, false);
            let mut worker = Worker {
                rules,
                pawn_kinds: pawn_kinds(rules),
                table,
                params,
                evaluator,
                scratch,
                stop,
                nodes,
                max_nodes,
                root_depth,
                is_aborted,
            };
            worker.deepen(position, progress, max_depth, clock);
            worker.nodes
        };
        // Lazy SMP: the helpers search the same root, and help only through the table.
        let nodes = thread::scope(|scope| {
            let help = |_| {
                let mut own = (evaluator.clone(), scratch.clone(), progress.clone());
                let deepen = &deepen;
                scope.spawn(move || deepen(&mut own.0, &mut own.1, &mut own.2, None))
            };
            let helpers: Vec<_> = (1..threads).map(help).collect();
            let nodes = deepen(evaluator, scratch, progress, clock.zip(began));
            stop.request();
            nodes + helpers.into_iter().map(|helper| helper.join().unwrap_or(0)).sum::<u64>()
        });

        let best = &self.progress.moves[0];
        let (mv, value) = (best.line[0], score::value(best.score));
        SearchResult {
            best: mv,
            evaluation: Evaluation {
                value,
                draw: evaluator.evaluate(position).draw.min(1.0 - value.abs()),
            },
            proof: score::proof(best.score),
            policy: legal.into_iter().map(|other| (other, f32::from(other == mv))).collect(),
            simulations: nodes.try_into().unwrap_or(u32::MAX),
            depth: Some(self.progress.depth as u8),
        }
    }

    /// The root moves in the policy's order.
    fn open(
        &self,
        evaluator: &mut impl Evaluator<B>,
        position: &Position<B>,
        legal: &[Move],
        mut noise: Option<&mut Rng>,
    ) -> Progress {
        let mut logits = Vec::new();
        evaluator.logits(position, legal, &mut logits);
        let mut ranked: Vec<_> = logits.into_iter().zip(legal).collect();
        if legal.iter().any(|mv| !self.excluded.contains(mv)) {
            ranked.retain(|(_, mv)| !self.excluded.contains(mv));
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let root_move = |(_, &mv)| RootMove {
            line: vec![mv],
            score: 0,
            bias: noise.as_mut().map_or(0, |rng| (NOISE * gumbel(rng).min(3.0)) as Score),
        };
        Progress { moves: ranked.into_iter().map(root_move).collect(), ..Progress::default() }
    }

    /// The last search's principal variations, as many as it was asked for, the best first.
    pub fn lines(&self) -> impl Iterator<Item = Line> {
        self.progress.moves.iter().take(self.progress.lines).map(|root| Line {
            moves: root.line.clone(),
            value: score::value(root.score),
            proof: score::proof(root.score),
        })
    }
}

impl Progress {
    /// Whether every line is proved, by a search deep enough to have seen a quicker end.
    fn is_settled(&self) -> bool {
        self.moves.iter().take(self.lines).all(|root| {
            score::proof(root.score).is_some_and(|(_, plies)| self.depth >= 2 * i32::from(plies))
        })
    }
}

impl<B: Bitboard, E: Evaluator<B>> Worker<'_, B, E> {
    /// Searches a ply deeper each time, until a limit is reached. A `clock` comes with the moment at
    /// which the move began.
    fn deepen(
        &mut self,
        position: &Position<B>,
        progress: &mut Progress,
        max_depth: i32,
        clock: Option<(Clock, Instant)>,
    ) {
        self.scratch.frames[0].evaluation = self.evaluate(position);
        let (lines, mut stood) = (progress.lines.min(progress.moves.len()), 0);
        while progress.depth < max_depth && !progress.is_settled() {
            let favourite = progress.moves[0].line[0];
            self.root_depth = progress.depth + 1;
            for line in 0..lines {
                let was_lost = score::is_lost(progress.moves[line].score);
                self.aspire(position, &mut progress.moves[line..]);
                if self.is_aborted {
                    // A move that has not been searched yet may still save the game.
                    let score = &mut progress.moves[line].score;
                    if score::is_lost(*score) && !was_lost {
                        *score = score::of_likely(Payoff::Loss);
                    }
                    return;
                }
            }
            progress.moves[..lines].sort_by_key(|root| -biased(root.score, root.bias));
            progress.depth += 1;

            stood = if progress.moves[0].line[0] == favourite { stood + 1 } else { 0 };
            let share = ALLOWANCE_SHARES[stood.min(ALLOWANCE_SHARES.len() - 1)];
            if clock
                .is_some_and(|(clock, began)| began.elapsed() > clock.allowance().mul_f32(share))
            {
                return;
            }
        }
    }

    /// Puts the best of `moves` first, with its exact score. The window begins narrow, and widens until
    /// the score is inside it.
    fn aspire(&mut self, position: &Position<B>, moves: &mut [RootMove]) {
        let expected = biased(moves[0].score, moves[0].bias);
        let is_narrow = self.root_depth >= MIN_ASPIRATION_DEPTH && !score::is_proved(expected);
        let mut reach = if is_narrow { ASPIRATION + expected.abs() / 16 } else { 2 * INFINITY };
        let (mut alpha, mut beta) = (expected - reach, expected + reach);
        loop {
            let score = self.search_root(position, moves, alpha, beta);
            reach *= 2;
            if self.is_aborted || alpha < score && score < beta {
                return;
            } else if score <= alpha {
                alpha = score - reach;
            } else {
                beta = score + reach;
            }
        }
    }

    /// The best biased score among the moves. Each that beats alpha goes to the front at once, so an
    /// iteration that is cut short still counts.
    fn search_root(
        &mut self,
        position: &Position<B>,
        moves: &mut [RootMove],
        mut alpha: Score,
        beta: Score,
    ) -> Score {
        let (depth, mut best) = (self.root_depth, -INFINITY);
        for place in 0..moves.len() {
            let (mv, bias) = (moves[place].line[0], moves[place].bias);
            let node = Node {
                alpha: biased(alpha, -bias).max(-INFINITY),
                beta: biased(beta, -bias).min(INFINITY),
                depth,
                ply: 0,
                is_cut: false,
                may_skip_turn: false,
                excluded: None,
            };
            let lateness = log2(depth as f32) * log2(1.0 + place as f32);
            let reduction = (place > 0).then_some(self.params.reduction_by_place * lateness);
            let child = self.enter(position, mv, 0);
            let score = self.search_child(&child, node, depth - 1, reduction);
            self.leave();
            if self.is_aborted {
                break;
            }
            best = best.max(biased(score, bias));
            if biased(score, bias) > alpha {
                self.extend_line(mv, 0);
                moves[place].score = score;
                moves[place].line.clone_from(&self.scratch.frames[0].line);
                moves[..=place].rotate_right(1);
                alpha = biased(score, bias);
                if alpha >= beta {
                    break;
                }
            }
        }
        best
    }
}
