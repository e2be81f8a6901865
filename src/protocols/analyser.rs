//! A game and its search, in the words that both protocols use.

use std::time::{Duration, Instant};

use agoge_engine::notation::{fen, parse_move, uci};
use agoge_engine::random::Rng;
use agoge_engine::{Bitboard, Color, Game, Move, Outcome, Payoff, Piece, Rules, Square, Variant};
use agoge_net::{Evaluation, Net, NetEvaluator};
use agoge_search::{Algorithm, Clock, Effort, Line, OpenSearch, SearchOptions, Stop};

/// A timed search reports after this long, and then each time that its age has doubled.
const SHORTEST_REPORT_INTERVAL: Duration = Duration::from_millis(100);
const LONGEST_REPORT_INTERVAL: Duration = Duration::from_secs(1);
const SIMULATIONS_BETWEEN_REPORTS: u32 = 500_000;
/// The size of search for which the cache of evaluations is made.
const CACHED_SIMULATIONS: usize = 1 << 15;

/// The limits and options of one search. It ends at the first limit reached, and with none only
/// when it is stopped.
#[derive(Clone, Default)]
pub struct Limits {
    pub simulations: Option<u32>,
    pub depth: Option<u8>,
    pub time: Option<Duration>,
    pub clock: Option<Clock>,
    /// The moves to choose from; all, if empty.
    pub moves: Vec<String>,
    pub threads: usize,
    /// The number of variations to report (MultiPV).
    pub lines: usize,
    /// Whether the opening varies among near-best moves.
    pub varies: bool,
    /// The search that was asked for, if any.
    pub algorithm: Option<Algorithm>,
}

impl Limits {
    pub fn is_endless(&self) -> bool {
        self.simulations.is_none()
            && self.depth.is_none()
            && self.time.is_none()
            && self.clock.is_none()
    }

    /// These options with no limit.
    pub fn endless(&self) -> Self {
        Self { simulations: None, depth: None, time: None, clock: None, ..self.clone() }
    }

    pub fn limit_depth(&mut self, plies: u64) {
        self.depth = Some(plies.min(self.depth.unwrap_or(u8::MAX).into()) as u8);
    }

    pub fn limit_simulations(&mut self, most: u64) {
        self.simulations = Some(most.clamp(1, self.simulations.unwrap_or(1 << 31).into()) as u32);
    }
}

/// A principal variation and its score for the side to move.
pub struct Variation {
    /// At least one move, in UCI notation.
    pub moves: Vec<String>,
    pub evaluation: Evaluation,
    /// Moves to a proved end: negative if it is a loss.
    pub mate: Option<i32>,
}

/// What a search has found so far.
pub struct Analysis {
    /// The move that would be played comes first.
    pub variations: Vec<Variation>,
    pub simulations: u64,
    /// The plies that alpha-beta has completed.
    depth: Option<u8>,
    pub time: Duration,
}

impl Analysis {
    /// The depth to report. MCTS has none, so the line's length stands in for it.
    pub fn depth_of(&self, variation: &Variation) -> usize {
        self.depth.map_or(variation.moves.len(), usize::from)
    }
}

/// A legal move, with what a GUI that does not know the rules must be told of it.
pub struct LegalMove {
    pub uci: String,
    pub mv: Move,
    pub piece: Piece,
    /// Where the piece ends up, which in castling is not the move's target.
    pub landing: Square,
    /// The pieces, the mover's own included, that are gone from the board afterwards.
    pub lost: Vec<(Square, Piece)>,
}

/// A game of one variant and a search of it, whatever its bitboard type. A method that fails leaves
/// the game as it was.
pub trait Analyser: Send {
    fn variant(&self) -> &Variant;
    /// Sets up a FEN, or else the start position, and plays the moves from there.
    fn set_game(&mut self, fen: Option<&str>, moves: &[&str]) -> Result<(), String>;
    fn play(&mut self, mv: &str) -> Result<(), String>;
    fn take_back(&mut self, plies: usize);
    /// Drops the search tree, so that the next search owes nothing to those before it.
    fn forget(&mut self);
    fn limit_memory(&mut self, bytes: usize);
    fn legal_moves(&self) -> Vec<LegalMove>;
    fn mover(&self) -> Color;
    fn plies(&self) -> usize;
    fn outcome(&self) -> Option<Outcome>;
    /// Searches, and gives the best line, which is empty if there is no legal move.
    fn think(&mut self, limits: &Limits, stop: &Stop, report: &dyn Fn(&Analysis)) -> Vec<String>;
}

