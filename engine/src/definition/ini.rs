//! Cuts `variants.ini` text into sections and keys, remembering where each stands.

use super::fault::Fault;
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

pub fn parse(source: &str) -> Ini {
    let token = |part: &str| {
        let text = part.trim();
        let start = text.as_ptr().addr() - source.as_ptr().addr();
        Token { text: text.to_owned(), span: start..start + text.len() }
    };
    let mut ini = Ini::default();
    for line in source.lines().map(str::trim) {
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
                section.entries.push(Entry { key: token(key), value: token(bare(value)) });
            }
            _ => section.faults.push(not_an_entry(&token(line))),
        }
    }
    ini
}

/// A value without the comment that follows it, or the quotes around it. No value holds such marks.
fn bare(value: &str) -> &str {
    let end = value.find(['#', ';']).into_iter().chain(value.find(" //")).min();
    let value = value[..end.unwrap_or(value.len())].trim();
    let quoted =
        value.strip_prefix(['"', '\'', '“']).and_then(|rest| rest.strip_suffix(['"', '\'', '”']));
    quoted.unwrap_or(value)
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
    Section { name, parent, entries: Vec::new(), faults }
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
