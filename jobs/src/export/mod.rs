//! Writing a database of games.

mod database;
mod fresh;
mod stored;

use std::ops::ControlFlow;

use agoge_arena::Arena;
use agoge_engine::{Bitboard, Rules, with_rules};
use agoge_search::{Budget, SearchOptions};
use agoge_store::{Roster, Run};
use agoge_verdict::text::{count, counted};
use anyhow::{Context, Result};
pub use database::Format;
use database::{RowFormatter, Writer};
pub use fresh::MAX_GAMES;

use crate::levels::{self, Level};
use crate::output::Destination;
use crate::{Interrupted, Job, refuse, today};

/// Where the games come from.
pub enum Source {
    /// New games between one or two `levels`. With none, the newest net plays with this `search`.
    Fresh { games: u64, levels: Vec<Level>, search: SearchOptions },
    /// The games that the run learned from, or only the `last` ones.
    Training { last: Option<u64> },
}

/// What is to be written, and where.
pub struct Export {
    pub source: Source,
    pub destination: Destination,
    pub format: Format,
    pub compresses: bool,
    pub with_evals: bool,
    /// Whether to add what each seat sees after every ply.
    pub with_views: bool,
}

/// Writes the games, and says in a line what was done.
pub fn export(run: &Run, request: &Export, job: &Job) -> Result<String> {
    let variant = run.variant();
    if request.with_views && variant.definition().game_type().perfect_information {
        refuse!(
            "--views is for games in the fog or with hidden ranks, and `{}` has neither",
            variant.name
        );
    }
    if matches!(request.format, Format::Epd(_))
        && variant.definition().game_type().has_secret_set_up
    {
        refuse!("`{}` begins with a secret set-up, and so has no book of openings", variant.name);
    }
    request.destination.check_is_free()?;
    job.in_pool(|| with_rules!(variant, |rules| write(run, rules, request, job)))
}

fn write<B: Bitboard>(run: &Run, rules: &Rules<B>, request: &Export, job: &Job) -> Result<String> {
    let (Export { source, destination, format, .. }, mut players) = (request, Vec::new());
    if let Source::Fresh { levels, search, .. } = source {
        let roster = Roster::of(run, rules);
        for level in levels.iter().copied().map(Some).chain(levels.is_empty().then_some(None)) {
            let entrant = roster.entrant(&levels::player(level, run, *search, job)?, &job.stop)?;
            players.push((levels::label("Agoge", level), entrant));
        }
    }
    let (event, date, has_evals, wanted) = match *source {
        Source::Fresh { games, .. } => {
            ("Agoge self-play", today(), rules.game_type().searches(), Some(games))
        }
        Source::Training { last } => ("Agoge training", "????.??.??".to_owned(), true, last),
    };
    let formatter = RowFormatter {
        format: *format,
        event,
        variant: &run.variant().name,
        date: &date,
        with_evals: request.with_evals && has_evals,
        with_views: request.with_views,
    };

    let mut writer = Writer::new(destination.create()?, *format, request.compresses)?;
    let (stage, mut saved) = (job.stage("Exporting", wanted.map(Budget::Games)), Ok(()));
    let mut sink = |row| {
        saved = writer.write(row);
        stage.count_game(String::new);
        if saved.is_ok() && !job.stop.is_due() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    let repeats = match *source {
        Source::Fresh { games, .. } => {
            let arena = Arena { seed: job.seed, stop: job.stop.clone() };
            Ok(fresh::play(&arena, rules, games, &players, &formatter, &mut sink))
        }
        Source::Training { last } => {
            stored::read(run, rules, last, &formatter, job.observer, &mut sink).map(|()| 0)
        }
    };
    let rows = saved
        .and_then(|()| writer.finish())
        // Parquet cannot be read without its footer.
        .inspect_err(|_| {
            if matches!(format, Format::Parquet) {
                destination.discard()
            }
        })
        .with_context(|| format!("cannot write {}", destination.path.display()))?;
    if let repeats @ 1.. = repeats? {
        job.observer.warn(&format!(
            "{} of the games repeat earlier ones: these players have few",
            count(repeats)
        ));
    }

    let book = matches!(format, Format::Epd(_))
        .then(|| format!("{} of ", counted(rows, "distinct opening")));
    let place = if destination.is_stdout() {
        "standard output".into()
    } else {
        destination.path.to_string_lossy()
    };
    let summary =
        format!("Wrote {}{} to {place}.", book.unwrap_or_default(), counted(stage.games(), "game"));
    if job.stop.was_requested() { Err(Interrupted(summary).into()) } else { Ok(summary) }
}
