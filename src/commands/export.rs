use std::ops::ControlFlow;
use std::path::PathBuf;

use agoge_engine::{Bitboard, BySide, Game, Rules, with_rules};
use agoge_play::database::{self, Entry, Row, Scribe, Seen, Writer};
use agoge_selfplay::arena::{Arena, Fixture, MAX_PLIES, Played, first_players_side};
use agoge_selfplay::net::{Encoder, Net};
use agoge_selfplay::player::Style;
use agoge_selfplay::record::GameRecord;
use agoge_selfplay::run::{Run, RunError};
use agoge_selfplay::search::SearchOptions;
use agoge_selfplay::{Budget, Stop};
use agoge_verdict::text::count;
use anyhow::{Context, Result};
use clap::value_parser;
use rayon::prelude::*;

use crate::failure::{Interrupted, refuse};
use crate::level::{self, Level};
use crate::options::{MAX_GAMES, Machine, Thinking};
use crate::progress::{Meter, note};
use crate::{interrupt, output, runs};

const DEFAULT_SIMULATIONS: u32 = 200;
const DEFAULT_BOOK_PLIES: u16 = 12;
/// Each game earns one replay of a repeat, so a variant with few games costs only twice the time.
/// These are allowed besides.
const SPARE_REPLAYS: u64 = 20;
/// Stored games are turned into rows so many at a time.
const CHUNK: usize = 256;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Pgn,
    #[value(alias = "ndjson")]
    Jsonl,
    /// An opening book: each game's position after --plies, with no repeats
    Epd,
    Parquet,
}

#[derive(clap::Args)]
pub struct Args {
    run: String,
    /// Fresh games to play. With --training, how many of the last [default: all]
    #[arg(long, value_name = "N", required_unless_present = "training", value_parser = value_parser!(u64).range(1..=MAX_GAMES))]
    games: Option<u64>,
    /// The file to write, or - for standard output. A name that ends in .zst is compressed
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// [default: from the file's extension; pgn for standard output]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// A level from 1, or `max`; or two, such as 3,5, which take the colours in turn
    #[arg(long, value_name = "L[,L]", value_delimiter = ',', conflicts_with_all = ["nodes", "movetime"])]
    level: Vec<Level>,
    /// Write the games that the run learned from, instead of playing any
    #[arg(long, conflicts_with_all = ["level", "nodes", "movetime"])]
    training: bool,
    /// The length of an opening in an EPD book [default: 12]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..MAX_PLIES as i64))]
    plies: Option<u16>,
    /// Leave out the players' evaluations
    #[arg(long)]
    no_evals: bool,
    /// In the fog, add what each side sees after every ply (PGN and JSONL)
    #[arg(long)]
    views: bool,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    thinking: Thinking,
    #[command(flatten)]
    machine: Machine,
}

impl Args {
    /// And whether the file is to be compressed.
    fn format(&self) -> Result<(database::Format, bool)> {
        let name = self.out.to_string_lossy().to_ascii_lowercase();
        let (stem, compresses) =
            name.strip_suffix(".zst").map_or((&*name, false), |stem| (stem, true));
        let by_name =
            stem.rsplit_once('.').and_then(|(_, end)| clap::ValueEnum::from_str(end, true).ok());
        let Some(format) =
            self.format.or(by_name).or(output::is_stdout(&self.out).then_some(Format::Pgn))
        else {
            refuse!(
                "{} ends in none of .pgn, .jsonl, .epd and .parquet: give --format",
                self.out.display()
            );
        };
        if compresses && format == Format::Parquet {
            refuse!("Parquet compresses itself, and no reader would open it inside a .zst");
        } else if self.plies.is_some() && format != Format::Epd {
            refuse!("--plies is for EPD books");
        } else if self.views && matches!(format, Format::Epd | Format::Parquet) {
            refuse!("--views is for PGN and JSONL");
        }
        let format = match format {
            Format::Pgn => database::Format::Pgn,
            Format::Jsonl => database::Format::Jsonl,
            Format::Epd => database::Format::Epd(self.plies.unwrap_or(DEFAULT_BOOK_PLIES).into()),
            Format::Parquet => database::Format::Parquet,
        };
        Ok((format, compresses))
    }
}

