//! Faults in a rules file, shown as a compiler shows them.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::token::Token;

/// Why rules could not be loaded: every fault, rendered with its file and line.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct RulesError(pub(crate) String);

/// An error or a warning about a rules file.
#[derive(Clone, Debug)]
pub struct Fault {
    /// The bytes of the decoded text that it is about.
    pub span: Range<usize>,
    pub message: String,
    pub help: Option<String>,
}

/// The length at which a message is cut. Messages quote the user's text, which may be a megabyte
/// long.
const MAX_MESSAGE_CHARS: usize = 300;

fn shortened(text: &str) -> String {
    let mut short: String = text.chars().take(MAX_MESSAGE_CHARS).collect();
    if short.len() < text.len() {
        short.push_str("...");
    }
    short
}

impl Fault {
    pub fn new(at: &Token, message: impl AsRef<str>) -> Self {
        Self { span: at.span.clone(), message: shortened(message.as_ref()), help: None }
    }

    pub fn help(self, help: impl AsRef<str>) -> Self {
        Self { help: Some(shortened(help.as_ref())), ..self }
    }

    pub fn suggest(self, nearest: Option<impl AsRef<str>>) -> Self {
        match nearest {
            Some(word) => self.help(format!("did you mean `{}`?", word.as_ref())),
            None => self,
        }
    }

    /// `line_starts` has the offset of each line of the source. Only the fault's own line is looked at,
    /// since a file may have thousands of faults.
    pub fn render(
        &self,
        level: Level<'_>,
        path: &str,
        source: &str,
        line_starts: &[usize],
    ) -> String {
        let number = line_starts.partition_point(|&start| start <= self.span.start);
        let start = line_starts[number - 1];
        let line = &source[start..line_starts.get(number).copied().unwrap_or(source.len())];
        let mark = AnnotationKind::Primary
            .span(self.span.start - start..(self.span.end - start).min(line.len()));
        let snippet = Snippet::source(line).line_start(number).path(path).annotation(mark);
        let mut group = level.primary_title(&self.message).element(snippet);
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(help));
        }
        Renderer::plain().render(&[group])
    }
}

/// The known word closest to `word`, unless none is close.
pub fn nearest<S: AsRef<str>>(word: &str, known: impl IntoIterator<Item = S>) -> Option<S> {
    let word = word.chars().take(60).collect::<String>().to_lowercase();
    let likeness = |other: &str| {
        let other = other.to_lowercase();
        let extends = word.len() >= 3 && (other.starts_with(&word) || word.starts_with(&other));
        strsim::normalized_damerau_levenshtein(&word, &other) + if extends { 0.2 } else { 0.0 }
    };
    known
        .into_iter()
        .map(|candidate| (likeness(candidate.as_ref()), candidate))
        .filter(|(likeness, _)| *likeness >= 0.6)
        .reduce(|best, other| if other.0 > best.0 { other } else { best })
        .map(|(_, candidate)| candidate)
}
