//! What each rule key means, read from the manual's own tables.

use std::collections::BTreeMap;

use agoge_engine::language::{Slot, known_keys};

const MANUAL: &str = include_str!("../../../docs/rule-keys.md");

/// A table cell as plain text.
fn plain(cell: &str) -> String {
    let unlinked = cell.split("](").enumerate().map(|(nth, part)| match part.split_once(')') {
        Some((_, rest)) if nth > 0 => rest,
        _ => part,
    });
    let text: String = unlinked.collect();
    text.trim().replace('`', "").replace(if cell.contains("](") { "[" } else { "`" }, "")
}

/// A meaning for each key that the editor offers.
pub fn meanings() -> BTreeMap<String, String> {
    let mut meanings = BTreeMap::new();
    for row in MANUAL.lines().filter(|line| line.starts_with("| `")) {
        let cells: Vec<&str> = row.trim_matches('|').split('|').collect();
        let meaning = match cells[1..] {
            [default, meaning] => format!("{}. Default: {}", plain(meaning), plain(default)),
            [meaning] => plain(meaning),
            _ => continue,
        };
        for key in cells[0].split('`').skip(1).step_by(2) {
            let forms = ["", "White", "Black"].map(|side| format!("{key}{side}"));
            for form in forms.into_iter().filter(|form| known_keys().contains(form)) {
                meanings.entry(form).or_insert_with(|| meaning.clone());
            }
        }
    }
    for slot in Slot::all() {
        let meaning = match slot.usual_betza() {
            Some("") => "the letter of a piece that never moves, or - to remove it".to_owned(),
            Some(betza) => {
                format!("the letter of the piece that moves as {betza}, or - to remove it")
            }
            None => "a letter and its moves in Betza notation, as in z:WD".to_owned(),
        };
        meanings.insert(slot.key(), meaning);
    }
    meanings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_get_the_manuals_words() {
        let meanings = meanings();
        assert_eq!(meanings["mustCapture"], "a side that can capture must. Default: false");
        assert_eq!(meanings["passWhite"], meanings["pass"]);
        assert!(meanings["shuffle"].contains(": pieces that are shuffled before each game"));
        assert!(meanings["cannon"].contains("mRcpR") && meanings.contains_key("sight"));
    }
}
