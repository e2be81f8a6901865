//! The command line. Results go to standard output and progress to standard error.

mod commands;
mod failure;
mod input;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Learns a chess variant from its rules alone, and says what kind of game it is.
///
/// VARIANT is a built-in name, FILE.ini or FILE.ini:NAME. RUN is a run directory, or a VARIANT
/// that has been trained under ./runs.
#[derive(Parser)]
#[command(name = "agoge", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Validate rules and show how they were read
    Check(commands::check::Args),
    /// List the built-in variants
    Variants,
    /// Show a position, its legal moves and its result
    Inspect(commands::inspect::Args),
    /// Count the move sequences of a given length
    Perft(commands::perft::Args),
}

fn main() -> ExitCode {
    let done = match Cli::parse().command {
        Command::Check(args) => commands::check::run(&args),
        Command::Variants => commands::variants::run(),
        Command::Inspect(args) => commands::inspect::run(&args),
        Command::Perft(args) => commands::perft::run(&args),
    };
    done.map_or_else(|error| failure::report(&error), |()| ExitCode::SUCCESS)
}
