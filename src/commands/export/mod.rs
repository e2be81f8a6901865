mod fresh;
mod stored;

use std::ops::ControlFlow;
use std::path::PathBuf;

use agoge_engine::{Bitboard, Rules, with_rules};
use agoge_play::database::{self, Row, Scribe, Writer};
use agoge_selfplay::arena::{Arena, MAX_PLIES};
use agoge_selfplay::net::Encoder;
use agoge_selfplay::run::Run;
use agoge_selfplay::{Budget, Stop};
use agoge_verdict::text::{count, counted};
use anyhow::{Context, Result};
use clap::value_parser;
use fresh::Players;

use crate::failure::{Interrupted, refuse};
use crate::level::{self, Level};
use crate::options::{MAX_GAMES, Machine, Thinking};
use crate::progress::{Meter, note};
use crate::{interrupt, output, runs};

const DEFAULT_SIMULATIONS: u32 = 200;
const DEFAULT_BOOK_PLIES: u16 = 12;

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
#[command(mut_arg("nodes", |flag| flag.help("Simulations for each move [default: 200, or 1,000 in the fog]")))]
pub struct Args {
    /// A run directory, or a variant that has a run or a shipped net
    run: String,
    /// Fresh games to play. With --training, only the last so many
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
            repeats = fresh::play(&arena, games, &players, &scribe, &mut sink);
        }
        None => read = stored::read(run, rules, args.games, &scribe, &meter, &mut sink),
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
        .then(|| format!("{} of ", counted(rows, "distinct opening")));
    let place = if output::is_stdout(&args.out) {
        "standard output".into()
    } else {
        args.out.to_string_lossy()
    };
    let summary =
        format!("Wrote {}{} to {place}.", book.unwrap_or_default(), counted(games, "game"));
    if stop.was_requested() {
        return Err(Interrupted(summary).into());
    }
    note(summary);
    Ok(())
}

fn players<B: Bitboard>(
    args: &Args,
    run: &Run,
    encoder: &Encoder<B>,
    stop: &Stop,
) -> Result<Players> {
    let usual = args.thinking.options(encoder.rules(), DEFAULT_SIMULATIONS);
    let levels = args.level.iter().copied().map(Some).chain(args.level.is_empty().then_some(None));

    levels
        .map(|level| {
            Ok((level::label("Agoge", level), level::player(level, run, encoder, usual, stop)?))
        })
        .collect()
}
