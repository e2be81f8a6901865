//! Cuts text into games, and those into tags and moves.

use super::record::{Ending, Record};
use crate::notation::{NotationError, quoted, refuse};

const QUOTES: [char; 3] = ['"', '“', '”'];
const DASHES: [char; 6] = ['-', '‑', '–', '—', '−', ':'];
const HALVES: [&str; 4] = ["1/2", "½", "0.5", "0,5"];

/// Reads every game. Comments, variations and annotations are skipped.
pub fn read(text: &str) -> Result<Vec<Record>, NotationError> {
    let mut reader = Reader { line: 1, ..Reader::default() };
    let mut rest = text;
    while !rest.is_empty() {
        let length = reader.step(rest).or_else(|e| refuse(format!("line {}: {e}", reader.line)))?;
        reader.line += rest[..length].matches('\n').count();
        rest = &rest[length..];
    }
    if let Some(line) = reader.variations.last() {
        return refuse(format!("line {line}: a variation lacks its `)`"));
    }
    reader.end_game();
    Ok(reader.games)
}

#[derive(Default)]
struct Reader {
    games: Vec<Record>,
    game: Record,
    line: usize,
    /// The line on which each open variation began.
    variations: Vec<usize>,
    /// Whether this game has had a move number.
    is_numbered: bool,
}

impl Reader {
    fn end_game(&mut self) {
        let game = std::mem::take(&mut self.game);
        self.games.extend((!game.moves.is_empty() || !game.tags.is_empty()).then_some(game));
        self.is_numbered = false;
    }

    /// Takes one token off the front of `rest`, and gives its length.
    fn step(&mut self, rest: &str) -> Result<usize, String> {
        let first_line = || rest.lines().next().unwrap_or_default();
        Ok(match rest.chars().next().unwrap_or_default() {
            '{' => {
                let end = rest.find('}').ok_or("this comment lacks its `}`")?;
                rest[1..end].clone_into(&mut self.game.closing_comment);
                end + 1
            }
            ';' | '%' | '#' => first_line().len(),
            '[' => {
                let not_a_tag = || format!("{} is not a tag", quoted(first_line()));
                let ((name, value), length) = read_tag(rest).ok_or_else(not_a_tag)?;
                let begins_another =
                    ["Event", "FEN"].iter().any(|tag| tag.eq_ignore_ascii_case(&name))
                        && self.game.tag(&name).is_some();
                if begins_another || !self.game.moves.is_empty() {
                    self.end_game();
                }
                self.game.tags.push((name, value));
                length
            }
            '(' => {
                self.variations.push(self.line);
                1
            }
            ')' => self.variations.pop().map(|_| 1).ok_or("`)` closes no variation")?,
            first if first.is_whitespace() => {
                let gap = &rest[..rest.len() - rest.trim_start().len()];
                // With no tags and no numbers, only a blank line can part two games.
                let is_bare = self.game.tags.is_empty() && !self.is_numbered;
                if is_bare && self.variations.is_empty() && gap.matches('\n').count() > 1 {
                    self.end_game();
                }
                gap.len()
            }
            first if !self.variations.is_empty() => first.len_utf8(),
            _ => self.word(rest),
        })
    }

    /// Takes a result, a move number, an annotation or a move of the main line.
    fn word(&mut self, rest: &str) -> usize {
        if let Some((result, length)) = read_result(rest) {
            self.game.result = Some(result);
            self.end_game();
            return length;
        }
        let word = &rest[..word_length(rest)];
        let after_digits = word.trim_start_matches(|c: char| c.is_ascii_digit());
        let is_number = after_digits.is_empty() || after_digits.starts_with(['.', '…']);
        if is_number && word != "0000" {
            let after_dots = after_digits.trim_start_matches(['.', '…']);
            let number = &word[..word.len() - after_dots.len()];
            self.number(number, &rest[number.len()..]);
            return number.len();
        }
        let is_mark = !word.contains(char::is_alphanumeric) && !["--", "@@@@"].contains(&word);
        match word {
            _ if is_mark || word.starts_with('$') => {}
            "e.p." | "ep" | "N" | "TN" => {}
            "R" => self.game.mark = Some(Ending::Resignation),
            "T" => self.game.mark = Some(Ending::Time),
            _ => {
                self.game.moves.push((self.line, word.trim_end_matches([',', '.']).to_owned()));
                self.game.closing_comment.clear();
            }
        }
        word.len()
    }

