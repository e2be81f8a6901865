//! The variants that are built in: the files of `configs/`, each named after its one section.

/// A file of `configs/`, as `build.rs` embeds it.
struct BuiltIn {
    name: &'static str,
    text: &'static str,
}

const FILES: &[BuiltIn] = include!(concat!(env!("OUT_DIR"), "/catalogue.rs"));
/// The variants that a child can play once it has switched their unsupported rules off.
pub(super) const PARENTS: &str = include_str!("../../../configs/unsupported/parents.ini");
const UNSUPPORTED: &str = include_str!("../../../configs/unsupported/others.txt");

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

/// The key that another of Fairy-Stockfish's built-in variants needs.
pub(super) fn missing_rule(name: &str) -> Option<&'static str> {
    let rows = UNSUPPORTED.lines().filter(|line| !line.starts_with('#'));
    let (key, _) = rows
        .filter_map(|row| row.split_once(':'))
        .find(|(_, names)| names.split_whitespace().any(|other| other == name))?;
    Some(key)
}
