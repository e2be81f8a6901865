//! Whether the same rules get the same verdict from different seeds.
//!
//! `scripts/cargo bench --bench repeatability -- DIR [VARIANT...] [--seeds N] [--time T]`. Each run is
//! kept as `DIR/VARIANT-SEED`, and one that has a verdict is not rated again. The defaults take two
//! hours. `--summarise` rates nothing, and reads whatever runs `DIR` holds.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use agoge_arena::statistics::Estimate;
use agoge_verdict::{Digest, VERDICT_FILE};
use anyhow::{Context, Result, ensure};
use clap::Parser;
use serde_json::Value;

const VARIANTS: [&str; 4] = ["spartan", "engine/tests/data/invented.ini:outriders", "chess", "fog"];

/// A figure's key in `compare --json`, its unit, the factor that gives that unit, and its reader.
type Figure = (&'static str, &'static str, f64, fn(&Digest) -> Option<Estimate>);

const FIGURES: [Figure; 6] = [
    ("white_score", "%", 100.0, |verdict| Some(verdict.white_score)),
    ("draw_rate", "%", 100.0, |verdict| Some(verdict.draw_rate)),
    ("first_move", "points", 100.0, |verdict| verdict.first_move),
    ("army", "points", 100.0, |verdict| verdict.army),
    ("gap_in_pawns", "pawns", 1.0, |verdict| verdict.gap_in_pawns),
    ("elo_range", "Elo", 1.0, Digest::elo_range),
];

#[derive(Parser)]
struct Args {
    /// The directory that keeps the runs
    directory: Option<PathBuf>,
    /// Built-in names, FILE.ini or FILE.ini:NAME [default: spartan, outriders, chess and fog]
    variants: Vec<String>,
    /// Runs of each variant, whose seeds count from 1
    #[arg(long, default_value_t = 10)]
    seeds: u64,
    /// The time of each run
    #[arg(long, default_value = "3m")]
    time: String,
    /// Rate nothing, and summarise the directory's runs, which are named VARIANT-SEED
    #[arg(long, alias = "summarize", conflicts_with_all = ["seeds", "time"])]
    summarise: bool,
    /// Cargo passes this to every benchmark.
    #[arg(long = "bench", hide = true)]
    _bench: bool,
}

fn agoge() -> Command {
    Command::new(env!("CARGO_BIN_EXE_agoge"))
}

/// The name of a variant's runs: `chess` for `chess`, and `mine` for `mine.ini` or `all.ini:mine`.
fn short_name(variant: &str) -> &str {
    let last = variant.rsplit([':', '/']).next().unwrap_or(variant);
    last.strip_suffix(".ini").unwrap_or(last)
}

/// Rates a run unless it has a verdict, and gives the verdict's file.
fn rate(directory: &Path, variant: &str, seed: u64, time: &str) -> Result<PathBuf> {
    let run = directory.join(format!("{}-{seed}", short_name(variant)));
    let (file, name) = (run.join(VERDICT_FILE), run.display());
    if !file.is_file() {
        // Going on with a run would give it more time than the others had.
        ensure!(!run.exists(), "{name} was cut short: remove it, and it will be rated afresh");
        eprintln!("Rating {name}");
        let arguments = ["rate", variant, "--time", time, "--seed", &seed.to_string(), "--out"];
        let status = agoge().args(arguments).arg(&run).stdout(Stdio::null()).status()?;
        ensure!(status.success(), "rating {name} failed");
    }
    Ok(file)
}

/// The verdicts' files in a directory of runs, by the names of their variants.
fn existing(directory: &Path) -> Result<BTreeMap<String, Vec<PathBuf>>> {
    let mut found: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
    for entry in fs::read_dir(directory).with_context(|| directory.display().to_string())? {
        let entry = entry?;
        let file = entry.path().join(VERDICT_FILE);
        if let Some((variant, seed)) = entry.file_name().to_string_lossy().rsplit_once('-')
            && seed.parse::<u64>().is_ok()
            && file.is_file()
        {
            found.entry(variant.to_owned()).or_default().push(file);
        }
    }
    Ok(found)
}

