mod entrant;
mod summary;

use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;

use agoge_engine::notation::pgn;
use agoge_engine::{Bitboard, Color, Rules, language, with_rules};
use agoge_selfplay::Budget;
use agoge_selfplay::arena::{Arena, Fixture, Played, first_players_side};
use agoge_selfplay::net::Encoder;
use agoge_selfplay::openings::Openings;
use agoge_selfplay::search::{Clock, Effort, SearchOptions};
use anyhow::{Context, Result};
use clap::value_parser;
use entrant::{Entrant, Terms};
use summary::Standing;

use crate::failure::{Interrupted, refuse};
use crate::level::{self, Level};
use crate::options::{self, MAX_MOVETIME, MAX_SIMULATIONS, MAX_THREADS, Machine, Thinking};
use crate::progress::Meter;
use crate::{input, interrupt, output};

const DEFAULT_SIMULATIONS: u32 = 400;
const DEFAULT_OPENING_PLIES: u8 = 4;
const MAX_BOOK_BYTES: usize = 64 << 20;
/// Later forfeits are only counted.
const FORFEITS_SHOWN: u64 = 10;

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
    thinking: Thinking,
    /// Seconds for the game and for each move, such as 10+0.1, instead of --nodes
    #[arg(long, value_name = "S+S", conflicts_with_all = ["nodes", "movetime"], value_parser = options::parse_clock)]
    clock: Option<Clock>,
    /// The second player's own --nodes
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_SIMULATIONS))]
    against_nodes: Option<u32>,
    /// The second player's own --movetime
    #[arg(long, value_name = "MS", conflicts_with = "against_nodes", value_parser = value_parser!(u64).range(1..=MAX_MOVETIME))]
    against_movetime: Option<u64>,
    /// The first player's level, instead of --nodes
    #[arg(long, value_name = "L", conflicts_with_all = ["nodes", "movetime", "clock"])]
    level: Option<Level>,
    /// The second player's level
    #[arg(long, value_name = "L", conflicts_with_all = ["against_nodes", "against_movetime"])]
    against_level: Option<Level>,
    /// Random plies before each pair of games [default: 4 between searching players with no fog or --level, else 0]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=100))]
    opening_plies: Option<u8>,
    /// Openings to play in order: a .pgn file, or a FEN or EPD on each line
    #[arg(long, value_name = "FILE", conflicts_with = "opening_plies")]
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
    machine: Machine,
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
    let entrants = [Entrant::new(&args.first)?, Entrant::new(&args.against)?];
    let given = args.variant.as_deref().map(input::variant).transpose()?;
    let variant = entrant::common_variant(given.as_ref(), &entrants)?;
    if !args.engine_option.is_empty() && !entrants.iter().any(Entrant::is_external) {
        refuse!("--engine-option is for uci: and xboard: players, and this match has none");
    }
    if args.json && args.pgn.as_deref().is_some_and(output::is_stdout) {
        refuse!("--json and --pgn - cannot share standard output");
    }
    with_rules!(variant, |rules| play(args, &variant.name, rules, &entrants))
}

fn openings<'r, B: Bitboard>(
    args: &Args,
    encoder: &Encoder<'r, B>,
    entrants: &[Entrant; 2],
) -> Result<Openings<'r, B>> {
    let rules = encoder.rules();
    let Some(path) = &args.openings else {
        let are_needed =
            entrants.iter().all(Entrant::searches) && !rules.has_fog() && args.level.is_none();
        let plies =
            args.opening_plies.unwrap_or(if are_needed { DEFAULT_OPENING_PLIES } else { 0 });
        return Ok(Openings::Random(rules, plies.into()));
    };
    let text = language::decode(&input::read_file(path, MAX_BOOK_BYTES)?);
    let is_pgn = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pgn"));
    let openings = match Openings::read(rules, &text, is_pgn || text.trim_start().starts_with('['))
    {
        Ok(openings) => openings,
        Err(cause) => refuse!("{}: {cause}", path.display()),
    };
    for (number, game) in (1..).zip(openings.book()) {
        if let Some(piece) = encoder.stranger(game.start()) {
            let (symbol, side) = (rules.symbol(piece), piece.color());
            refuse!(
                "{}: opening {number} has `{symbol}`, a piece that {side} never has",
                path.display()
            );
        }
    }
    Ok(openings)
}

