//! `agoge variants`: lists the built-in variants.

use agoge_engine::language::{built_in_names, built_in_summary};
use anyhow::Result;

use super::say;

pub fn run() -> Result<()> {
    let width = built_in_names().map(str::len).max().unwrap_or(0);
    for name in built_in_names() {
        say!("{name:width$}  {}", built_in_summary(name).unwrap_or_default());
    }
    Ok(())
}
