//! Cuts `variants.ini` text into sections and keys, remembering where each stands.

use super::fault::Fault;
use super::keys::is_label;
use super::labels::PROSE_KEYS;
use super::token::Token;

/// A `key = value` line.
#[derive(Debug)]
pub struct Entry {
    pub key: Token,
    pub value: Token,
}

/// A `[name:parent]` header and the lines under it: one variant.
#[derive(Debug)]
pub struct Section {
    pub name: Token,
    pub parent: Option<Token>,
    pub entries: Vec<Entry>,
    /// Lines that could not be read. They spoil this section alone.
    pub faults: Vec<Fault>,
    /// Lines that Agoge reads as they are meant, and Fairy-Stockfish would not.
    pub misreadings: Vec<Fault>,
}

impl Section {
    /// The line that sets a key. When a key is repeated, the last line that has a value counts.
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().rfind(|entry| entry.key.text == key && !entry.value.text.is_empty())
    }
}

/// A rules file cut into sections, with no key interpreted yet.
#[derive(Debug, Default)]
pub struct Ini {
    pub sections: Vec<Section>,
    /// A fault for each line above the first section.
    pub strays: Vec<Fault>,
}

const MAX_NAME_CHARS: usize = 100;
/// The values that Fairy-Stockfish compares letter for letter.
const WORDS: &str = "true false win loss draw none makruk asean cambodian janggi unweighted whitedrawodds \
                     blackdrawodds axf reversi ataxx quadwrangle snort anyside top past";

pub fn parse(source: &str) -> Ini {
    let token = |part: &str| {
        let text = part.trim();
        let start = text.as_ptr().addr() - source.as_ptr().addr();
        Token { text: text.to_owned(), span: start..start + text.len() }
    };
    let mut ini = Ini::default();
    for (raw, line) in source.lines().map(|raw| (raw, raw.trim())) {
        if line.is_empty() || line.starts_with(['#', ';']) || line.starts_with("//") {
            continue;
        }
        if let Some(header) = line.strip_prefix('[') {
            ini.sections.push(section(header, token));
            continue;
        }
        let Some(section) = ini.sections.last_mut() else {
            let fault = Fault::new(&token(line), "this line is above the first section");
            ini.strays.push(fault.help(
                "start a variant with a line such as `[mygame:chess]`, and a comment with `#`",
            ));
            continue;
        };
        match line.split_once('=') {
            Some((key, value)) if !key.contains(':') && !key.trim().is_empty() => {
                let is_prose = PROSE_KEYS.contains(&key.trim());
                let meant = unquoted(if is_prose { value } else { uncommented(value) });
                section.entries.push(Entry { key: token(key), value: token(meant) });
                let misreading =
                    misreading(raw, value.trim(), meant).filter(|_| !is_label(key.trim()));
                section.misreadings.extend(misreading.map(|cause| {
                    Fault::new(
                        &token(line),
                        format!("Fairy-Stockfish may misread this line: {cause}"),
                    )
                }));
            }
            _ => section.faults.push(not_an_entry(&token(line))),
        }
    }
    ini
}

/// A value without the comment that follows it.
fn uncommented(value: &str) -> &str {
    let end = value.find(['#', ';']).into_iter().chain(value.find(" //")).min();
    &value[..end.unwrap_or(value.len())]
}

fn unquoted(value: &str) -> &str {
    let value = value.trim();
    let quoted =
        value.strip_prefix(['"', '\'', '“']).and_then(|rest| rest.strip_suffix(['"', '\'', '”']));
    quoted.unwrap_or(value)
}

/// Why Fairy-Stockfish, which is stricter, would not take a line as it is `meant`.
fn misreading(line: &str, value: &str, meant: &str) -> Option<&'static str> {
    let is_a_word = WORDS.split(' ').any(|word| word.eq_ignore_ascii_case(meant));
    if line.starts_with(char::is_whitespace) {
        Some("it does not know a key that is indented")
    } else if value != meant && meant.parse::<u32>().is_err() {
        Some("it takes quotes, and a comment, for a part of the value")
    } else if is_a_word && meant.contains(char::is_uppercase) {
        Some("it knows this word only in lower case")
    } else if is_a_word && line.ends_with([' ', '\t']) {
        Some("it takes the space at the end for a part of the word")
    } else {
        None
    }
}

fn section(header: &str, token: impl Fn(&str) -> Token) -> Section {
    let (inside, after) = header.split_once(']').map_or((header, None), |(a, b)| (a, Some(b)));
    let (name, parent) = inside.split_once(':').map_or((inside, None), |(a, b)| (a, Some(b)));
    let (name, parent) = (token(name), parent.map(&token));
    let mut faults = Vec::new();
    match after.map(&token) {
        None => faults.push(Fault::new(&token(inside), "this section header lacks its `]`")),
        Some(rest) if rest.text.is_empty() || rest.text.starts_with(['#', ';']) => {}
        Some(rest) => faults.push(Fault::new(&rest, "text after the section header")),
    }
    if name.text.is_empty() {
        faults.push(Fault::new(&name, "this section has no name"));
    } else if name.text.chars().count() > MAX_NAME_CHARS || name.text.contains(char::is_control) {
        let limit = format!("a name is at most {MAX_NAME_CHARS} printable characters");
        faults.push(Fault::new(&name, limit));
    }
    Section { name, parent, entries: Vec::new(), faults, misreadings: Vec::new() }
}

fn not_an_entry(line: &Token) -> Fault {
    match line.text.split_once(':') {
        Some((key, value)) if !key.trim().contains(char::is_whitespace) && key.len() < 60 => {
            let (key, value) = (key.trim(), value.trim());
            Fault::new(line, format!("`{key}` is followed by a colon, where `=` is needed"))
                .help(format!("write `{key} = {value}`"))
        }
        _ => Fault::new(line, "expected `key = value`").help("a comment starts with `#` or `;`"),
    }
}