/// An [`Analyser`] that searches with a net.
pub struct NetAnalyser<'a, B: Bitboard> {
    variant: &'a Variant,
    evaluator: NetEvaluator<'a, B>,
    searcher: OpenSearch<'a, B>,
    game: Game<'a, B>,
    /// The search of the level that caps the engine's strength, if there is one.
    handicap: Option<SearchOptions>,
    rng: Rng,
}

impl<'a, B: Bitboard> NetAnalyser<'a, B> {
    /// The variant must have no fog.
    pub fn new(
        variant: &'a Variant,
        rules: &'a Rules<B>,
        net: &'a Net<'a, B>,
        handicap: Option<SearchOptions>,
        rng: Rng,
    ) -> Self {
        let (searcher, game) = (OpenSearch::new(rules), Game::new(rules));
        let evaluator = NetEvaluator::new(net).for_searches_of(CACHED_SIMULATIONS);
        Self { variant, evaluator, searcher, game, handicap, rng }
    }

    /// The search for these limits. A level's is MCTS, and so is one that only a count or a depth limits.
    fn algorithm(&self, limits: &Limits) -> Algorithm {
        let timed = limits.clock.map(Effort::Clock).or(limits.time.map(Effort::Time));
        let effort = timed.or(limits.is_endless().then_some(Effort::Time(Duration::MAX)));
        let effort = effort.filter(|_| limits.simulations.is_none());
        let usual = SearchOptions::for_play(effort.unwrap_or(Effort::Simulations(1)));
        let options = SearchOptions { algorithm: limits.algorithm, ..usual };
        self.handicap.unwrap_or(options).algorithm_for(self.game.rules(), &self.evaluator)
    }

    /// The effort for the next part of a search, and whether that is its last.
    fn next_effort(&self, limits: &Limits, so_far: &Analysis) -> (Effort, bool) {
        let level = self.handicap.map(|options| options.effort.rough_simulations() as u32);
        // MCTS has no fixed depth, so each ply doubles its simulations.
        let depth = limits.depth.filter(|_| self.algorithm(limits) == Algorithm::Mcts);
        let counts = [
            limits.simulations,
            depth.map(|plies| 8 << plies.min(20)),
            level.filter(|_| !limits.is_endless()),
        ];
        if let Some(most) = counts.into_iter().flatten().min() {
            let left = most.saturating_sub(so_far.simulations as u32);
            let count = left.min(SIMULATIONS_BETWEEN_REPORTS);
            return (Effort::Simulations(count), count == left);
        } else if let Some(clock) = limits.clock {
            return (Effort::Clock(clock), true);
        }
        let left = limits.time.map_or(Duration::MAX, |time| time.saturating_sub(so_far.time));
        let time = so_far.time.clamp(SHORTEST_REPORT_INTERVAL, LONGEST_REPORT_INTERVAL).min(left);
        (Effort::Time(time), time == left)
    }

    fn variation(&self, line: &Line, draw: f32) -> Variation {
        let (rules, mut position) = (self.game.rules(), *self.game.position());
        let spell = |&mv: &Move| {
            let text = uci::write(rules, &position, mv);
            position.play(rules, mv);
            text
        };
        let moves_to =
            |(payoff, plies): (Payoff, u16)| payoff as i32 * i32::from(plies.div_ceil(2));
        Variation {
            moves: line.moves.iter().map(spell).collect(),
            evaluation: Evaluation { value: line.value, draw: draw.min(1.0 - line.value.abs()) },
            mate: line.proof.map(moves_to),
        }
    }
}