fn play<B: Bitboard>(
    args: &Args,
    variant: &str,
    rules: &Rules<B>,
    entrants: &[Entrant; 2],
) -> Result<()> {
    let (encoder, seed, stop) = (Encoder::new(rules), args.machine.seed, interrupt::catch()?);
    let openings = openings(args, &encoder, entrants)?;
    let effort = args.clock.map_or(args.thinking.effort(rules, DEFAULT_SIMULATIONS), Effort::Clock);
    args.machine.start_pool()?;
    let seat = |entrant: &Entrant, effort: Effort, level: Option<Level>| {
        if let Some(level) = level {
            return entrant.seat_at(level, &encoder, &stop);
        }
        let usual = SearchOptions::for_play(effort);
        let varied_plies = if openings.are_varied() { 0 } else { usual.varied_plies };
        let terms = Terms {
            variant,
            search: SearchOptions { threads: args.search_threads.into(), varied_plies, ..usual },
            engine_options: &args.engine_option,
            needs_positions: openings.book().iter().any(|game| game.start() != rules.start()),
            seed,
        };
        entrant.seat(encoder.layout(), &terms, &stop)
    };
    let against = options::effort(args.against_nodes, args.against_movetime).unwrap_or(effort);
    let (first, second) =
        (seat(&entrants[0], effort, args.level)?, seat(&entrants[1], against, args.against_level)?);
    let mut file = args.pgn.as_deref().map(|path| output::create(path, args.force)).transpose()?;

    let games = args.games.unwrap_or(if args.sprt.is_some() { 100_000 } else { 100 });
    let names = [(&args.first, args.level), (&args.against, args.against_level)]
        .map(|(name, level)| level::label(name, level));
    let (names, date) = (names.each_ref().map(String::as_str), agoge_play::today());
    let meter = Meter::new("Playing", Some(Budget::Games(games)));
    let (mut standing, mut saved) = (Standing::new(names, args.sprt), Ok(()));
    let fixture = |number| {
        Fixture::alternating(
            first.style(),
            second.style(),
            openings.for_pair(number / 2, seed),
            number,
        )
    };
    Arena { encoder: &encoder, seed, stop }.play_each(
        0..games,
        fixture,
        |played| played,
        |played| {
            let name = |side: Color| names[usize::from(side != first_players_side(played.number))];
            standing.add(&played);
            meter.update(standing.games(), |_| standing.so_far());
            if let Some((cause, winner)) = played.fault.as_ref().zip(played.outcome.winner)
                && standing.forfeits() <= FORFEITS_SHOWN
            {
                meter.warn(&format!(
                    "game {} is forfeited: {} {cause}",
                    played.number + 1,
                    name(!winner)
                ));
            }
            if let Some(file) = &mut file {
                let Played { game, outcome, number, .. } = &played;
                let (white, black) = (name(Color::White), name(Color::Black));
                let header = pgn::Header {
                    event: "Agoge match",
                    date: &date,
                    round: number + 1,
                    white,
                    black,
                    variant,
                };
                saved = file.write_all(pgn::write(&header, game, *outcome).as_bytes());
            }
            if saved.is_err() || standing.is_settled() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        },
    );
    meter.clear();
    if standing.is_stuck() {
        meter.warn("the test was given up, since its games were all forfeits or repeats");
    }
    if standing.games() > 0 {
        standing.print(args.json)?;
    }
    saved.context("cannot write the PGN file")?;
    if standing.games() < games && !standing.is_settled() {
        return Err(
            Interrupted(format!("{} of {games} games were played.", standing.games())).into()
        );
    }
    Ok(())
}
