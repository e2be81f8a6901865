//! The engine's side of UCI, with variants as Fairy-Stockfish has them.

use std::time::Duration;

use agoge_engine::notation::plain_name;
use agoge_engine::{Bitboard, Color, Kind, Payoff, Rules, with_rules};
use agoge_net::centipawns;
use agoge_search::{Algorithm, Clock, MOVE_OVERHEAD};

use super::analyser::{Analysis, Limits};
use super::queue::{CommandQueue, Urgency};
use super::{Analyser, MAX_LINES, MAX_THREADS, NAME, say, usual_variant};

pub const COMMANDS: [&str; 9] =
    ["uci", "isready", "setoption", "ucinewgame", "position", "go", "stop", "ponderhit", "quit"];
const GO_WORDS: [&str; 12] = [
    "searchmoves",
    "ponder",
    "wtime",
    "btime",
    "winc",
    "binc",
    "movestogo",
    "depth",
    "nodes",
    "mate",
    "movetime",
    "infinite",
];
/// The values of the option `Search`.
const SEARCHES: [(&str, Option<Algorithm>); 3] =
    [("auto", None), ("mcts", Some(Algorithm::Mcts)), ("alphabeta", Some(Algorithm::AlphaBeta))];
/// Longer times are cut to this, so that a deadline cannot overflow.
const MAX_MILLISECONDS: u64 = 1 << 36;

/// The most that a search takes, in MiB. A larger `Hash` is allowed, and goes unused.
const USUAL_HASH: usize = 128;
const MAX_HASH: usize = 1 << 25;
const MAX_OVERHEAD_MILLISECONDS: usize = 60_000;

/// The state that the GUI's commands have set.
struct Conversation<'s, 'a> {
    analysers: &'s mut [Box<dyn Analyser + 'a>],
    chosen: usize,
    /// What every search starts from.
    limits: Limits,
    shows_chances: bool,
    ponders: bool,
    overhead: Duration,
    /// Whether the last variant, or the last position, was refused. The game that the engine holds is
    /// then not the GUI's.
    lacks_variant: bool,
    lacks_position: bool,
}

/// A command's words. The protocol has an engine skip unknown words, and read on from the first
/// that it knows.
fn words_of(line: &str) -> Vec<&str> {
    line.split_whitespace().skip_while(|word| !COMMANDS.contains(word)).collect()
}

/// A variant's name as one word.
fn name_of(analyser: &dyn Analyser) -> String {
    analyser.variant().name.replace(char::is_whitespace, "_")
}

