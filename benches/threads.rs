//! Training games a second on two threads, against one: `scripts/cargo bench --bench threads`.

use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};

/// The same games for both, so that the nets and the searches are of the same size.
const GAMES: u32 = 6000;

fn games_a_second(threads: u32) -> Result<f64> {
    let (folder, began) = (tempfile::tempdir()?, Instant::now());
    let mut command = Command::new(env!("CARGO_BIN_EXE_agoge"));
    command.args(
        format!("train spartan --seed 1 --games {GAMES} --threads {threads} --out").split(' '),
    );
    ensure!(
        command.arg(folder.path()).stdout(Stdio::null()).status()?.success(),
        "training failed"
    );
    Ok(f64::from(GAMES) / began.elapsed().as_secs_f64())
}

fn main() -> Result<()> {
    let (one, two) = (games_a_second(1)?, games_a_second(2)?);
    println!("Games a second: {one:.0} on one thread, {two:.0} on two; ratio {:.2}", two / one);
    Ok(())
}
