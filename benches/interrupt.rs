//! How soon each command obeys Ctrl-C and `--time`, on the widest game that the limits allow.
//!
//! `scripts/cargo bench --bench interrupt -- [VARIANT]`. The widest game has 12x10 squares and 26 kinds of
//! piece, with all but the king in hand: about 2,900 legal moves.

use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rustix::process::{Pid, Signal, kill_process};

const RATE_SECONDS: u64 = 20;

/// A command, what it reads, and the seconds after which it is interrupted in one try after another.
struct Trial {
    arguments: &'static str,
    input: &'static str,
    moments: &'static [f64],
}

const fn trial(arguments: &'static str, moments: &'static [f64]) -> Trial {
    Trial { arguments, input: "", moments }
}

const TRIALS: [Trial; 14] = [
    trial("rate VARIANT --time 20s --out OUT", &[0.7, 4.0, 9.0, 14.0, 17.0]),
    trial("train VARIANT --time 1h --out OUT", &[0.7, 6.0]),
    trial("report run --time 1h", &[0.7, 3.0, 10.0]),
    trial("worker run", &[2.0]),
    trial("levels run", &[2.0]),
    trial("match run --against run --nodes 10000000", &[2.0]),
    trial("match greedy --against random --variant VARIANT --games 10000000", &[1.0]),
    trial("export run --games 1000000 --nodes 10000000 --out OUT.pgn", &[2.0]),
    trial("export run --games 1000000 --nodes 1 --out OUT.parquet", &[2.0]),
    trial("check VARIANT", &[0.3]),
    trial("perft VARIANT --depth 9", &[0.5]),
    trial("serve run --port 0", &[1.0]),
    trial("play run --side black --nodes 10000000", &[2.0]),
    Trial { arguments: "engine run", input: "uci\ngo infinite\n", moments: &[2.0] },
];

fn widest_game() -> String {
    let letters: String = ('a'..='z').filter(|&letter| letter != 'k').collect();
    let moves = ["W", "F", "N", "R", "B"].iter().cycle();
    let pieces = (1..).zip(letters.chars().zip(moves));
    let pieces: String =
        pieces.map(|(n, (letter, moves))| format!("customPiece{n} = {letter}:{moves}\n")).collect();
    format!(
        "[widest]\nmaxFile = 12\nmaxRank = 10\nking = k\n{pieces}castling = false\npieceDrops = true\n\
         capturesToHand = true\nstartFen = 5k6/12/12/12/12/12/12/12/12/6K5[{}{letters}] w - - 0 1\n",
        letters.to_uppercase()
    )
}

fn start(folder: &Path, arguments: &str, variant: &str, out: usize) -> Result<Child> {
    let words = arguments.split(' ');
    let words = words.map(|word| word.replace("OUT", &out.to_string()).replace("VARIANT", variant));
    let mut command = Command::new(env!("CARGO_BIN_EXE_agoge"));
    command.current_dir(folder).args(words);
    Ok(command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?)
}

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    std::fs::write(folder.join("widest.ini"), widest_game())?;
    let variant = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let variant = variant.as_deref().unwrap_or("widest.ini");

    let began = Instant::now();
    let rate = format!("rate VARIANT --time {RATE_SECONDS}s --out run --seed 1");
    ensure!(start(folder, &rate, variant, 0)?.wait()?.success(), "`{rate}` failed");
    println!("`{rate}` took {:.1?}\n\nSeconds from Ctrl-C to the end:", began.elapsed());

    let (mut outs, mut longest) = (1.., 0.0_f64);
    for Trial { arguments, input, moments } in TRIALS {
        print!("{arguments:66}");
        for (&moment, out) in moments.iter().zip(&mut outs) {
            let mut child = start(folder, arguments, variant, out)?;
            // The input stays open, since its end would stop some commands.
            let mut stdin = child.stdin.take().context("no input")?;
            stdin.write_all(input.as_bytes())?;
            std::thread::sleep(Duration::from_secs_f64(moment));
            if let Some(status) = child.try_wait()? {
                ensure!(status.success(), "`{arguments}` failed");
                print!(" done");
                continue;
            }
            let asked = Instant::now();
            kill_process(Pid::from_child(&child), Signal::INT)?;
            child.wait()?;
            let seconds = asked.elapsed().as_secs_f64();
            longest = longest.max(seconds);
            print!(" {seconds:.2}");
        }
        println!();
    }
    println!("The longest wait was {longest:.2} seconds.");
    Ok(())
}
