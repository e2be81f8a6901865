//! The variants that are built in: the files of `configs/`, each named after its one section.

use super::fault::nearest;
use super::{RulesError, RulesFile};
use crate::Variant;

/// A file of `configs/`, as `build.rs` embeds it.
struct BuiltIn {
    name: &'static str,
    text: &'static str,
}

const FILES: &[BuiltIn] = include!(concat!(env!("OUT_DIR"), "/catalogue.rs"));
const UNSUPPORTED: &str = include_str!("../../../configs/unsupported.txt");

pub fn built_in_names() -> impl Iterator<Item = &'static str> {
    FILES.iter().map(|file| file.name)
}

fn text(name: &str) -> Option<&'static str> {
    FILES.iter().find(|file| file.name == name).map(|file| file.text)
}

/// The comment on the first line of the variant's file.
pub fn built_in_summary(name: &str) -> Option<&'static str> {
    text(name)?.lines().next()?.strip_prefix("# ")
}

pub(super) fn file(name: &str) -> Option<RulesFile> {
    text(name).map(|text| RulesFile::from_text(&format!("configs/{name}.ini"), text.to_owned()))
}

/// Why a variant that Fairy-Stockfish has built in is missing here.
pub(super) fn why_unsupported(name: &str) -> Option<String> {
    let rows = UNSUPPORTED.lines().filter(|line| !line.starts_with('#'));
    let (key, _) = rows
        .filter_map(|row| row.split_once(':'))
        .find(|(_, names)| names.split_whitespace().any(|other| other == name))?;
    Some(format!("`{name}` needs the rule `{key}`, which is not supported"))
}

pub fn built_in(name: &str) -> Result<Variant, RulesError> {
    // On a command line, `Pawn-One-Square` will do for `pawnonesquare`.
    let plain = |name: &str| name.replace('-', "").to_ascii_lowercase();
    if let Some(file) = built_in_names().find(|known| plain(known) == plain(name)).and_then(file) {
        return file.variant(None);
    }
    let cause = why_unsupported(name).unwrap_or_else(|| {
        let hint = nearest(name, built_in_names()).map(|near| format!(" Did you mean `{near}`?"));
        format!("unknown variant `{}`.{}", name.escape_debug(), hint.unwrap_or_default())
    });
    Err(RulesError(format!(
        "error: {cause}\n`agoge variants` lists the built-in ones; a rules file is given as FILE.ini"
    )))
}
