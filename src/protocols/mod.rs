//! Agoge as an engine for other programs, over UCI or XBoard: whichever the first command names.

mod analyser;
mod queue;

mod uci;
mod xboard;

use std::io::{self, Write};

use agoge_engine::notation::pgn;
use agoge_engine::{Variant, with_rules};
use agoge_search::Algorithm;
use analyser::Limits;
pub use analyser::{Analyser, NetAnalyser};
use queue::CommandQueue;

/// Writes a line to the GUI. A failure is ignored: a GUI that has gone away also ends the input,
/// and that ends the engine.
fn say(line: impl std::fmt::Display) {
    let _ = writeln!(io::stdout(), "{line}");
}

/// Talks on standard input and output until told to quit. Each analyser plays one variant, and there
/// must be at least one.
pub fn run(analysers: &mut [Box<dyn Analyser + '_>], threads: usize, algorithm: Option<Algorithm>) {
    let limits = Limits { threads, lines: 1, algorithm, ..Limits::default() };
    let mut queue = CommandQueue::open();
    while let Some(line) = queue.next() {
        let first_word = line.split_whitespace().next().unwrap_or_default();
        if ["xboard", "protover", "new"].contains(&first_word) {
            queue.put_back(line);
            return xboard::run(analysers, &mut queue, limits);
        } else if uci::COMMANDS.contains(&first_word) {
            queue.put_back(line);
            return uci::run(analysers, &mut queue, limits);
        }
    }
}

/// The variant that a GUI gets without asking: orthodox chess if it is on offer, and else the first.
fn usual_variant(analysers: &[Box<dyn Analyser + '_>]) -> usize {
    let is_chess = |variant: &Variant| with_rules!(variant, |rules| pgn::is_orthodox(rules));
    analysers.iter().position(|analyser| is_chess(analyser.variant())).unwrap_or(0)
}

const NAME: &str = concat!("Agoge ", env!("CARGO_PKG_VERSION"));
const MAX_THREADS: usize = 256;
/// The largest MultiPV.
const MAX_LINES: usize = 500;