/// Takes a row, and says whether to go on.
type Sink<'a> = &'a mut (dyn FnMut(Row) -> ControlFlow<()> + Send);

pub fn run(args: &Args) -> Result<()> {
    let run = if args.training { runs::find_own(&args.run) } else { runs::find(&args.run) }?;
    with_rules!(run.variant(), |rules| export(args, &run, rules))
}

fn export<B: Bitboard>(args: &Args, run: &Run, rules: &Rules<B>) -> Result<()> {
    let ((format, compresses), encoder) = (args.format()?, Encoder::new(rules));
    let variant = &run.variant().name;
    if args.views && !rules.has_fog() {
        refuse!("--views is for games in the fog, and `{variant}` has none");
    } else if args.views && rules.definition().has_command() {
        refuse!("--views shows what a whole side sees, and in `{variant}` no seat sees that");
    } else if args.level.len() > 2 {
        refuse!("--level takes one level or two");
    }
    output::check_is_free(&args.out, args.force)?;
    let stop = interrupt::catch()?;
    args.machine.start_pool()?;
    let players = if args.training { Vec::new() } else { players(args, run, &encoder, &stop)? };
    let scribe = Scribe {
        format,
        event: if args.training { "Agoge training" } else { "Agoge self-play" },
        variant,
        date: &if args.training { "????.??.??".to_owned() } else { agoge_play::today() },
        with_evals: !args.no_evals && (args.training || !rules.definition().has_command()),
        with_views: args.views,
    };
    let cannot_write = || format!("cannot write {}", args.out.display());
    let mut writer = Writer::new(output::create(&args.out, args.force)?, format, compresses)?;
    let meter = Meter::new("Exporting", args.games.map(Budget::Games));
    let (mut games, mut saved) = (0, Ok(()));
    let mut sink = |row| {
        (games, saved) = (games + 1, writer.write(row));
        meter.update(games, |_| String::new());
        if saved.is_ok() && !stop.is_due() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    let (mut read, mut repeats) = (Ok(()), 0);
    match args.games.filter(|_| !args.training) {
        Some(games) => {
            let arena = Arena { encoder: &encoder, seed: args.machine.seed, stop: stop.clone() };
            repeats = play_games(&arena, games, &players, &scribe, &mut sink);
        }
        None => read = read_games(run, rules, args.games, &scribe, &meter, &mut sink),
    }
    saved.with_context(cannot_write)?;
    let rows = writer.finish().with_context(cannot_write)?;
    read?;
    if repeats > 0 {
        let repeats = count(repeats);
        meter.warn(&format!("{repeats} of the games repeat earlier ones: these players have few"));
    }
    meter.clear();
    let book = matches!(format, database::Format::Epd(_))
        .then(|| format!("{} distinct openings of ", count(rows)));
    let summary = format!(
        "Wrote {}{} games to {}.",
        book.unwrap_or_default(),
        count(games),
        args.out.display()
    );
    if stop.was_requested() {
        return Err(Interrupted(summary).into());
    }
    note(summary);
    Ok(())
}

/// Each with its name.
type Players = Vec<(String, (Net, SearchOptions))>;

fn players<B: Bitboard>(
    args: &Args,
    run: &Run,
    encoder: &Encoder<B>,
    stop: &Stop,
) -> Result<Players> {
    let usual = args.thinking.options(encoder.rules(), DEFAULT_SIMULATIONS);
    let levels = args.level.iter().copied().map(Some).chain(args.level.is_empty().then_some(None));
    let name = |level: Option<Level>| level.map_or("Agoge".to_owned(), |level| level.to_string());
    levels
        .map(|level| Ok((name(level), level::player(level, run, encoder, usual, stop)?)))
        .collect()
}

/// Plays a repeated game afresh, and says how many repeats were written all the same.
fn play_games<'a, B: Bitboard>(
    arena: &Arena<'a, B>,
    games: u64,
    players: &'a Players,
    scribe: &Scribe,
    sink: Sink,
) -> u64 {
    let seated = |number: u64| {
        BySide::new(|side| {
            &players[usize::from(side != first_players_side(number)) % players.len()]
        })
    };
    let fixture = |number| Fixture {
        players: BySide(seated(number).0.map(|(_, (net, options))| Style::Search(net, *options))),
        opening: Game::new(arena.encoder.rules()),
    };
    let row = |played: Played<B>| {
        let Played { number, game, outcome, values, actions, .. } = &played;
        let players = BySide(seated(*number).0.map(|(name, _)| name.as_str()));
        let number = number % MAX_GAMES + 1;
        let entry = Entry { number, players, game, outcome: *outcome, values, actions };
        (played.number, game.fingerprint(), scribe.row(&entry))
    };
    // A book leaves out its own repeats.
    let mut seen = (!matches!(scribe.format, database::Format::Epd(_))).then(Seen::default);
    let (mut replays_left, mut repeats) = (SPARE_REPLAYS, 0);
    arena.play_each(0..games, fixture, row, |(mut number, mut fingerprint, mut kept)| {
        replays_left += 1;
        while seen.as_mut().is_some_and(|seen| !seen.insert(fingerprint)) {
            if replays_left == 0 {
                repeats += 1;
                break;
            }
            replays_left -= 1;
            // The same colours, and random choices that no other game has.
            number += MAX_GAMES;
            let Some(played) = arena.play_one(number, fixture(number)) else {
                return ControlFlow::Break(());
            };
            (_, fingerprint, kept) = row(played);
        }
        sink(kept)
    });
    repeats
}

