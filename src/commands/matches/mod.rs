//! `agoge match`: plays two players against each other.

mod who;

use std::path::PathBuf;

use agoge_arena::book::BookFile;
use agoge_engine::language;
use agoge_jobs::levels::{self, Level};
use agoge_jobs::matches::{self, Match, OpeningSource};
use agoge_jobs::output::Destination;
use agoge_jobs::refuse;
use agoge_search::{Clock, Effort, SearchOptions};
use anyhow::Result;
use clap::value_parser;
use who::Who;

use super::say;
use crate::options::{
    self, EffortArgs, MAX_MOVETIME, MAX_SIMULATIONS, MAX_THREADS, Resources, SearchChoice,
};
use crate::{input, interrupt};

const DEFAULT_SIMULATIONS: u32 = 400;
const DEFAULT_OPENING_PLIES: u8 = 4;
const MAX_BOOK_BYTES: usize = 64 << 20;

#[derive(clap::Args)]
#[command(mut_arg("nodes", |flag| flag.help("Simulations for each move [default: 400, or 2,000 in the fog]")))]
pub struct Args {
    /// A run, or any other player that --against takes
    #[arg(value_name = "RUN")]
    first: String,
    /// A run, one of its net files, uci:CMD, xboard:CMD, random, greedy, belief (in the fog), or
    /// untrained (the same search with a fresh net)
    #[arg(long, value_name = "WHO")]
    against: String,
    /// The game to play, when it does not come from a run
    #[arg(long)]
    variant: Option<String>,
    /// Colours alternate from game to game [default: 100; 100000 with --sprt]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=10_000_000))]
    games: Option<u64>,
    #[command(flatten)]
    thinking: EffortArgs,
    /// Seconds for the game and for each move, such as 10+0.1, instead of --nodes
    #[arg(long, value_name = "S+S", conflicts_with_all = ["nodes", "movetime"], value_parser = options::parse_clock)]
    clock: Option<Clock>,
    /// The second player's own --nodes
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_SIMULATIONS))]
    against_nodes: Option<u32>,
    /// The second player's own --movetime
    #[arg(long, value_name = "MS", conflicts_with = "against_nodes", value_parser = value_parser!(u64).range(1..=MAX_MOVETIME))]
    against_movetime: Option<u64>,
    /// The second player's own --search
    #[arg(long, value_name = "SEARCH", ignore_case = true, conflicts_with = "against_level")]
    against_search: Option<SearchChoice>,
    /// The first player's level, instead of --nodes
    #[arg(long, value_name = "L", conflicts_with_all = ["nodes", "movetime", "clock", "search"])]
    level: Option<Level>,
    /// The second player's level
    #[arg(long, value_name = "L", conflicts_with_all = ["against_nodes", "against_movetime"])]
    against_level: Option<Level>,
    /// Random plies before each pair of games, or the most plies to take from --openings [default: 4 between searching players with no fog or --level, else 0]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=100))]
    opening_plies: Option<u8>,
    /// Openings to play in order: a .pgn file, or a FEN or EPD on each line
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Stop once it is clear which of two Elo differences is nearer the truth, such as 0,20
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true, value_parser = parse_hypotheses)]
    sprt: Option<(f64, f64)>,
    /// Set an option of the UCI or XBoard engines; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_engine_option)]
    engine_option: Vec<(String, String)>,
    /// Threads for each of Agoge's timed searches. --threads counts games at a time
    #[arg(long, value_name = "N", default_value = "1", value_parser = value_parser!(u16).range(1..=MAX_THREADS.into()))]
    search_threads: u16,
    /// Write the games to this file
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Replace the PGN file if it exists
    #[arg(long, requires = "pgn")]
    force: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    machine: Resources,
}