    /// A game that lacks its result ends where the moves are numbered from 1 again.
    fn number(&mut self, number: &str, rest: &str) {
        let is_blacks = rest.trim_start().starts_with(['.', '…']);
        let has_begun = match self.game.moves[..] {
            [] => false,
            [(line, _)] => line < self.line && self.game.closing_comment.is_empty(),
            _ => true,
        };
        if ["1", "1."].contains(&number) && !is_blacks && has_begun {
            self.end_game();
        }
        self.is_numbered = true;
    }
}

/// The length of the word at the front of `text`, less a glyph or a result that is written against it.
fn word_length(text: &str) -> usize {
    let mut previous = ' ';
    let ends = |&(at, c): &(usize, char)| {
        let before = std::mem::replace(&mut previous, c);
        let is_promotion = || matches!(text.as_bytes()[at..], [b'(', b'A'..=b'Z', b')', ..]);
        let may_be_result = c == '*' || c == '½' || "+#!?".contains(before);
        at > 0
            && (c.is_whitespace()
                || "{;$[".contains(c)
                || c == '(' && !is_promotion()
                || may_be_result && read_result(&text[at..]).is_some())
    };
    text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)
}

/// Reads a result such as `1-0`, `½–½` or `*` off the front of `text`. Gives PGN's own spelling of it,
/// and how long it was.
pub(super) fn read_result(text: &str) -> Option<(&'static str, usize)> {
    let pair = |first: &str, second: &str| {
        let rest = text.strip_prefix(first)?.trim_start_matches(' ').strip_prefix(DASHES)?;
        rest.trim_start_matches(' ').strip_prefix(second)
    };
    let drawn = || HALVES.iter().find_map(|half| pair(half, half).or(text.strip_prefix(half)));
    let (result, rest) = None
        .or_else(|| Some(("*", text.strip_prefix('*')?)))
        .or_else(|| Some(("1-0", pair("1", "0")?)))
        .or_else(|| Some(("0-1", pair("0", "1")?)))
        .or_else(|| Some(("1/2-1/2", drawn()?)))?;
    (!rest.starts_with(char::is_alphanumeric)).then_some((result, text.len() - rest.len()))
}

/// Reads `[Name "value"]` off the front of `text`, and says how long it was. The value ends at a quote
/// that the bracket follows, since many programs do not escape the quotes within it.
fn read_tag(text: &str) -> Option<((String, String), usize)> {
    let closed = |rest: &str| Some(rest.trim_start_matches([' ', '\t']).strip_prefix(']')?.len());
    let (name, quoted) = text[1..].split_once(QUOTES).filter(|(name, _)| !name.contains('\n'))?;
    let (mut value, mut chars) = (String::new(), quoted.chars());
    let left = loop {
        let (next, rest) = (chars.next().filter(|&c| c != '\n')?, chars.as_str());
        // A path may end in a backslash, which then escapes nothing.
        let ends_the_line =
            rest.strip_prefix("\"]").is_some_and(|on| on.is_empty() || on.starts_with('\n'));
        match closed(rest).filter(|_| QUOTES.contains(&next)) {
            Some(left) => break left,
            None if next == '\\' && rest.starts_with(['"', '\\']) && !ends_the_line => {
                value.extend(chars.next())
            }
            None => value.push(next),
        }
    };
    Some(((name.trim().to_owned(), value), text.len() - left))
}
