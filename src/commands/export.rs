//! `agoge export`: writes a database of games.

use std::path::PathBuf;

use agoge_jobs::export::{self, Export, Source};
use agoge_jobs::levels::Level;
use agoge_jobs::output::Destination;
use agoge_jobs::refuse;
use anyhow::Result;
use clap::value_parser;

use crate::options::{EffortArgs, MAX_GAMES, Resources};
use crate::progress::note;
use crate::{interrupt, runs};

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
    #[arg(long, value_name = "L[,L]", value_delimiter = ',', conflicts_with_all = ["nodes", "movetime", "search"])]
    level: Vec<Level>,
    /// Write the games that the run learned from, instead of playing any
    #[arg(long, conflicts_with_all = ["level", "nodes", "movetime", "search"])]
    training: bool,
    /// The length of an opening in an EPD book [default: 12]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..1000))]
    plies: Option<u16>,
    /// Leave out the players' evaluations
    #[arg(long)]
    no_evals: bool,
    /// In the fog, add what each seat sees after every ply (PGN and JSONL)
    #[arg(long)]
    views: bool,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    thinking: EffortArgs,
    #[command(flatten)]
    machine: Resources,
}

impl Args {
    /// The format, and whether the file is to be compressed.
    fn format(&self, destination: &Destination) -> Result<(export::Format, bool)> {
        let name = self.out.to_string_lossy().to_ascii_lowercase();
        let (stem, compresses) =
            name.strip_suffix(".zst").map_or((&*name, false), |stem| (stem, true));
        let by_name =
            stem.rsplit_once('.').and_then(|(_, end)| clap::ValueEnum::from_str(end, true).ok());
        let Some(format) =
            self.format.or(by_name).or(destination.is_stdout().then_some(Format::Pgn))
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
            Format::Pgn => export::Format::Pgn,
            Format::Jsonl => export::Format::Jsonl,
            Format::Epd => export::Format::Epd(self.plies.unwrap_or(DEFAULT_BOOK_PLIES).into()),
            Format::Parquet => export::Format::Parquet,
        };
        Ok((format, compresses))
    }
}

pub fn run(args: &Args) -> Result<()> {
    let run = if args.training { runs::find_own(&args.run) } else { runs::find(&args.run) }?;
    let destination = Destination { path: args.out.clone(), may_replace: args.force };
    let (format, compresses) = args.format(&destination)?;
    if args.level.len() > 2 {
        refuse!("--level takes one level or two");
    }
    let search =
        args.thinking.options(run.variant().definition().game_type(), DEFAULT_SIMULATIONS)?;
    let source = match args.games.filter(|_| !args.training) {
        Some(games) => Source::Fresh { games, levels: args.level.clone(), search },
        None => Source::Training { last: args.games },
    };
    let terms = Export {
        source,
        destination,
        format,
        compresses,
        with_evals: !args.no_evals,
        with_views: args.views,
    };
    note(export::export(&run, &terms, &args.machine.job(interrupt::catch()?))?);
    Ok(())
}
