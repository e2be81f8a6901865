//! The engine's side of UCI, with variants as Fairy-Stockfish has them.

use std::time::Duration;

use agoge_engine::Color;
use agoge_selfplay::search::{Clock, centipawns};

use super::brain::{Orders, Thoughts};
use super::inbox::{Inbox, Urgency};
use super::{Brain, MAX_LINES, MAX_THREADS, NAME, say};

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
/// A longer time is taken for this.
const MAX_MILLISECONDS: u64 = 1 << 36;

struct Session<'s, 'a> {
    brains: &'s mut [Box<dyn Brain + 'a>],
    chosen: usize,
    /// What every search starts from.
    orders: Orders,
    shows_chances: bool,
}

/// The protocol has an engine skip unknown words, and read on from the first that it knows.
fn words_of(line: &str) -> Vec<&str> {
    line.split_whitespace().skip_while(|word| !COMMANDS.contains(word)).collect()
}

/// A variant's name as one word.
fn name_of(brain: &dyn Brain) -> String {
    brain.variant().name.replace(char::is_whitespace, "_")
}

pub fn run(brains: &mut [Box<dyn Brain + '_>], inbox: &mut Inbox, threads: usize) {
    let orders = Orders { threads, lines: 1, ..Orders::default() };
    let mut session = Session { brains, chosen: 0, orders, shows_chances: false };
    while let Some(line) = inbox.next() {
        let done = match words_of(&line)[..] {
            ["quit", ..] => return,
            ["setoption", "name", ref rest @ ..] => session.set_option(rest),
            ["position", ref rest @ ..] => session.set_position(rest),
            ref others => {
                session.obey(others, inbox);
                Ok(())
            }
        };
        if let Err(cause) = done {
            say(format_args!("info string error: {cause}"));
        }
    }
}

impl Session<'_, '_> {
    /// The commands that cannot fail.
    fn obey(&mut self, words: &[&str], inbox: &mut Inbox) {
        match words {
            ["uci", ..] => self.introduce(),
            ["isready", ..] => say("readyok"),
            ["ucinewgame", ..] => self.brains[self.chosen].forget(),
            ["go", rest @ ..] => self.go(rest, inbox),
            _ => {}
        }
    }

    fn introduce(&self) {
        let names: Vec<String> = self.brains.iter().map(|brain| name_of(&**brain)).collect();
        let (first, all, threads) = (&names[0], names.join(" var "), self.orders.threads);
        say(format_args!(
            "id name {NAME}\nid author the Agoge project\n\
             option name UCI_Variant type combo default {first} var {all}\n\
             option name Threads type spin default {threads} min 1 max {MAX_THREADS}\n\
             option name MultiPV type spin default 1 min 1 max {MAX_LINES}\n\
             option name UCI_ShowWDL type check default false\n\
             option name Variety type check default false\nuciok"
        ));
    }

    fn set_option(&mut self, words: &[&str]) -> Result<(), String> {
        let mut parts = words.splitn(2, |&word| word == "value").map(|part| part.join(" "));
        let (name, value) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        let number = |most: usize| {
            let number = value.parse().ok().filter(|number| (1..=most).contains(number));
            number.ok_or(format!("{name} is from 1 to {most}"))
        };
        let switch =
            || value.to_lowercase().parse().map_err(|_| format!("{name} is true or false"));
        match name.to_lowercase().as_str() {
            "threads" => self.orders.threads = number(MAX_THREADS)?,
            "multipv" => self.orders.lines = number(MAX_LINES)?,
            "uci_showwdl" => self.shows_chances = switch()?,
            "variety" => self.orders.varies = switch()?,
            "uci_variant" => return self.choose_variant(&value),
            _ => {}
        }
        Ok(())
    }

    fn choose_variant(&mut self, name: &str) -> Result<(), String> {
        let found =
            self.brains.iter().position(|brain| name_of(&**brain).eq_ignore_ascii_case(name));
        self.chosen = found.ok_or(format!("no run of `{}` was given", name.escape_debug()))?;
        let brain = &mut self.brains[self.chosen];
        let rules = brain.variant().definition();
        let (board, start) = (rules.board(), &rules.start_fen);
        let (files, ranks, pocket) =
            (board.files, board.ranks, super::setup::pocket(brain.variant()));
        say(format_args!(
            "info string variant {} files {files} ranks {ranks} pocket {pocket} template fairy startpos {start}",
            name_of(&**brain)
        ));
        brain.set_game(None, &[])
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
        self.brains[self.chosen].set_game(fen.as_deref(), moves)
    }

    fn go(&mut self, words: &[&str], inbox: &mut Inbox) {
        let (brain, shows_chances) = (&mut self.brains[self.chosen], self.shows_chances);
        let orders = read_go(words, brain.mover(), self.orders.clone());
        let mut is_pondering = words.contains(&"ponder");
        let report = |thoughts: &Thoughts| report(thoughts, shows_chances);
        let heed = |line: &str| match words_of(line).first().copied() {
            Some("isready") => {
                say("readyok");
                Urgency::Done
            }
            Some("stop") => Urgency::Finish,
            Some("ponderhit") if std::mem::take(&mut is_pondering) => Urgency::Finish,
            Some("quit") => Urgency::Interrupt,
            _ => Urgency::Later,
        };
        let (mv, _) =
            inbox.during(orders.is_endless(), |stop| brain.think(&orders, stop, &report), heed);
        say(format_args!("bestmove {}", mv.as_deref().unwrap_or("(none)")));
    }
}

fn read_go(words: &[&str], mover: Color, mut orders: Orders) -> Orders {
    let after = |name| words.iter().skip_while(move |&&word| word != name).skip(1);
    // A flag that has fallen shows as a time below zero.
    let number = |name| after(name).next()?.parse::<f64>().ok().map(|number| number as u64);
    let time = |name| number(name).map(|count| Duration::from_millis(count.min(MAX_MILLISECONDS)));
    let moves = after("searchmoves").take_while(|word| !GO_WORDS.contains(word));
    orders.moves = moves.map(|&word| word.to_owned()).collect();
    if words.contains(&"infinite") || words.contains(&"ponder") {
        return orders;
    }
    orders.time = time("movetime");
    orders.clock = time(mover.pick("wtime", "btime")).map(|left| {
        let clock = Clock { left, increment: time(mover.pick("winc", "binc")).unwrap_or_default() };
        let moves = number("movestogo").filter(|&moves| moves > 0);
        moves.map_or(clock, |moves| clock.with_moves_to_go(moves.min(1000) as u32))
    });
    let plies_to_mate = number("mate").map(|moves| moves.saturating_mul(2).saturating_add(10));
    number("depth").into_iter().chain(plies_to_mate).for_each(|plies| orders.limit_depth(plies));
    number("nodes").into_iter().for_each(|most| orders.limit_simulations(most));
    orders
}

fn report(thoughts: &Thoughts, shows_chances: bool) {
    let (nodes, time) = (thoughts.simulations, thoughts.time.as_millis());
    let rate = (nodes as f64 / thoughts.time.as_secs_f64().max(1e-6)) as u64;
    for (number, variation) in (1..).zip(&thoughts.variations) {
        let score = match variation.mate {
            Some(moves) => format!("mate {moves}"),
            None => format!("cp {}", centipawns(variation.prospects.value)),
        };
        let [wins, _, losses] = variation.prospects.chances().map(|chance| (1e3 * chance) as u32);
        let chances = format!(" wdl {wins} {} {losses}", 1000u32.saturating_sub(wins + losses));
        let chances = if shows_chances { &chances } else { "" };
        let (depth, moves) = (variation.moves.len(), variation.moves.join(" "));
        say(format_args!(
            "info depth {depth} multipv {number} score {score}{chances} nodes {nodes} nps {rate} time {time} pv {moves}"
        ));
    }
}
