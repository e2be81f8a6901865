//! A match between two players.

mod standing;

use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;

use agoge_arena::book::{Book, BookFile};
use agoge_arena::openings::Openings;
use agoge_arena::{Arena, Fixture, Played, PlayerSpec, first_players_side};
use agoge_engine::notation::pgn;
use agoge_engine::{Bitboard, Color, Rules, Variant, with_rules};
use agoge_search::Budget;
use agoge_store::{Roster, Run};
use anyhow::{Context, Result};
pub use standing::Standing;

use crate::output::Destination;
use crate::{Interrupted, Job, refuse, today};

/// The number of forfeits that get a warning each. Later ones are only counted.
const FORFEITS_SHOWN: u64 = 10;

/// Where the pairs of games begin.
pub enum OpeningSource {
    /// The given number of random plies from the start.
    Random(usize),
    Book(PathBuf, BookFile),
}

/// The players, openings and length of a match that is to be played.
pub struct Match<'a> {
    pub variant: &'a Variant,
    /// The runs that the players' nets come from.
    pub runs: Vec<&'a Run>,
    pub players: [PlayerSpec; 2],
    pub names: [String; 2],
    pub openings: OpeningSource,
    pub games: u64,
    /// The Elo differences of H0 and H1 in a sequential test (SPRT), which may end the match early.
    pub hypotheses: Option<(f64, f64)>,
    pub pgn: Option<Destination>,
}

/// Plays a match. With the standing comes an error if the match was interrupted or its PGN could
/// not be written, so that the caller can still show the games that were played.
pub fn play(terms: &Match, job: &Job) -> Result<(Standing, Result<()>)> {
    job.in_pool(|| with_rules!(terms.variant, |rules| play_under(rules, terms, job)))
}

fn openings<'r, B: Bitboard>(
    rules: &'r Rules<B>,
    terms: &Match,
    job: &Job,
) -> Result<Openings<'r, B>> {
    let (path, file) = match &terms.openings {
        OpeningSource::Random(plies) => return Ok(Openings::Random(rules, *plies)),
        OpeningSource::Book(path, file) => (path.display(), file),
    };
    let Book { openings, finished } = match file.read(terms.variant, rules, &job.stop) {
        _ if job.stop.was_requested() => {
            return Err(Interrupted("No game was played.".to_owned()).into());
        }
        Ok(book) => book,
        Err(cause) => refuse!("{path}: {cause}"),
    };
    const ADVICE: &str = "--opening-plies cuts a book's games short";
    match (finished.first(), finished.len()) {
        (None, _) if openings.is_empty() => refuse!("{path}: it holds no opening"),
        (Some(place), _) if openings.is_empty() => {
            refuse!("{path}: {place} is already over, and no other is left: {ADVICE}")
        }
        (Some(place), count) => job.observer.warn(&format!(
            "{path}: left out what is already over ({count} in all, from {place} on): {ADVICE}"
        )),
        (None, _) => {}
    }
    Ok(Openings::Book(openings))
}

fn play_under<B: Bitboard>(
    rules: &Rules<B>,
    terms: &Match,
    job: &Job,
) -> Result<(Standing, Result<()>)> {
    let (variant, games) = (&*terms.variant.name, terms.games);
    let (openings, roster) =
        (openings(rules, terms, job)?, Roster::new(rules, variant, terms.runs.clone()));
    let enter = |spec: &PlayerSpec| -> Result<_> {
        let mut spec = spec.clone();
        if let PlayerSpec::Engine(setup) = &mut spec {
            setup.needs_positions = rules.definition().is_shuffled()
                || openings.book().iter().any(|game| game.start() != rules.start());
        }
        match roster.entrant(&spec, &job.stop) {
            Err(_) if job.stop.was_requested() => {
                Err(Interrupted("No game was played.".to_owned()).into())
            }
            entrant => Ok(entrant?),
        }
    };
    let (first, second) = (enter(&terms.players[0])?, enter(&terms.players[1])?);
    let mut file = terms.pgn.as_ref().map(Destination::create).transpose()?;

    let (date, stage) = (today(), job.stage("Playing", Some(Budget::Games(games))));
    let (mut standing, mut saved) = (Standing::new(terms.names.clone(), terms.hypotheses), Ok(()));
    let fixture = |number| {
        Fixture::alternating(&first, &second, openings.for_pair(number / 2, job.seed), number)
    };
    let take = |played: Played<B>| {
        let name =
            |side: Color| &*terms.names[usize::from(side != first_players_side(played.number))];
        let round = played.number + 1;
        standing.add(&played);
        stage.count_game(|| standing.so_far());
        if let Some((cause, winner)) = played.fault.as_ref().zip(played.outcome.winner)
            && standing.forfeits() <= FORFEITS_SHOWN
        {
            job.observer.warn(&format!("game {round} is forfeited: {} {cause}", name(!winner)));
        }
        if let Some(file) = &mut file {
            let (white, black) = (name(Color::White), name(Color::Black));
            let header =
                pgn::Header { event: "Agoge match", date: &date, round, white, black, variant };
            saved = file.write_all(pgn::write(&header, played.game(), played.outcome).as_bytes());
        }
        if saved.is_err() || standing.is_settled() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    Arena { seed: job.seed, stop: job.stop.clone() }.play_each(
        0..games,
        fixture,
        |played| played,
        take,
    );
    drop(stage);

    if standing.is_stuck() {
        job.observer.warn("the test was given up, since its games were all forfeits or repeats");
    }
    let mut ending = saved.context("cannot write the PGN file");
    if ending.is_ok() && standing.games() < games && !standing.is_settled() {
        ending =
            Err(Interrupted(format!("{} of {games} games were played.", standing.games())).into());
    }
    Ok((standing, ending))
}