/// The keys of the figures in which `compare` lists a difference between two verdicts.
fn listed(first: &Path, second: &Path) -> Result<Vec<String>> {
    let output = agoge().args(["compare", "--json"]).args([first, second]).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let compared: Value = serde_json::from_slice(&output.stdout)?;
    let measures = compared["measures"].as_array().context("`compare` gave no measures")?;
    let clear = measures.iter().filter(|measure| measure["differences"][0]["significant"] == true);
    Ok(clear.filter_map(|measure| measure["key"].as_str().map(str::to_owned)).collect())
}

/// Prints how one variant's verdicts agree. Gives how many intervals hold their common mean, how
/// many there are, how many pairs `compare` parts, and how many there are.
fn summarise(name: &str, files: &[PathBuf]) -> Result<[usize; 4]> {
    let read = |file: &PathBuf| anyhow::Ok(Digest::parse(file, &fs::read(file)?)?);
    let verdicts = files.iter().map(read).collect::<Result<Vec<_>>>()?;
    let pairs = (0..files.len()).flat_map(|run| (0..run).map(move |other| (run, other)));
    let pairs =
        pairs.map(|(run, other)| listed(&files[run], &files[other])).collect::<Result<Vec<_>>>()?;
    println!("\n{name}, {} runs", files.len());
    println!(
        "{:22}{:>9}{:>9}{:>9}{:>15}{:>14}",
        "", "Mean", "SD", "Margin", "Hold the mean", "Pairs listed"
    );
    let (mut all_held, mut intervals) = (0, 0);
    for (key, unit, factor, figure) in FIGURES {
        let label = format!("{}, {unit}", if key == "elo_range" { "depth" } else { key });
        let found: Vec<_> =
            verdicts.iter().filter_map(figure).map(|found| found.scaled(factor, 0.0)).collect();
        let count = found.len() as f64;
        let margin = found.iter().map(|found| found.margin()).sum::<f64>() / count;
        // An exact figure, such as the edge of equal armies, would flatter the coverage.
        if found.len() < 2 || margin == 0.0 {
            println!(
                "{label:22}{}",
                if found.len() < 2 { "in fewer than two runs" } else { "exact" }
            );
            continue;
        }
        let mean = found.iter().map(|found| found.value).sum::<f64>() / count;
        let squares = found.iter().map(|found| (found.value - mean).powi(2)).sum::<f64>();
        let held = found.iter().filter(|found| found.covers(mean)).count();
        println!(
            "{label:22}{mean:9.2}{:9.2}{margin:9.2}{:>15}{:>14}",
            (squares / (count - 1.0)).sqrt(),
            format!("{held} of {}", found.len()),
            pairs.iter().filter(|keys| keys.iter().any(|listed| listed == key)).count(),
        );
        (all_held, intervals) = (all_held + held, intervals + found.len());
    }
    let parted = pairs.iter().filter(|keys| !keys.is_empty()).count();
    println!("`compare` lists a difference in {parted} of {} pairs.", pairs.len());
    Ok([all_held, intervals, parted, pairs.len()])
}

fn main() -> Result<()> {
    let Args { directory, mut variants, seeds, time, summarise: only_reads, .. } = Args::parse();
    let Some(directory) = directory else {
        println!("Give a directory: scripts/cargo bench --bench repeatability -- DIR [VARIANT...]");
        return Ok(());
    };
    let mut files = BTreeMap::new();
    if only_reads {
        files = existing(&directory)?;
        let is_named = |name: &str| variants.iter().any(|variant| short_name(variant) == name);
        files.retain(|name, _| variants.is_empty() || is_named(name));
    } else {
        if variants.is_empty() {
            variants = VARIANTS.map(String::from).into();
        }
        fs::create_dir_all(&directory)?;
        for variant in &variants {
            let rated = (1..=seeds).map(|seed| rate(&directory, variant, seed, &time));
            let name = short_name(variant).to_owned();
            ensure!(!files.contains_key(&name), "two variants are named {name}");
            files.insert(name, rated.collect::<Result<_>>()?);
        }
    }
    ensure!(
        !files.is_empty(),
        "{} has no verdict in a run named VARIANT-SEED",
        directory.display()
    );
    let each =
        files.iter().map(|(name, files)| summarise(name, files)).collect::<Result<Vec<_>>>()?;
    let [held, intervals, parted, pairs] =
        [0, 1, 2, 3].map(|nth| each.iter().map(|counts| counts[nth]).sum::<usize>());
    println!(
        "\nIn all, {held} of {intervals} intervals hold their variant's common mean, and `compare` lists a difference in {parted} of {pairs} pairs."
    );
    Ok(())
}
