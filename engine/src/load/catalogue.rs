//! The variants that are built in: the files of `configs/`, each named after its one section.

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

pub(super) fn text(name: &str) -> Option<&'static str> {
    FILES.iter().find(|file| file.name == name).map(|file| file.text)
}

/// The comment on the first line of the variant's file.
pub fn built_in_summary(name: &str) -> Option<&'static str> {
    text(name)?.lines().next()?.strip_prefix("# ")
}

/// Why a variant that Fairy-Stockfish has built in is missing here.
pub(super) fn why_unsupported(name: &str) -> Option<String> {
    let rows = UNSUPPORTED.lines().filter(|line| !line.starts_with('#'));
    let (key, _) = rows
        .filter_map(|row| row.split_once(':'))
        .find(|(_, names)| names.split_whitespace().any(|other| other == name))?;
    Some(format!("`{name}` needs the rule `{key}`, which is not supported"))
}