fn parse_hypotheses(text: &str) -> Result<(f64, f64), String> {
    let elo = |text: &str| text.trim().parse().ok().filter(|elo: &f64| elo.abs() <= 1000.0);
    let both = text.split_once(',').and_then(|(low, high)| elo(low).zip(elo(high)));
    both.filter(|(low, high)| low < high).ok_or(
        "give two Elo differences from -1000 to 1000, the lower first, such as 0,20".to_owned(),
    )
}

fn parse_engine_option(text: &str) -> Result<(String, String), String> {
    let parts = text.split_once('=').filter(|_| !text.contains(char::is_control));
    parts
        .map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned()))
        .ok_or("an option is NAME=VALUE, on one line".to_owned())
}

pub fn run(args: &Args) -> Result<()> {
    let both = [Who::new(&args.first)?, Who::new(&args.against)?];
    let given = args.variant.as_deref().map(input::variant).transpose()?;
    let variant = who::common_variant(given.as_ref(), &both)?;
    let pgn = args.pgn.clone().map(|path| Destination { path, may_replace: args.force });
    if !args.engine_option.is_empty() && !both.iter().any(Who::is_external) {
        refuse!("--engine-option is for uci: and xboard: players, and this match has none");
    } else if args.json && pgn.as_ref().is_some_and(Destination::is_stdout) {
        refuse!("--json and --pgn - cannot share standard output");
    }
    let (job, game_type) =
        (args.machine.job(interrupt::catch()?), variant.definition().game_type());
    // Only a full-strength search with nothing hidden would play the same game over and over.
    let would_repeat =
        both.iter().all(Who::searches) && game_type.perfect_information && args.level.is_none();
    let plies = args.opening_plies.unwrap_or(if would_repeat { DEFAULT_OPENING_PLIES } else { 0 });
    let openings = match &args.openings {
        Some(path) => OpeningSource::Book(
            path.clone(),
            BookFile {
                text: language::decode(&input::read_file(path, MAX_BOOK_BYTES)?),
                is_pgn: path.extension().is_some_and(|end| end.eq_ignore_ascii_case("pgn")),
                max_plies: args.opening_plies.map_or(usize::MAX, usize::from),
            },
        ),
        None => OpeningSource::Random(plies.into()),
    };

    let player = |who: &Who, effort: Effort, algorithm, level: Option<Level>| {
        let usual = SearchOptions { algorithm, ..SearchOptions::for_play(effort) };
        // Where the openings tell the games apart, the players need not vary their moves.
        let varied_plies =
            if matches!(openings, OpeningSource::Random(0)) { usual.varied_plies } else { 0 };
        let search = SearchOptions { threads: args.search_threads.into(), varied_plies, ..usual };
        match level {
            Some(level) => who.at_level(level, &job),
            None => who.with_search(search, &variant.name, &args.engine_option, job.seed),
        }
    };
    let effort =
        args.clock.map_or(args.thinking.effort(game_type, DEFAULT_SIMULATIONS), Effort::Clock);
    let against = options::effort(args.against_nodes, args.against_movetime).unwrap_or(effort);
    let algorithm = args.thinking.algorithm(game_type)?;
    let against_algorithm =
        args.against_search.map(|choice| choice.algorithm(game_type)).transpose()?;
    let terms = Match {
        variant,
        runs: both.iter().filter_map(Who::run).collect(),
        players: [
            player(&both[0], effort, algorithm, args.level)?,
            player(&both[1], against, against_algorithm.or(algorithm), args.against_level)?,
        ],
        names: [
            levels::label(&args.first, args.level),
            levels::label(&args.against, args.against_level),
        ],
        openings,
        games: args.games.unwrap_or(if args.sprt.is_some() { 100_000 } else { 100 }),
        hypotheses: args.sprt,
        pgn,
    };
    let (standing, ending) = matches::play(&terms, &job)?;
    match standing.games() {
        0 => {}
        _ if args.json => say!("{}", standing.to_json()),
        _ => say!("{}", standing.to_string().trim_end()),
    }
    ending
}
