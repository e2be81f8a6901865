//! A variant's versions: the files `variants/NAME/1.ini`, `2.ini` and so on, each with its usual run.

use std::fs;
use std::path::{Path, PathBuf};

use agoge_arena::statistics::Estimate;
use agoge_engine::Variant;
use agoge_engine::language::RulesFile;
use agoge_jobs::balance::{self, Outcome, Terms};
use agoge_jobs::refuse;
use agoge_store::{Run, safe_name, write_atomically};
use agoge_verdict::compare::{self, Measure};
use agoge_verdict::text::range;
use agoge_verdict::{Digest, VERDICT_FILE};
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::draft::Draft;
use crate::library::Library;

pub const HOME: &str = "variants";

/// One saved version of a variant.
#[derive(Clone, PartialEq, Deserialize, Serialize)]
pub struct Version {
    pub folder: String,
    pub number: u32,
}

/// The names of a folder's entries, in order.
fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<String> =
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    names
}

/// The variants that have been saved, each with its number of versions.
pub fn folders() -> Vec<Value> {
    let counted =
        names_in(Path::new(HOME)).into_iter().map(|folder| (Version::all(&folder).len(), folder));
    counted
        .filter(|&(count, _)| count > 0)
        .map(|(count, folder)| json!({ "folder": folder, "versions": count }))
        .collect()
}

impl Version {
    fn all(folder: &str) -> Vec<Self> {
        let names = if safe_name(folder) == folder {
            names_in(&Path::new(HOME).join(folder))
        } else {
            Vec::new()
        };
        let mut numbers: Vec<u32> =
            names.iter().filter_map(|name| name.strip_suffix(".ini")?.parse().ok()).collect();
        numbers.sort_unstable();
        numbers.into_iter().map(|number| Self { folder: folder.to_owned(), number }).collect()
    }

    pub fn path(&self) -> PathBuf {
        Path::new(HOME).join(safe_name(&self.folder)).join(format!("{}.ini", self.number))
    }

    pub fn file(&self) -> Result<RulesFile> {
        let path = self.path();
        let bytes = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(RulesFile::new(&path.to_string_lossy(), &bytes)?)
    }

    /// The section that the folder is named after, or else the last.
    pub fn variant(&self) -> Result<Variant> {
        let file = self.file()?;
        let named = file.names().find(|name| safe_name(name) == self.folder);
        Ok(file.variant(named.or_else(|| file.names().last()))?)
    }

    /// Saves a draft over the version that has its rules, since only comments or labels differ, or else
    /// as the next version.
    pub fn save(draft: &Draft) -> Result<Self> {
        let variant = draft.variant()?;
        let folder = safe_name(&variant.name);
        let (all, home) = (Self::all(&folder), Path::new(HOME).join(&folder));
        let is_same = |old: Variant| (&old.name, old.hash()) == (&variant.name, variant.hash());
        let same = all.iter().find(|version| version.variant().is_ok_and(is_same));
        let number = same
            .map_or(all.last().map_or(1, |last| last.number.saturating_add(1)), |same| same.number);
        fs::create_dir_all(&home).with_context(|| format!("cannot create {}", home.display()))?;
        let version = Self { folder, number };
        write_atomically(&version.path(), draft.text.as_bytes())?;
        Ok(version)
    }
}

fn digest(variant: &Variant) -> Result<Option<Digest>> {
    let path = Run::default_path(variant).join(VERDICT_FILE);
    Ok(fs::read(&path).ok().map(|bytes| Digest::parse(&path, &bytes)).transpose()?)
}

/// What `agoge balance` has made of a variant, with each proposal's card.
fn repair(variant: &Variant) -> Result<Option<Value>> {
    let path = Terms::default().default_path(variant).join(balance::OUTCOME_FILE);
    let Some(outcome) = balance::saved::<Outcome>(&path)? else { return Ok(None) };
    let mut object = json!(outcome);
    for (nth, proposal) in outcome.proposals.iter().enumerate() {
        let changed = RulesFile::new("the proposal", proposal.rules.as_bytes())?.variant(None)?;
        object["proposals"][nth]["card"] = agoge_play::card(&changed);
    }
    Ok(Some(object))
}

/// Each version with its change of rules and its verdict. Its run, if it has a net, joins the library.
pub fn describe(folder: &str, library: &Library) -> Vec<Value> {
    let mut last_rules: Option<String> = None;
    let mut about = |version: &Version| -> Result<Value> {
        let variant = version.variant()?;
        let (rules, run) = (variant.to_ini(), Run::open(&Run::default_path(&variant)).ok());
        let earlier = last_rules.replace(rules.clone());
        let changes = earlier.as_ref().map(|earlier| compare::differing_keys(&[earlier, &rules]));
        let trained = run.filter(|run| run.newest_net_number().is_ok());
        Ok(json!({
            "changes": changes,
            "repair": repair(&variant)?,
            "run": trained.map(|run| library.offer(run).key.clone()),
            "verdict": digest(&variant)?.map(|verdict| json!({
                "answers": verdict.all_answers().collect::<Vec<_>>(),
                "flags": verdict.flags,
            })),
        }))
    };
    let described = Version::all(folder).into_iter().map(|version| {
        let mut object =
            about(&version).unwrap_or_else(|error| json!({ "problem": format!("{error:#}") }));
        (object["number"], object["path"]) = (json!(version.number), json!(version.path()));
        object
    });
    described.collect()
}

/// Two versions' verdicts side by side, in words.
pub fn compare(versions: &[Version; 2]) -> Result<Value> {
    let (names, mut verdicts) =
        (versions.each_ref().map(|one| format!("Version {}", one.number)), Vec::new());
    for (version, name) in versions.iter().zip(&names) {
        let Some(verdict) = digest(&version.variant()?)? else {
            refuse!("{name} has no verdict yet")
        };
        verdicts.push(verdict);
    }
    let measures = compare::measures(&verdicts);
    let cell = |estimate: Estimate, format: fn(f64) -> String| {
        json!([format(estimate.value), range(estimate, format)])
    };
    let row = |measure: &Measure| {
        let difference = measure.differences.first();
        json!({
            "label": measure.label,
            "values": measure.values.iter().map(|value| value.map(|value| cell(value, measure.format))).collect::<Vec<_>>(),
            "difference": difference.map(|difference| cell(difference.estimate, measure.change.0)),
            "significant": difference.is_some_and(|difference| difference.significant),
        })
    };
    Ok(json!({
        "names": names,
        "changes": compare::rule_differences(&verdicts),
        "rows": measures.iter().filter(|measure| measure.values.iter().any(Option::is_some)).map(row).collect::<Vec<_>>(),
        "warnings": compare::warnings(&verdicts, &measures, &names),
    }))
}
