//! Turns arguments into variants, settings, positions and the contents of files.

use std::fs::File;
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::path::Path;

use agoge_engine::language::{self, MAX_FILE_BYTES, RulesFile};
use agoge_engine::notation::{fen, pgn};
use agoge_engine::{Bitboard, Position, Rules, Variant};
use agoge_jobs::refuse;
use agoge_store::Run;
use agoge_store::settings::PRESETS;
use anyhow::{Context, Result};

const MAX_PGN_BYTES: usize = 64 << 20;
const MAX_CONFIG_BYTES: usize = 1 << 20;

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
    if let Some(kind @ ("net" | "shard" | "checkpoint")) = path.rsplit_once('.').map(|(_, end)| end)
    {
        let run = Path::new(path).ancestors().nth(2).filter(|run| Run::is_at(run));
        let run =
            run.map_or(String::new(), |run| format!(", {}", Path::new(".").join(run).display()));
        refuse!(
            "{path} is one {kind} of a run: give the run's directory{run}. Only `match` takes a net's file"
        );
    }
    let bytes = read_file(Path::new(path), MAX_FILE_BYTES)?;
    Ok(Some((RulesFile::new(path, &bytes)?, name)))
}

pub fn variant(argument: &str) -> Result<Variant> {
    Ok(match rules_file(argument)? {
        Some((file, name)) => file.variant(name)?,
        None => language::built_in(argument)?,
    })
}

/// The position that `--fen` gives, or else the start.
pub fn position<B: Bitboard>(rules: &Rules<B>, text: Option<&str>) -> Result<Position<B>> {
    text.map_or(Ok(*rules.start()), |text| fen::parse(rules, text).context("bad FEN"))
}

/// The name and the text of a preset or a file of settings.
pub fn config(name: &str) -> Result<(&str, String)> {
    let path = Path::new(name);
    match PRESETS.iter().find(|(preset, _)| *preset == name) {
        Some((_, text)) if !path.is_file() => Ok((name, (*text).to_owned())),
        _ if !path.exists() => {
            let presets = PRESETS.map(|(preset, _)| preset).join(", ");
            refuse!("--config {name}: there is no such file, and the presets are {presets}")
        }
        _ => Ok((name, language::decode(&read_file(path, MAX_CONFIG_BYTES)?))),
    }
}

/// The game with this number, from 1, in a PGN file.
pub fn game(variant: &Variant, path: &Path, number: NonZeroUsize) -> Result<pgn::Record> {
    let name = || path.display().to_string();
    let text = language::decode(&read_file(path, MAX_PGN_BYTES)?);
    let mut records = pgn::read(&text).with_context(name)?;
    if records.len() < number.get() {
        refuse!("{} has no game {number}: it holds {}", name(), records.len());
    }
    let record = records.swap_remove(number.get() - 1);
    variant.check_is_played_in(&record).with_context(|| format!("{}: game {number}", name()))?;
    Ok(record)
}
