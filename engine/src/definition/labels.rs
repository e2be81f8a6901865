//! What a variant and its pieces are called. Labels change no rule, and are not in the rules' hash.

use std::collections::BTreeMap;

use super::values::{Syntax, slot};
use super::{Definition, Slot};

const MAX_PROSE_CHARS: usize = 2000;
const MAX_NAME_CHARS: usize = 30;

/// The keys whose value is the whole rest of the line, comment marks and all.
pub const PROSE_KEYS: [&str; 3] = ["title", "author", "description"];

/// The pictures that a piece may be given.
pub const PICTURES: [&str; 18] = [
    "pawn",
    "knight",
    "bishop",
    "rook",
    "queen",
    "king",
    "commoner",
    "hoplite",
    "lieutenant",
    "captain",
    "general",
    "warlord",
    "chancellor",
    "amazon",
    "fers",
    "wazir",
    "elephant",
    "cannon",
];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Labels {
    pub title: String,
    pub author: String,
    pub description: String,
    pub names: BTreeMap<Slot, String>,
    pub pictures: BTreeMap<Slot, String>,
}

impl Labels {
    /// Drops the labels of a piece that is removed or redefined.
    pub(super) fn forget(&mut self, slot: Slot) {
        self.names.remove(&slot);
        self.pictures.remove(&slot);
    }

    /// Keeps only what a child inherits. It is another game, and may be by another author.
    pub(super) fn bequeath(&mut self) {
        [&mut self.title, &mut self.author, &mut self.description]
            .into_iter()
            .for_each(String::clear);
    }
}

/// A line of any text.
pub struct Prose;

impl Syntax for Prose {
    type Value = String;

    fn read(text: &str, value: &mut String, _: &Definition) -> Result<(), String> {
        if text.chars().count() > MAX_PROSE_CHARS {
            return Err(format!("it is at most {MAX_PROSE_CHARS} characters"));
        }
        *value = text.replace(char::is_control, " ");
        Ok(())
    }

    fn write(value: &String, _: &Definition) -> String {
        format!("\"{value}\"")
    }
}

/// A name for each of some pieces, as in `h:hoplite, g:gold general`.
pub struct Names;

impl Syntax for Names {
    type Value = BTreeMap<Slot, String>;

    fn read(text: &str, value: &mut Self::Value, pieces: &Definition) -> Result<(), String> {
        let mut pairs: Vec<(Slot, Vec<&str>)> = Vec::new();
        for word in text.split([',', ' ', '\t']).filter(|word| !word.is_empty()) {
            match (
                word.split_once(':').map(|(letter, rest)| (letter.parse(), rest)),
                pairs.last_mut(),
            ) {
                (Some((Ok(letter), rest)), _) => pairs.push((slot(letter, pieces)?, vec![rest])),
                (None, Some((_, words))) => words.push(word),
                _ => return Err(format!("expected a piece letter and a colon, not `{word}`")),
            }
        }
        for (slot, words) in pairs {
            let name = words.join(" ").trim().to_owned();
            let is_plain = name.chars().all(|c| c.is_alphanumeric() || " -'’".contains(c));
            if !is_plain
                || !name.ends_with(char::is_alphanumeric)
                || name.chars().count() > MAX_NAME_CHARS
            {
                return Err(format!("`{name}` is not a name of 1 to {MAX_NAME_CHARS} letters"));
            }
            value.insert(slot, name);
        }
        Ok(())
    }

    fn write(value: &Self::Value, pieces: &Definition) -> String {
        let pair = |(slot, name)| Some(format!("{}:{name}", pieces.pieces.get(slot)?.letter));
        value.iter().filter_map(pair).collect::<Vec<_>>().join(", ")
    }
}

/// One of [`PICTURES`] for each of some pieces.
pub struct Pictures;

impl Syntax for Pictures {
    type Value = BTreeMap<Slot, String>;

    fn read(text: &str, value: &mut Self::Value, pieces: &Definition) -> Result<(), String> {
        Names::read(&text.to_lowercase(), value, pieces)?;
        match value.values().find(|name| !PICTURES.contains(&name.as_str())) {
            Some(name) => Err(format!("`{name}` is not a picture ({})", PICTURES.join(", "))),
            None => Ok(()),
        }
    }

    fn write(value: &Self::Value, pieces: &Definition) -> String {
        Names::write(value, pieces)
    }
}
