//! Strength against hand-written engines, at 100 ms a move on one thread each.
//!
//! `scripts/cargo bench --bench engines -- RUN [GAMES [ENGINE]]`. `ENGINE` is the path of a UCI engine, such
//! as a current Fairy-Stockfish, which is met at equal time. Without one, a run of Spartan chess meets
//! Fairy-Max and Sjaak II (Debian's `fairymax` and `sjaakii`), and any other meets Debian's
//! `fairy-stockfish`, whose nodes are trebled until it wins.

use std::path::Path;
use std::process::{Command, Stdio};

use agoge_engine::language::built_in;
use agoge_store::Run;
use anyhow::{Context, Result, ensure};
use serde_json::Value;

const FIRST_NODES: u32 = 3000;

/// Prints how the match went, and gives the run's score.
fn play(run: &str, games: &str, opponent: &[&str]) -> Result<f64> {
    let output = Command::new(env!("CARGO_BIN_EXE_agoge"))
        .args([
            "match",
            run,
            "--movetime",
            "100",
            "--seed",
            "1",
            "--json",
            "--games",
            games,
            "--against",
        ])
        .args(opponent)
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(output.status.success(), "the match failed");
    let result: Value = serde_json::from_slice(&output.stdout)?;
    let number = |value: &Value| value.as_f64().context("every game was forfeited");
    let pace = |side: &Value| anyhow::Ok(1e3 * number(&side["seconds"])? / number(&side["moves"])?);
    let [score, low, high] =
        [number(&result["score"])?, number(&result["score_low"])?, number(&result["score_high"])?]
            .map(|share| 100.0 * share);
    let [wins, draws, losses, unfinished, forfeits] =
        ["wins", "draws", "losses", "unfinished", "forfeits"].map(|key| &result[key]);
    println!(
        "{}: {score:.1}% ({low:.1} to {high:.1}), +{wins} ={draws} -{losses}, {unfinished} unfinished, {forfeits} forfeited; {:.0} ms a move against {:.0}",
        opponent.join(" "),
        pace(&result)?,
        pace(&result["opponent"])?,
    );
    Ok(score / 100.0)
}

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1).filter(|argument| !argument.starts_with('-'));
    let Some(run) = arguments.next() else {
        println!("Give a run: scripts/cargo bench --bench engines -- RUN [GAMES [ENGINE]]");
        return Ok(());
    };
    let games = arguments.next().unwrap_or("200".to_owned());
    if let Some(engine) = arguments.next() {
        return play(&run, &games, &[&format!("uci:{engine}")]).map(drop);
    }
    if Run::open(Path::new(&run))?.variant().hash() == built_in("spartan")?.hash() {
        return ["xboard:fairymax", "xboard:sjaakii"]
            .iter()
            .try_for_each(|engine| play(&run, &games, &[engine]).map(drop));
    }
    let (mut nodes, mut last_score) = (FIRST_NODES, None);
    loop {
        let score =
            play(&run, &games, &["uci:fairy-stockfish", "--against-nodes", &nodes.to_string()])?;
        if score < 0.5 {
            match last_score {
                Some(last) => println!(
                    "Level at about {:.0} nodes a move",
                    f64::from(nodes) / 3f64.powf((0.5 - score) / (last - score))
                ),
                None => println!("Level at fewer than {nodes} nodes a move"),
            }
            return Ok(());
        }
        (nodes, last_score) = (3 * nodes, Some(score));
    }
}
