//! Hands a command over to `agoge-libtorch`, the build of this program that can train.

use std::env;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use crate::progress::note;

const NAME: &str = "agoge-libtorch";

/// The companion beside this program, or else the one where this program was built.
fn find() -> Result<PathBuf> {
    let own = env::current_exe().and_then(|path| path.canonicalize());
    let beside = own.context("cannot find this program's own path")?.with_file_name(NAME);
    let built = Path::new(env!("AGOGE_BUILT_IN")).join(NAME);
    if beside.is_file() {
        return Ok(beside);
    } else if !built.is_file() {
        bail!("{} is missing: copy it along with `agoge`, or install again", beside.display());
    }
    note(format_args!("Using {}, since there is none beside this program", built.display()));
    Ok(built)
}

/// Replaces this process with the companion, and so returns only if that fails.
pub fn hand_over() -> Result<()> {
    let path = find()?;
    let error = Command::new(&path).arg0("agoge").args(env::args_os().skip(1)).exec();
    Err(error).with_context(|| format!("cannot start {}", path.display()))
}
