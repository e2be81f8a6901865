//! Turns arguments into variants, runs, verdicts, positions and the contents of files.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use agoge_engine::language::{self, MAX_FILE_BYTES, RulesFile};
use agoge_engine::notation::fen;
use agoge_engine::{Bitboard, Position, Rules, Variant};
use agoge_selfplay::run::{Embedded, Run};
use agoge_verdict::text::count;
use agoge_verdict::{Digest, VERDICT_FILE};
use anyhow::{Context, Result};

use crate::failure::refuse;
use crate::progress::note;

const SHIPPED: Embedded = include!(concat!(env!("OUT_DIR"), "/shipped.rs"));
const MAX_VERDICT_BYTES: usize = 16 << 20;

/// Reads a file that the user named, without reading on past `limit` bytes.
pub fn read_file(path: &Path, limit: usize) -> Result<Vec<u8>> {
    read_opened(File::open(path), path, limit)
}

pub fn read_opened(file: io::Result<impl Read>, path: &Path, limit: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = file.and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes));
    if let Err(error) = read {
        refuse!("cannot read {}: {error}", path.display());
    }
    if bytes.len() > limit {
        refuse!("{} is larger than the limit of {} MiB", path.display(), limit >> 20);
    }
    Ok(bytes)
}

/// The file and section that `FILE.ini` or `FILE.ini:NAME` names; `None` for a built-in name.
pub fn rules_file(argument: &str) -> Result<Option<(RulesFile, Option<&str>)>> {
    let is_file = |path: &str| {
        let is_built_in = language::built_in_names().any(|name| name == path);
        path.contains(['.', '/']) || Path::new(path).is_file() && !is_built_in
    };
    let (path, name) = match argument.rsplit_once(':') {
        Some((path, name)) if is_file(path) && !Path::new(argument).exists() => (path, Some(name)),
        _ if is_file(argument) => (argument, None),
        _ => return Ok(None),
    };
    let bytes = read_file(Path::new(path), MAX_FILE_BYTES)?;
    Ok(Some((RulesFile::new(path, &bytes)?, name)))
}

pub fn variant(argument: &str) -> Result<Variant> {
    Ok(match rules_file(argument)? {
        Some((file, name)) => file.variant(name)?,
        None => language::built_in(argument)?,
    })
}

/// Whether an argument is meant as a run directory and not as a variant.
pub fn names_a_run(argument: &str) -> bool {
    let path = Path::new(argument);
    if language::built_in(argument).is_ok() {
        return Run::open(path).is_ok();
    }
    path.is_dir() || !path.exists() && argument.contains('/') && !argument.contains(".ini")
}

pub fn shipped_runs() -> Result<Vec<Run>> {
    Ok(Run::shipped(SHIPPED)?)
}

/// For reading: a run directory, or the user's own run of a variant, or else the shipped one.
pub fn run(argument: &str) -> Result<Run> {
    find_run(argument, shipped_runs)
}

/// The same, for a command that writes to the run or needs its games.
pub fn own_run(argument: &str) -> Result<Run> {
    find_run(argument, || Ok(Vec::new()))
}

fn find_run(argument: &str, others: fn() -> Result<Vec<Run>>) -> Result<Run> {
    if names_a_run(argument) {
        return Ok(Run::open(Path::new(argument))?);
    }
    let variant = match variant(argument) {
        Err(error) if matches!(rules_file(argument), Ok(None)) => {
            let cause = error.to_string().replacen("error: ", "", 1);
            refuse!("there is no run directory `{argument}`, and {cause}")
        }
        variant => variant?,
    };
    let path = Run::default_path(&variant);
    if !path.exists() {
        if let Some(run) = others()?.into_iter().find(|run| run.variant().hash() == variant.hash())
        {
            let (name, games) = (&run.variant().name, count(run.newest_net_number()?));
            note(format_args!(
                "Using the shipped net for {name}, which learned from {games} games"
            ));
            return Ok(run);
        }
        refuse!(
            "`{argument}` has no run at {} yet: `agoge rate {argument}` makes one",
            path.display()
        );
    }
    note(format_args!("Using the run {}", path.display()));
    Ok(Run::open(&path)?)
}

/// The verdict in a `.json` file, or else that of a run, with the run.
pub fn verdict(argument: &str) -> Result<(Digest, Option<Run>)> {
    let path = Path::new(argument);
    if argument.to_ascii_lowercase().ends_with(".json") && !path.is_dir() {
        return Ok((verdict_file(path)?, None));
    }
    let run = run(argument)?;
    let (file, name) = (run.open_file(VERDICT_FILE), run.path().display());
    if file.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound) {
        refuse!("{name} has no verdict yet: `agoge report {name}` makes one");
    }
    let path = run.path().join(VERDICT_FILE);
    match Digest::parse(&read_opened(file, &path, MAX_VERDICT_BYTES)?) {
        Ok(digest) => Ok((digest, Some(run))),
        Err(cause) => refuse!("{} {cause}. `agoge report {name}` writes it anew", path.display()),
    }
}

pub fn verdict_file(path: &Path) -> Result<Digest> {
    match Digest::parse(&read_file(path, MAX_VERDICT_BYTES)?) {
        Ok(digest) => Ok(digest),
        Err(cause) => refuse!("{} {cause}", path.display()),
    }
}

/// The position that `--fen` gives, or else the start.
pub fn position<B: Bitboard>(rules: &Rules<B>, text: Option<&str>) -> Result<Position<B>> {
    text.map_or(Ok(*rules.start()), |text| fen::parse(rules, text).context("bad FEN"))
}
