//! `agoge completions`: prints a shell's completions.

use std::io::{self, Write};

use anyhow::Result;

pub fn run(shell: clap_complete::Shell, mut command: clap::Command) -> Result<()> {
    // Straight to a closed pipe, the generator would panic.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "agoge", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
