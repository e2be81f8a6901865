//! The command line. Results go to standard output and progress to standard error.

mod commands;
mod companion;
mod failure;
mod input;
mod interrupt;
mod json_progress;
mod lines;
mod options;
mod progress;
mod protocols;
mod runs;
mod stdout;
mod terminal;

use std::os::unix::fs::FileTypeExt;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// Learns a chess variant from its rules alone, and says what kind of game it is.
///
/// VARIANT is a built-in name, FILE.ini or FILE.ini:NAME. RUN is a run directory, or a VARIANT:
/// that means its run under ./runs, or else its shipped net. shipped:NAME is always the shipped one.
#[derive(Parser)]
#[command(name = "agoge", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Learn a variant, measure it, and write its verdict and report
    Rate(commands::rate::Args),
    /// Learn a variant by self-play: the first half of `rate`
    Train(commands::train::Args),
    /// Measure a run and write its verdict and report: the second half of `rate`
    Report(commands::report::Args),
    /// Put runs' verdicts side by side, and say which differences are larger than the noise
    Compare(commands::compare::Args),
    /// Find the smallest changes that make a variant fair
    Balance(commands::balance::Args),
    /// Make a static site of verdicts, or add to one
    Atlas(commands::atlas::Args),
    /// Play against a run's net in the terminal
    Play(commands::play::Args),
    /// Play, analyse and read reports in a browser, and make variants in its studio
    Serve(commands::serve::Args),
    /// Write one HTML file with the rules, the verdict and a board on which the net plays
    Share(commands::share::Args),
    /// Give the best lines of a position, or the mistakes of a game
    #[command(alias = "analyze")]
    Analyse(commands::analyse::Args),
    /// Act as a UCI or XBoard engine
    Engine(commands::engine::Args),
    /// List a run's levels of play, measuring them first if need be
    Levels(commands::levels::Args),
    /// Play two players against each other
    Match(Box<commands::matches::Args>),
    /// Write a database of games
    Export(commands::export::Args),
    /// Play training games for a run, from any machine that shares its directory
    Worker(commands::worker::Args),
    /// Run a trainer and its workers as Slurm jobs
    #[command(subcommand)]
    Cluster(Box<commands::cluster::Command>),
    /// Validate rules and show how they were read
    Check(commands::check::Args),
    /// List the built-in variants
    Variants,
    /// Show a position, its legal moves and its result
    Inspect(commands::inspect::Args),
    /// Count the move sequences of a given length
    Perft(commands::perft::Args),
    /// Measure the speed of move generation and search on one thread
    Bench(commands::bench::Args),
    /// Check the installation, and say how to mend what is wrong
    Doctor(commands::doctor::Args),
    /// Print a shell's completions
    Completions { shell: clap_complete::Shell },
}

impl Command {
    fn needs_libtorch(&self) -> bool {
        match self {
            Self::Rate(_)
            | Self::Balance(_)
            | Self::Train(_)
            | Self::Report(_)
            | Self::Worker(_)
            | Self::Doctor(_) => true,
            Self::Bench(args) => args.needs_libtorch(),
            Self::Cluster(command) => command.needs_libtorch(),
            _ => false,
        }
    }
}

/// A GUI starts an engine with no arguments, and talks to it through a pipe.
fn is_started_by_a_gui() -> bool {
    let input = std::fs::metadata("/dev/stdin").map(|input| input.file_type());
    std::env::args_os().len() == 1 && input.is_ok_and(|input| !input.is_char_device())
}

/// Carries out the command that this process was started with.
pub fn main() -> ExitCode {
    let cli =
        if is_started_by_a_gui() { Cli::parse_from(["agoge", "engine"]) } else { Cli::parse() };
    let is_for_the_companion = cfg!(feature = "trainer")
        && cli.command.needs_libtorch()
        && agoge_jobs::libtorch::require().is_err();
    let done = match cli.command {
        _ if is_for_the_companion => companion::hand_over(),
        Command::Rate(args) => commands::rate::run(&args),
        Command::Train(args) => commands::train::run(&args),
        Command::Report(args) => commands::report::run(&args),
        Command::Compare(args) => commands::compare::run(&args),
        Command::Balance(args) => commands::balance::run(&args),
        Command::Atlas(args) => commands::atlas::run(&args),
        Command::Play(args) => commands::play::run(&args),
        Command::Serve(args) => commands::serve::run(&args),
        Command::Share(args) => commands::share::run(&args),
        Command::Analyse(args) => commands::analyse::run(&args),
        Command::Engine(args) => commands::engine::run(&args),
        Command::Levels(args) => commands::levels::run(&args),
        Command::Match(args) => commands::matches::run(&args),
        Command::Export(args) => commands::export::run(&args),
        Command::Bench(args) => commands::bench::run(&args),
        Command::Worker(args) => commands::worker::run(&args),
        Command::Cluster(command) => commands::cluster::run(&command),
        Command::Doctor(args) => commands::doctor::run(&args),
        Command::Completions { shell } => commands::completions::run(shell, Cli::command()),
        Command::Check(args) => commands::check::run(&args),
        Command::Variants => commands::variants::run(),
        Command::Inspect(args) => commands::inspect::run(&args),
        Command::Perft(args) => commands::perft::run(&args),
    };
    done.map_or_else(|error| failure::report(&error), |()| ExitCode::SUCCESS)
}