impl<B: Bitboard> Analyser for NetAnalyser<'_, B> {
    fn variant(&self) -> &Variant {
        self.variant
    }

    fn set_game(&mut self, text: Option<&str>, moves: &[&str]) -> Result<(), String> {
        let rules = self.game.rules();
        let start = text.map_or(Ok(*rules.start()), |text| fen::parse(rules, text));
        let mut game = Game::from_position(rules, start.map_err(|error| error.to_string())?);
        if let Some(piece) = rules.stranger(game.start()) {
            return Err(format!("{} never has `{}`", piece.color(), rules.symbol(piece)));
        }
        for (number, text) in (1..).zip(moves) {
            let mv = parse_move(rules, game.position(), text);
            game.play(mv.map_err(|error| format!("move {number}: {error}"))?);
        }
        self.game = game;
        Ok(())
    }

    fn play(&mut self, text: &str) -> Result<(), String> {
        let mv = parse_move(self.game.rules(), self.game.position(), text);
        mv.map(|mv| self.game.play(mv)).map_err(|error| error.to_string())
    }

    fn take_back(&mut self, plies: usize) {
        self.game = self.game.rewound(self.plies().saturating_sub(plies));
    }

    fn forget(&mut self) {
        self.searcher.forget();
    }

    fn limit_memory(&mut self, bytes: usize) {
        self.searcher.limit_memory(bytes);
    }

    fn legal_moves(&self) -> Vec<LegalMove> {
        let (rules, position) = (self.game.rules(), self.game.position());
        let describe = |mv: Move| {
            let (next, landing) = (position.after(rules, mv), rules.landing(mv));
            let is_lost = |&(square, piece): &(Square, Piece)| {
                let now = next.at(if square == mv.from() { landing } else { square });
                now.is_none_or(|now| now.color() != piece.color())
            };
            let captures = position.victim(mv).is_some();
            let lost = position.pieces().filter(|_| captures).filter(is_lost).collect();
            LegalMove {
                uci: uci::write(rules, position, mv),
                mv,
                piece: position.mover(mv),
                landing,
                lost,
            }
        };
        self.game.legal_moves().into_iter().map(describe).collect()
    }

    fn mover(&self) -> Color {
        self.game.position().side_to_move()
    }

    fn plies(&self) -> usize {
        self.game.moves().len()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.game.outcome()
    }

    fn think(&mut self, limits: &Limits, stop: &Stop, report: &dyn Fn(&Analysis)) -> Vec<String> {
        let (began, rules, position) = (Instant::now(), self.game.rules(), *self.game.position());
        if position.legal_moves(rules).is_empty() {
            return Vec::new();
        }
        let parsed = limits.moves.iter().filter_map(|text| parse_move(rules, &position, text).ok());
        let allowed: Vec<Move> = parsed.collect();
        let is_allowed = |mv: &Move| allowed.is_empty() || allowed.contains(mv);
        self.searcher
            .exclude(self.game.legal_moves().into_iter().filter(|mv| !is_allowed(mv)).collect());
        let longest = limits.time.into_iter().chain(limits.clock.map(Clock::limit)).min();
        let stop = stop.at(longest.map(|time| began + time));
        self.searcher.heed(&stop);
        let mut analysis =
            Analysis { variations: Vec::new(), simulations: 0, depth: None, time: Duration::ZERO };
        loop {
            let (effort, is_last) = self.next_effort(limits, &analysis);
            let usual = self.handicap.unwrap_or(SearchOptions::for_play(effort));
            let Limits { threads, depth, lines, .. } = *limits;
            let algorithm = Some(self.algorithm(limits));
            let options = SearchOptions { effort, algorithm, threads, depth, lines, ..usual };
            let varies =
                (limits.varies || self.handicap.is_some()) && self.plies() < options.varied_plies;
            let noise = varies.then_some(&mut self.rng);
            let result =
                self.searcher.search_with_net(&mut self.evaluator, &self.game, &options, noise);
            let mut lines = self.searcher.lines(usize::MAX);
            lines.sort_by_key(|line| line.moves[0] != result.best);
            if lines.is_empty() {
                let moves = vec![result.best];
                lines.push(Line { moves, value: result.evaluation.value, proof: None });
            }
            let shown = lines.iter().take(limits.lines.max(1));
            analysis = Analysis {
                variations: shown
                    .map(|line| self.variation(line, result.evaluation.draw))
                    .collect(),
                simulations: analysis.simulations + u64::from(result.simulations),
                depth: result.depth,
                time: began.elapsed(),
            };
            if result.simulations > 0 || analysis.simulations == 0 {
                report(&analysis);
            }
            let is_deep_enough =
                result.depth.zip(depth).is_some_and(|(done, wanted)| done >= wanted);
            let is_proved = result.proof.is_some() && result.depth.is_none();
            let is_settled =
                is_proved || is_deep_enough || result.policy.len() == 1 || result.simulations == 0;
            // An analysis that has nothing more to find must still wait to be stopped.
            while is_settled && limits.is_endless() && !stop.is_due() {
                std::thread::sleep(Duration::from_millis(2));
            }
            if is_last || is_settled || stop.is_due() {
                return analysis.variations.swap_remove(0).moves;
            }
        }
    }
}
