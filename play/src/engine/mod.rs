//! Agoge as an engine for other programs, over UCI or XBoard: whichever the first command names.

mod brain;
mod inbox;
mod pace;
mod setup;
mod uci;
mod xboard;

use std::io::{self, Write};

pub use brain::{Brain, Thinker};
use inbox::Inbox;

/// A GUI that has gone away ends the input too, and that ends the engine.
fn say(line: impl std::fmt::Display) {
    let _ = writeln!(io::stdout(), "{line}");
}

/// Talks on standard input and output until told to quit. Each brain plays one variant, and there
/// must be at least one.
pub fn run(brains: &mut [Box<dyn Brain + '_>], threads: usize) {
    let mut inbox = Inbox::open();
    while let Some(line) = inbox.next() {
        let first_word = line.split_whitespace().next().unwrap_or_default();
        if ["xboard", "protover", "new"].contains(&first_word) {
            inbox.put_back(line);
            return xboard::run(brains, &mut inbox, threads);
        } else if uci::COMMANDS.contains(&first_word) {
            inbox.put_back(line);
            return uci::run(brains, &mut inbox, threads);
        }
    }
}

const NAME: &str = concat!("Agoge ", env!("CARGO_PKG_VERSION"));
const MAX_THREADS: usize = 256;
const MAX_LINES: usize = 500;
