//! Speed at Spartan chess on one thread: Agoge and Sjaak II (Debian's `sjaakii`), measured in one run.
//!
//! `scripts/cargo bench --bench sjaak [-- RUN]` searches with a run's net, or with a fresh one.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use agoge_engine::{language::built_in, with_rules};
use agoge_jobs::speed::{perft_rate, simulation_rate};
use agoge_store::Run;
use anyhow::{Context, Result};

const ROUNDS: usize = 3;
const TIME: Duration = Duration::from_secs(3);

/// The words of each line that Sjaak II answers, up to the one that starts with `last`.
fn ask_sjaak(commands: &str, last: &str) -> Result<Vec<Vec<String>>> {
    let start =
        |program| Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut sjaak =
        start("sjaakii").or_else(|_| start("/usr/games/sjaakii")).context("install sjaakii")?;
    let mut input = sjaak.stdin.take().context("no pipe")?;
    writeln!(input, "xboard\nprotover 2\nvariant spartan\n{commands}")?;
    let lines =
        BufReader::new(sjaak.stdout.take().context("no pipe")?).lines().map_while(Result::ok);
    let answer = lines.take_while(|line| !line.starts_with(last));
    let words = answer.map(|line| line.split_whitespace().map(str::to_owned).collect()).collect();
    sjaak.kill()?;
    sjaak.wait()?;
    Ok(words)
}

fn sjaak_rates() -> Result<[f64; 2]> {
    let counting = ask_sjaak("force\nperft 5\nping 1", "pong")?;
    let perft =
        counting.iter().rev().find_map(|words| words.last()?.strip_suffix("nps")?.parse().ok());
    // A line of thinking is: depth, score, centiseconds, nodes, moves.
    let thinking = ask_sjaak(&format!("post\nst {}\ngo", TIME.as_secs()), "move")?;
    let rate = |words: &Vec<String>| {
        Some(100.0 * words.get(3)?.parse::<f64>().ok()? / words[2].parse::<f64>().ok()?)
    };
    let search = thinking.iter().rev().find_map(rate);
    Ok([perft.context("Sjaak II gave no perft rate")?, search.context("Sjaak II did not think")?])
}

fn main() -> Result<()> {
    let run = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let run = run.map(|path| Run::open(Path::new(&path))).transpose()?;
    let mut rounds = Vec::new();
    with_rules!(built_in("spartan")?, |rules| {
        for _ in 0..ROUNDS {
            rounds.push([
                [perft_rate(rules, TIME), simulation_rate(rules, run.as_ref(), TIME)?],
                sjaak_rates()?,
            ]);
        }
    });
    println!("Median of {ROUNDS}, a second  {:>12} {:>12} {:>7}", "Agoge", "Sjaak II", "ratio");
    for (task, name) in ["perft nodes", "simulations or nodes"].into_iter().enumerate() {
        let [agoge, sjaak] = [0, 1].map(|program| {
            let mut rates: Vec<f64> = rounds.iter().map(|round| round[program][task]).collect();
            rates.sort_by(f64::total_cmp);
            rates[ROUNDS / 2]
        });
        println!("{name:22} {agoge:12.0} {sjaak:12.0} {:7.1}", agoge / sjaak);
    }
    Ok(())
}
