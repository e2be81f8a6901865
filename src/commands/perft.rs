//! `agoge perft`: counts move sequences.

use agoge_engine::notation::uci;
use agoge_engine::{perft, with_rules};
use anyhow::Result;

use super::say;
use crate::input;

#[derive(clap::Args)]
pub struct Args {
    /// A built-in name, FILE.ini or FILE.ini:NAME
    variant: String,
    /// Plies in each sequence
    #[arg(long, value_parser = clap::value_parser!(u32).range(0..=64))]
    depth: u32,
    /// Count from this position instead of the start
    #[arg(long, allow_hyphen_values = true)]
    fen: Option<String>,
    /// First show the count after each move
    #[arg(long)]
    divide: bool,
}

pub fn run(args: &Args) -> Result<()> {
    with_rules!(input::variant(&args.variant)?, |rules| {
        let position = input::position(rules, args.fen.as_deref())?;
        if !args.divide || args.depth == 0 {
            say!("{}", perft(rules, &position, args.depth));
            return Ok(());
        }
        let mut total = 0;
        for mv in position.legal_moves(rules) {
            let count = perft(rules, &position.after(rules, mv), args.depth - 1);
            say!("{} {count}", uci::write(rules, &position, mv));
            total += count;
        }
        say!("{total}");
        Ok(())
    })
}
