//! Alpha-beta's nodes a second against another UCI engine's, in turns and on one thread.
//!
//! `scripts/cargo bench --bench nodes -- ENGINE`, where `ENGINE` is the path of a Fairy-Stockfish.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

const ROUNDS: usize = 5;
/// Each variant has a shipped net. The moves lead to a position with some play in it.
const POSITIONS: [(&str, &str); 2] = [
    ("chess", "e2e4 e7e5 g1f3 b8c6 f1c4 f8c5 c2c3 g8f6 d2d4 e5d4"),
    ("spartan", "e2e4 c7e5 g1f3 f7d5 b1c3 d8d6"),
];

/// The last speed that an engine reports in a search of one second.
fn rate(command: &[&str], (variant, moves): (&str, &str)) -> Result<u64> {
    let mut engine = Command::new(command[0]);
    engine.args(&command[1..]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut engine = engine.spawn().with_context(|| format!("cannot start {}", command[0]))?;
    let mut input = engine.stdin.take().context("no pipe")?;
    for option in [&format!("UCI_Variant value {variant}"), "Threads value 1"] {
        writeln!(input, "uci\nsetoption name {option}")?;
    }
    writeln!(input, "isready\nposition startpos moves {moves}\ngo movetime 1000")?;
    let lines = BufReader::new(engine.stdout.take().context("no pipe")?).lines();
    let speeds = (lines.map_while(Result::ok).take_while(|line| !line.starts_with("bestmove")))
        .filter_map(|line| line.split(' ').skip_while(|&word| word != "nps").nth(1)?.parse().ok());
    let last = speeds.last();
    engine.kill()?;
    engine.wait()?;
    last.with_context(|| format!("{} reported no speed in {variant}", command[0]))
}

fn main() -> Result<()> {
    let Some(other) = std::env::args().skip(1).find(|argument| !argument.starts_with('-')) else {
        println!("Give an engine: scripts/cargo bench --bench nodes -- ENGINE");
        return Ok(());
    };
    let commands: [&[&str]; 2] = [&[env!("CARGO_BIN_EXE_agoge"), "engine"], &[&other]];
    println!("Median of {ROUNDS} {:>12} {:>12} {:>7}", "Agoge", "The engine", "ratio");
    for position in POSITIONS {
        let mut rates = [Vec::new(), Vec::new()];
        for _ in 0..ROUNDS {
            for (command, rates) in commands.iter().zip(&mut rates) {
                rates.push(rate(command, position)?);
            }
        }
        let [ours, theirs] = rates.map(|mut rates| *rates.select_nth_unstable(ROUNDS / 2).1);
        println!("{:11} {ours:12} {theirs:12} {:7.2}", position.0, ours as f64 / theirs as f64);
    }
    Ok(())
}