/// The training games in the order of play: all of them, or so many of the `last`.
fn read_games<B: Bitboard>(
    run: &Run,
    rules: &Rules<B>,
    last: Option<u64>,
    scribe: &Scribe,
    meter: &Meter,
    sink: Sink,
) -> Result<(), RunError> {
    let shards = run.shards();
    let (mut numbers, mut surplus) = (shards.numbers()?, 0);
    if let Some(wanted) = last {
        let (mut first, mut found) = (numbers.len(), 0);
        while first > 0 && found < wanted {
            first -= 1;
            found += shards.read(numbers[first]).map_or(0, |games| games.len() as u64);
        }
        numbers.drain(..first);
        surplus = found.saturating_sub(wanted) as usize;
    }
    let mut written = 0;
    for number in numbers {
        let records = match shards.read(number) {
            Err(error @ RunError::Damaged { .. }) => {
                meter.warn(&format!("{error}; its games are left out"));
                continue;
            }
            records => records?,
        };
        for chunk in records[std::mem::take(&mut surplus).min(records.len())..].chunks(CHUNK) {
            let row = |(nth, record): (usize, &GameRecord)| {
                let (game, values) = (&record.replay(rules)?, &record.values());
                let actions = &record.turns.iter().map(|turn| turn.action).collect::<Vec<_>>();
                let (number, outcome) = (written + nth as u64 + 1, record.outcome());
                Ok(scribe.row(&Entry {
                    number,
                    players: BySide(["Agoge"; 2]),
                    game,
                    outcome,
                    values,
                    actions,
                }))
            };
            let rows: Result<Vec<Row>, String> = chunk.par_iter().enumerate().map(row).collect();
            let rows = rows.map_err(|cause| RunError::damaged(&shards.path(number), cause))?;
            if rows.into_iter().try_for_each(&mut *sink).is_break() {
                return Ok(());
            }
            written += chunk.len() as u64;
        }
    }
    Ok(())
}
