//! Turns arguments into runs and their verdicts.

use std::io::ErrorKind;
use std::path::Path;

use agoge_engine::language;
use agoge_jobs::refuse;
use agoge_store::{Embedded, Run};
use agoge_verdict::text::count;
use agoge_verdict::{Digest, VERDICT_FILE};
use anyhow::Result;

use crate::input;
use crate::progress::note;

const SHIPPED: Embedded = include!(concat!(env!("OUT_DIR"), "/shipped.rs"));
/// Names a shipped run, even if the user has one of those rules.
const SHIPPED_PREFIX: &str = "shipped:";
const MAX_VERDICT_BYTES: usize = 16 << 20;

/// Whether an argument is meant as a run and not as a variant.
pub fn is_named_by(argument: &str) -> bool {
    let path = Path::new(argument);
    if language::built_in(argument).is_ok() {
        return Run::open(path).is_ok();
    }
    argument.starts_with(SHIPPED_PREFIX)
        || path.is_dir()
        || !path.exists() && argument.contains('/') && !argument.contains(".ini")
}

pub fn shipped() -> Result<Vec<Run>> {
    Ok(Run::shipped(SHIPPED)?)
}

/// Finds a run to read: a run directory, or the user's own run of a variant, or else the shipped
/// one.
pub fn find(argument: &str) -> Result<Run> {
    let Some(name) = argument.strip_prefix(SHIPPED_PREFIX) else {
        return find_among(argument, shipped);
    };
    let (named, others): (Vec<_>, Vec<_>) =
        shipped()?.into_iter().partition(|run| run.variant().name == name);
    let Some(run) = named.into_iter().next() else {
        let names: Vec<_> = others.iter().map(|run| run.variant().name.as_str()).collect();
        refuse!("no net is shipped for `{name}`, only for {}", names.join(", "))
    };
    Ok(run)
}

/// Finds a run that is not shipped, for a command that writes to it or needs its games.
pub fn find_own(argument: &str) -> Result<Run> {
    if argument.starts_with(SHIPPED_PREFIX) {
        refuse!("`{argument}` has no games and cannot be changed: this needs a run of your own");
    }
    find_among(argument, || Ok(Vec::new()))
}

fn find_among(argument: &str, others: fn() -> Result<Vec<Run>>) -> Result<Run> {
    if is_named_by(argument) {
        return Ok(Run::open(Path::new(argument))?);
    }
    let variant = match input::variant(argument) {
        Err(error) if matches!(input::rules_file(argument), Ok(None)) => {
            let cause = error.to_string().replacen("error: ", "", 1);
            refuse!("there is no run directory `{argument}`, and {cause}")
        }
        variant => variant?,
    };
    let path = Run::default_path(&variant);
    if path.exists() {
        note(format_args!("Using the run {}", path.display()));
        return Ok(Run::open(&path)?);
    }
    let Some(run) = others()?.into_iter().find(|run| run.variant().hash() == variant.hash()) else {
        refuse!(
            "`{argument}` has no run of your own at {} yet: `agoge rate {argument}` makes one",
            path.display()
        )
    };
    let (name, games) = (&run.variant().name, count(run.newest_net_number()?));
    note(format_args!("Using the shipped net for {name}, which learned from {games} games"));
    Ok(run)
}

/// The verdict in a `.json` file or in an atlas's folder, or else that of a run, with the run.
pub fn verdict(argument: &str) -> Result<(Digest, Option<Run>)> {
    let path = Path::new(argument);
    if argument.to_ascii_lowercase().ends_with(".json") && !path.is_dir() {
        return Ok((verdict_file(path)?, None));
    } else if path.join(VERDICT_FILE).is_file() && !Run::is_at(path) {
        return Ok((verdict_file(&path.join(VERDICT_FILE))?, None));
    }
    let run = find(argument)?;
    let (file, name) = (run.open_file(VERDICT_FILE), run.path().display());
    if file.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound) {
        refuse!("{name} has no verdict yet: `agoge report {name}` makes one");
    }
    let path = run.path().join(VERDICT_FILE);
    let digest = Digest::parse(&path, &input::read_opened(file, &path, MAX_VERDICT_BYTES)?)?;
    Ok((digest, Some(run)))
}

pub fn verdict_file(path: &Path) -> Result<Digest> {
    Ok(Digest::parse(path, &input::read_file(path, MAX_VERDICT_BYTES)?)?)
}

/// A warning, if the run has been trained since its verdict was made.
pub fn staleness(name: &str, run: Option<&Run>, verdict: &Digest) -> Result<Option<String>> {
    let is_stale = run.map(Run::games_learned).transpose()? > Some(verdict.games.training);
    Ok(is_stale.then(|| {
        format!("{name} has been trained since its verdict: `agoge report {name}` renews it")
    }))
}
