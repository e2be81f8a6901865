//! `agoge check`: validates rules, and shows how they were read.

use std::collections::HashSet;
use std::time::Duration;

use agoge_engine::describe::describe;
use agoge_engine::language::RulesFile;
use agoge_engine::{Variant, with_rules};
use agoge_jobs::{check, refuse};
use anyhow::Result;

use super::say;
use crate::input;

/// The time for each variant's random games, when a file holds several variants.
const BRIEF_TIME: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub struct Args {
    /// A built-in name, FILE.ini:NAME, or FILE.ini for every variant in it
    variant: String,
}

pub fn run(args: &Args) -> Result<()> {
    match input::rules_file(&args.variant)? {
        Some((file, None)) if file.names().count() > 1 => briefly(&file, &args.variant),
        Some((file, name)) => {
            let mut variant = file.variant(name)?;
            variant.warnings.extend(file.misreadings(&variant.name));
            in_full(&variant)
        }
        None => in_full(&input::variant(&args.variant)?),
    }
}

fn in_full(variant: &Variant) -> Result<()> {
    let (description, findings) =
        with_rules!(variant, |rules| (describe(rules), check::examine(rules)));
    say!("{} (rules {:016x})\n\n{description}", variant.name, variant.hash());
    for warning in &variant.warnings {
        say!("{warning}\n");
    }
    for warning in &findings.warnings {
        say!("warning: {warning}\n");
    }
    if let Some(cause) = &findings.unplayable {
        refuse!("{}: {cause}", variant.name);
    }
    say!("{}", findings.sample);
    say!("{}", status(variant.warnings.len() + findings.warnings.len()));
    Ok(())
}

fn briefly(file: &RulesFile, path: &str) -> Result<()> {
    let width = file.names().map(|name| name.chars().count()).max().unwrap_or(0);
    let (mut faults, mut seen) = (Vec::new(), HashSet::new());
    let mut refused = 0;
    for name in file.names() {
        let (messages, is_playable) = match file.variant(Some(name)) {
            Ok(variant) => brief_messages(variant),
            Err(error) => (vec![error.to_string()], false),
        };
        refused += usize::from(!is_playable);
        let status = if is_playable { status(messages.len()) } else { "refused".to_owned() };
        say!("{name:width$}  {status}");
        // A parent's fault comes up again with each child.
        for message in messages {
            if seen.insert(message.clone()) {
                faults.push(message);
            }
        }
    }
    for fault in faults {
        say!("\n{fault}");
    }
    say!("\n`agoge check {path}:NAME` shows one variant in full.");
    if refused > 0 {
        refuse!("{path}: {refused} of {} variants are refused", file.names().count());
    }
    Ok(())
}

/// What is wrong with a variant that loads, and whether it can be played all the same.
fn brief_messages(variant: Variant) -> (Vec<String>, bool) {
    let findings = with_rules!(variant, |rules| check::examine_within(rules, BRIEF_TIME));
    let (name, mut messages) = (variant.name, variant.warnings);
    messages.extend(findings.warnings.iter().map(|text| format!("warning: {name}: {text}")));
    messages.extend(findings.unplayable.iter().map(|text| format!("error: {name}: {text}")));
    (messages, findings.unplayable.is_none())
}

fn status(warnings: usize) -> String {
    match warnings {
        0 => "ok".to_owned(),
        1 => "ok, with 1 warning".to_owned(),
        _ => format!("ok, with {warnings} warnings"),
    }
}
