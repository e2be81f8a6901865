//! Real XBoard referees two games of each variant, between two copies of Agoge.
//!
//! `scripts/cargo bench --bench xboard -- [VARIANT...]` needs Debian's `xboard` and `xvfb`. By default it
//! tries every built-in variant that hides nothing. XBoard is set as the engine asks: by default it tests
//! legality and ends games itself.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use agoge_engine::notation::pgn;
use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

const AGOGE: &str = env!("CARGO_BIN_EXE_agoge");
const XBOARD: &str = "120 xvfb-run -a xboard -noGUI -xponder -xanimate -popupExitMessage false \
                      -saveSettingsOnExit false -sgf games.pgn -mg 2 -matchPause 10 -tc 5 -depth 2 \
                      -adjudicateDrawMoves 200 -debug";
/// Words with which XBoard ends a game for a fault of an engine's.
const FAULTS: [&str; 5] = ["forfeit", "illegal", "false", "on time", "exited"];

/// How a variant fared.
#[derive(Clone, Copy, PartialEq)]
enum Finding {
    Refereed,
    /// XBoard would refuse legal moves, so it only keeps the board and the clocks.
    WithoutLegality,
    /// XBoard has no way to make some of the moves.
    NotShown,
}

fn agoge(folder: &Path, arguments: &[&str], input: &str) -> Result<String> {
    let mut command = assert_cmd::Command::new(AGOGE);
    let output = command.current_dir(folder).args(arguments).write_stdin(input).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8(output.stdout)?)
}

fn referee(variant: &str, folder: &Path) -> Result<Finding> {
    let train = ["train", variant, "--games", "20", "--config", "quick", "--seed", "1"];
    agoge(folder, &[&train[..], &["--threads", "1", "--out", "run"]].concat(), "")?;
    let features = agoge(folder, &["engine", "run"], "xboard\nprotover 2\n")?;
    let name = features.split("variants=\"").nth(1).and_then(|list| list.split([',', '"']).next());
    let name = name.context("the engine offers no variant")?;
    let lesson = agoge(folder, &["engine", "run"], &format!("xboard\nvariant {name}\n"))?;
    if lesson.contains("cannot show") {
        return Ok(Finding::NotShown);
    }
    let tests_legality = !lesson.contains("Test Legality off");
    let judges = (!lesson.contains("misjudge")).to_string();
    let engine = format!("\"{AGOGE}\" engine run");
    Command::new("timeout")
        .args(XBOARD.split_whitespace())
        .args(["-variant", name, "-testLegality", &tests_legality.to_string()])
        .args(["-checkMates", &judges, "-materialDraws", &judges])
        .args(["-fcp", &engine, "-scp", &engine])
        .args(["-firstOptions", "Variety=1", "-secondOptions", "Variety=1"])
        .current_dir(folder)
        .env("HOME", folder)
        .env("PATH", std::env::var("PATH")? + ":/usr/games")
        .stderr(Stdio::null())
        .status()?;
    let games = fs::read_to_string(folder.join("games.pgn")).context("XBoard saved no game")?;
    let is_fault = |line: &&str| FAULTS.iter().any(|word| line.to_lowercase().contains(word));
    if let Some(line) = games.lines().find(is_fault) {
        bail!("{line}");
    }
    let records = pgn::read(&games)?;
    ensure!(records.len() == 2, "XBoard saved {} games", records.len());
    for (number, record) in ["1", "2"].into_iter().zip(records) {
        let inspect = ["inspect", variant, "--pgn", "games.pgn", "--json", "--game", number];
        let end: Value = match agoge(folder, &inspect, "") {
            // XBoard records the promotions of only two kinds of piece.
            Err(error) if error.to_string().contains("is ambiguous") => {
                println!("{variant}: XBoard's record is unclear: {error}");
                continue;
            }
            end => serde_json::from_str(&end?)?,
        };
        let (theirs, ours) = (record.tag("Result").unwrap_or("*"), &end["result"]);
        ensure!(theirs != "*" && ours == theirs, "XBoard says {theirs}, and the rules {ours}");
        let is_by_rule = !["adjudication", "resignation"].iter().any(|not| end["reason"] == *not);
        ensure!(is_by_rule || theirs == "1/2-1/2", "XBoard gave a win that the rules do not");
    }
    Ok(if tests_legality { Finding::Refereed } else { Finding::WithoutLegality })
}

fn main() -> Result<()> {
    let mut variants: Vec<String> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    if variants.is_empty() {
        let here = Path::new(".");
        for line in agoge(here, &["variants"], "")?.lines() {
            let name = line.split(' ').next().unwrap_or_default();
            let seen = agoge(here, &["inspect", name, "--json"], "")?;
            if !seen.contains("\"sight\"") && !seen.contains("\"views\"") {
                variants.push(name.to_owned());
            }
        }
    }
    let mut findings = Vec::new();
    for variant in &variants {
        let folder = tempfile::tempdir()?;
        let finding = referee(variant, folder.path());
        match &finding {
            Ok(Finding::Refereed) => println!("{variant}: refereed"),
            Ok(Finding::WithoutLegality) => println!("{variant}: played without the legality test"),
            Ok(Finding::NotShown) => println!("{variant}: XBoard cannot show it"),
            Err(error) => println!("{variant}: FAILED, see {}: {error:#}", folder.keep().display()),
        }
        findings.push(finding.ok());
    }
    let count = |finding| findings.iter().filter(|&&found| found == finding).count();
    println!(
        "\nOf {} variants, {} were refereed, {} played without the legality test, {} cannot be shown and {} failed.",
        findings.len(),
        count(Some(Finding::Refereed)),
        count(Some(Finding::WithoutLegality)),
        count(Some(Finding::NotShown)),
        count(None),
    );
    ensure!(count(None) == 0, "some variants failed");
    Ok(())
}