pub fn run(analysers: &mut [Box<dyn Analyser + '_>], queue: &mut CommandQueue, limits: Limits) {
    let mut conversation = Conversation {
        chosen: usual_variant(analysers),
        analysers,
        limits,
        shows_chances: false,
        ponders: false,
        overhead: MOVE_OVERHEAD,
        lacks_variant: false,
        lacks_position: false,
    };
    while let Some(line) = queue.next() {
        let done = match words_of(&line)[..] {
            ["quit", ..] => return,
            ["setoption", "name", ref rest @ ..] => conversation.set_option(rest),
            ["position", ref rest @ ..] => {
                let set = conversation.set_position(rest);
                conversation.lacks_position = set.is_err();
                set
            }
            ref others => {
                conversation.obey(others, queue);
                Ok(())
            }
        };
        if let Err(cause) = done {
            say(format_args!("info string error: {cause}"));
        }
    }
}

impl Conversation<'_, '_> {
    /// Carries out the commands that cannot fail.
    fn obey(&mut self, words: &[&str], queue: &mut CommandQueue) {
        match words {
            ["uci", ..] => self.introduce(),
            ["isready", ..] => say("readyok"),
            ["ucinewgame", ..] => self.analysers[self.chosen].forget(),
            ["go", rest @ ..] => self.go(rest, queue),
            _ => {}
        }
    }

    fn introduce(&self) {
        let names: Vec<String> =
            self.analysers.iter().map(|analyser| name_of(&**analyser)).collect();
        let (usual, all) = (&names[usual_variant(self.analysers)], names.join(" var "));
        let (threads, overhead) = (self.limits.threads, MOVE_OVERHEAD.as_millis());
        let search = SEARCHES
            .iter()
            .find(|search| search.1 == self.limits.algorithm)
            .map_or("auto", |search| search.0);
        say(format_args!(
            "id name {NAME}\nid author the Agoge project\n\
             option name UCI_Variant type combo default {usual} var {all}\n\
             option name Threads type spin default {threads} min 1 max {MAX_THREADS}\n\
             option name Hash type spin default {USUAL_HASH} min 1 max {MAX_HASH}\n\
             option name Clear Hash type button\n\
             option name Ponder type check default false\n\
             option name Move Overhead type spin default {overhead} min 0 max {MAX_OVERHEAD_MILLISECONDS}\n\
             option name MultiPV type spin default 1 min 1 max {MAX_LINES}\n\
             option name UCI_ShowWDL type check default false\n\
             option name UCI_AnalyseMode type check default false\n\
             option name SyzygyPath type string default <empty>\n\
             option name Search type combo default {search} var auto var mcts var alphabeta\n\
             option name Variety type check default false\nuciok"
        ));
    }

    fn set_option(&mut self, words: &[&str]) -> Result<(), String> {
        let mut parts = words.splitn(2, |&word| word == "value").map(|part| part.join(" "));
        let (name, value) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        let number = |least: usize, most: usize| {
            let number = value.parse().ok().filter(|number| (least..=most).contains(number));
            number.ok_or(format!("{name} is from {least} to {most}"))
        };
        let switch =
            || value.to_lowercase().parse().map_err(|_| format!("{name} is true or false"));
        match name.to_lowercase().as_str() {
            "threads" => self.limits.threads = number(1, MAX_THREADS)?,
            "hash" => {
                let bytes = number(1, MAX_HASH)?.min(USUAL_HASH) << 20;
                self.analysers.iter_mut().for_each(|analyser| analyser.limit_memory(bytes));
            }
            "clear hash" => self.analysers[self.chosen].forget(),
            "ponder" => self.ponders = switch()?,
            "move overhead" => {
                self.overhead = Duration::from_millis(number(0, MAX_OVERHEAD_MILLISECONDS)? as u64)
            }
            "multipv" => self.limits.lines = number(1, MAX_LINES)?,
            "uci_showwdl" => self.shows_chances = switch()?,
            "variety" => self.limits.varies = switch()?,
            "search" => {
                let found = SEARCHES.iter().find(|search| search.0.eq_ignore_ascii_case(&value));
                self.limits.algorithm = found.ok_or("Search is auto, mcts or alphabeta")?.1;
            }
            "uci_variant" => return self.choose_variant(&value),
            _ => {}
        }
        Ok(())
    }

    fn choose_variant(&mut self, name: &str) -> Result<(), String> {
        let names = || self.analysers.iter().map(|analyser| name_of(&**analyser));
        let found = names().position(|known| known.eq_ignore_ascii_case(name));
        let found =
            found.or_else(|| names().position(|known| plain_name(&known) == plain_name(name)));
        (self.lacks_variant, self.lacks_position) = (found.is_none(), false);
        self.chosen = found.ok_or(format!("no run of `{}` was given", name.escape_debug()))?;
        let analyser = &mut self.analysers[self.chosen];
        let rules = analyser.variant().definition();
        let (board, start) = (rules.board(), &rules.start_fen);
        let (files, ranks, pocket) =
            (board.files, board.ranks, with_rules!(analyser.variant(), |rules| pocket(rules)));
        say(format_args!(
            "info string variant {} files {files} ranks {ranks} pocket {pocket} template fairy startpos {start}",
            name_of(&**analyser)
        ));
        analyser.set_game(None, &[])
    }

    fn set_position(&mut self, words: &[&str]) -> Result<(), String> {
        let mut parts = words.splitn(2, |&word| word == "moves");
        let (start, moves) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        let fen = match start {
            ["startpos"] => None,
            ["fen", fields @ ..] => Some(fields.join(" ")),
            _ => {
                return Err(
                    "a position is `startpos` or `fen FEN`, and then `moves ...`".to_owned()
                );
            }
        };
        self.analysers[self.chosen].set_game(fen.as_deref(), moves)
    }

    fn go(&mut self, words: &[&str], queue: &mut CommandQueue) {
        if self.lacks_variant || self.lacks_position {
            let what = if self.lacks_variant { "variant" } else { "position" };
            return say(format_args!("info string the last {what} was refused\nbestmove (none)"));
        }
        let (analyser, shows_chances) = (&mut self.analysers[self.chosen], self.shows_chances);
        let timed = read_go(words, analyser.mover(), self.overhead, self.limits.clone());
        let mut is_pondering = words.contains(&"ponder");
        let report = |analysis: &Analysis| report(analysis, shows_chances);
        let line = loop {
            let endless = timed.endless();
            let (limits, mut is_hit) = (if is_pondering { &endless } else { &timed }, false);
            let triage = |line: &str| match words_of(line).first().copied() {
                Some("isready") => {
                    say("readyok");
                    Urgency::Done
                }
                Some("stop") => Urgency::Finish,
                Some("ponderhit") if is_pondering => {
                    is_hit = true;
                    Urgency::Finish
                }
                Some("quit") => Urgency::Interrupt,
                _ => Urgency::Later,
            };
            let (line, _) = queue.during(
                limits.is_endless(),
                |stop| analyser.think(limits, stop, &report),
                triage,
            );
            // After a hit the search goes on from its tree, now on the engine's own clock.
            if !is_hit || timed.is_endless() {
                break line;
            }
            is_pondering = false;
        };
        match &line[..] {
            [best, reply, ..] if self.ponders => {
                say(format_args!("bestmove {best} ponder {reply}"))
            }
            [best, ..] => say(format_args!("bestmove {best}")),
            [] => {
                let score = match analyser.outcome().map(|outcome| outcome.payoff(analyser.mover()))
                {
                    Some(Payoff::Loss) => "mate 0".to_owned(),
                    Some(Payoff::Win) => format!("cp {}", centipawns(1.0)),
                    _ => "cp 0".to_owned(),
                };
                say(format_args!("info depth 0 score {score}\nbestmove (none)"));
            }
        }
    }
}

/// How many kinds a hand can hold.
fn pocket<B: Bitboard>(rules: &Rules<B>) -> usize {
    let can_be_held = |&kind: &Kind| rules.kind(kind).is_plain() && !rules.is_royal(kind);
    let held = rules.kinds_in_play().iter().filter(can_be_held).count();
    if rules.definition().uses_hands() { held } else { 0 }
}

fn read_go(words: &[&str], mover: Color, overhead: Duration, mut limits: Limits) -> Limits {
    let after = |name| words.iter().skip_while(move |&&word| word != name).skip(1);
    // A flag that has fallen shows as a time below zero.
    let number = |name| after(name).next()?.parse::<f64>().ok().map(|number| number as u64);
    let time = |name| number(name).map(|count| Duration::from_millis(count.min(MAX_MILLISECONDS)));
    let moves = after("searchmoves").take_while(|word| !GO_WORDS.contains(word));
    limits.moves = moves.map(|&word| word.to_owned()).collect();
    if words.contains(&"infinite") {
        return limits;
    }
    let extra = overhead.saturating_sub(MOVE_OVERHEAD);
    limits.time = time("movetime").map(|time| time.saturating_sub(extra).max(time / 2));
    limits.clock = time(mover.pick("wtime", "btime")).map(|left| {
        let clock = Clock { left, increment: time(mover.pick("winc", "binc")).unwrap_or_default() }
            .less_overhead(overhead);
        let moves = number("movestogo").filter(|&moves| moves > 0);
        moves.map_or(clock, |moves| clock.with_moves_to_go(moves.min(1000) as u32))
    });
    let plies_to_mate = number("mate").map(|moves| moves.saturating_mul(2).saturating_add(10));
    number("depth").into_iter().chain(plies_to_mate).for_each(|plies| limits.limit_depth(plies));
    number("nodes").into_iter().for_each(|most| limits.limit_simulations(most));
    limits
}

fn report(analysis: &Analysis, shows_chances: bool) {
    let (nodes, time) = (analysis.simulations, analysis.time.as_millis());
    let rate = (nodes as f64 / analysis.time.as_secs_f64().max(1e-6)) as u64;
    for (number, variation) in (1..).zip(&analysis.variations) {
        let score = match variation.mate {
            Some(moves) => format!("mate {moves}"),
            None => format!("cp {}", centipawns(variation.evaluation.value)),
        };
        let [wins, _, losses] = variation.evaluation.chances().map(|chance| (1e3 * chance) as u32);
        let chances = format!(" wdl {wins} {} {losses}", 1000u32.saturating_sub(wins + losses));
        let chances = if shows_chances { &chances } else { "" };
        let (depth, moves) = (analysis.depth_of(variation), variation.moves.join(" "));
        say(format_args!(
            "info depth {depth} multipv {number} score {score}{chances} nodes {nodes} nps {rate} time {time} pv {moves}"
        ));
    }
}
