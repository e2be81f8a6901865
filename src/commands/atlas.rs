//! `agoge atlas`: makes a static site of verdicts, or adds to one.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use agoge_jobs::refuse;
use agoge_store::{Run, write_atomically};
use agoge_verdict::atlas::{self, Entry, GENERATOR, PLAY_FILE};
use agoge_verdict::{Digest, REPORT_FILE, VERDICT_FILE};
use anyhow::Result;

use super::say;
use crate::progress::note;
use crate::{input, runs};

const PAGE_FILE: &str = "index.html";
const MAX_PAGE_BYTES: usize = 64 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// Runs that have verdicts, or verdicts' .json files. With none, the pages are only written anew
    #[arg(value_name = "RUN")]
    runs: Vec<String>,
    /// The site. The verdicts that it already has are kept
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let index = args.out.join(PAGE_FILE);
    let mut entries = entries_in(&args.out)?;
    let mut files = Vec::new();
    for name in &args.runs {
        let (verdict, run) = runs::verdict(name)?;
        if let Some(warning) = runs::staleness(name, run.as_ref(), &verdict)? {
            note(format_args!("warning: {warning}"));
        }
        // The pages are made from the rounded digest, so that rebuilding the site changes nothing.
        let json = verdict.to_json();
        let new = entry(Digest::parse(Path::new(name), json.as_bytes())?, name)?;
        let known = entries
            .iter()
            .position(|old| old.folder == new.folder || old.verdict.to_json() == json);
        let folder = args.out.join(&known.map_or(&new, |nth| &entries[nth]).folder);
        if known.is_none() {
            files.push((folder.join(VERDICT_FILE), json.into_bytes()));
            entries.push(new);
        }
        if let Some(report) = run.as_ref().map(report_of).transpose()?.flatten() {
            files.push((folder.join(REPORT_FILE), report));
        }
        if let Some(run) = run.filter(|run| run.newest_net_number().is_ok()) {
            let page = agoge_web::shared_page(&run, agoge_verdict::stored(&run)?.as_ref())?;
            files.push((folder.join(PLAY_FILE), page.into_bytes()));
        }
    }
    if entries.is_empty() {
        refuse!("{} has no verdicts yet: name the runs to put in it", args.out.display());
    }
    for entry in &entries {
        let folder = args.out.join(&entry.folder);
        let has = |name| {
            folder.join(name).is_file() || files.iter().any(|(path, _)| *path == folder.join(name))
        };
        let page = entry.page(has(REPORT_FILE), has(PLAY_FILE))?;
        files.push((folder.join(PAGE_FILE), page.into_bytes()));
    }
    files.push((index.clone(), atlas::index(&entries)?.into_bytes()));

    // Nothing is written until all has been read and found sound.
    files
        .iter()
        .filter(|(path, _)| path.ends_with(PAGE_FILE))
        .try_for_each(|(path, _)| check_is_ours(path))?;
    for (path, bytes) in files {
        if let Some(Err(error)) = path.parent().map(fs::create_dir_all) {
            refuse!("cannot create {}: {error}", path.display());
        }
        write_atomically(&path, &bytes)?;
    }
    say!("Verdicts in the atlas: {}. Open {}", entries.len(), index.display());
    Ok(())
}

fn entry(verdict: Digest, source: &str) -> Result<Entry> {
    match Entry::new(verdict) {
        Ok(entry) => Ok(entry),
        Err(cause) => refuse!("the rules in the verdict of {source} cannot be read:\n{cause}"),
    }
}

fn entries_in(site: &Path) -> Result<Vec<Entry>> {
    let folders = match fs::read_dir(site) {
        Ok(folders) => folders,
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        Err(error) => refuse!("cannot use {} for the atlas: {error}", site.display()),
    };
    let paths: Vec<_> = folders.flatten().map(|entry| entry.path()).collect();
    if let Some(run) =
        paths.iter().map(PathBuf::as_path).chain([site]).find(|path| Run::is_at(path))
    {
        refuse!("{} is a run: give the atlas a directory of its own", run.display());
    }
    let mut entries = Vec::new();
    for path in paths {
        let file = path.join(VERDICT_FILE);
        if file.is_file() {
            let mut entry = entry(runs::verdict_file(&file)?, &file.to_string_lossy())?;
            entry.folder = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            entries.push(entry);
        } else if path.extension().is_some_and(|extension| extension == "json") {
            note(format_args!("warning: {} is added only if it is named", path.display()));
        }
    }
    Ok(entries)
}

fn report_of(run: &Run) -> Result<Option<Vec<u8>>> {
    match run.open_file(REPORT_FILE) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        file => input::read_opened(file, &run.path().join(REPORT_FILE), MAX_PAGE_BYTES).map(Some),
    }
}

fn check_is_ours(page: &Path) -> Result<()> {
    let mark = format!(r#"<meta name="generator" content="{GENERATOR}">"#);
    if page.exists()
        && !String::from_utf8_lossy(&input::read_file(page, MAX_PAGE_BYTES)?).contains(&mark)
    {
        refuse!(
            "{} is not an atlas's page, and would be lost: choose another --out",
            page.display()
        );
    }
    Ok(())
}
