//! The rules as they were read, for people.

use std::fmt;

use serde::Serialize;

use super::{LEGEND, PieceDescription, endings, pieces, special_rules};
use crate::notation::{diagram, fen};
use crate::{Bitboard, Color, Rules};

/// A variant's rules in plain text. The diagrams need a fixed-width font.
#[derive(Clone, Debug, Serialize)]
pub struct Description {
    /// The title, the author and the description, each as far as the rules give it.
    pub introduction: Vec<String>,
    pub files: u8,
    pub ranks: u8,
    /// The start position, drawn with White at the bottom.
    pub board: String,
    pub start_fen: String,
    pub pieces: Vec<PieceDescription>,
    pub special_rules: Vec<String>,
    pub wins: Vec<String>,
    pub draws: Vec<String>,
}

#[inline(never)]
pub fn describe<B: Bitboard>(rules: &Rules<B>) -> Description {
    let (endings, labels) = (endings::describe(rules), &rules.definition().labels);
    let author =
        Some(&labels.author).filter(|name| !name.is_empty()).map(|name| format!("By {name}"));
    let introduction =
        [labels.title.clone(), author.unwrap_or_default(), labels.description.clone()];
    Description {
        introduction: introduction.into_iter().filter(|line| !line.is_empty()).collect(),
        files: rules.board().files,
        ranks: rules.board().ranks,
        board: diagram::write(rules, rules.start(), Color::White),
        start_fen: fen::write(rules, rules.start()),
        pieces: pieces::describe_all(rules),
        special_rules: special_rules::describe(rules),
        wins: endings.decisive.0,
        draws: endings.drawn.0,
    }
}

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.introduction.is_empty() {
            writeln!(f, "{}\n", self.introduction.join("\n"))?;
        }
        writeln!(f, "Board: {} files, {} ranks\n\n{}\n", self.files, self.ranks, self.board)?;
        writeln!(f, "  {}\n\nPieces", self.start_fen)?;
        LEGEND.lines().try_for_each(|line| writeln!(f, "  {line}"))?;
        self.pieces.iter().try_for_each(|piece| write!(f, "\n{piece}"))?;
        let parts = [("Rules", &self.special_rules), ("Wins", &self.wins), ("Draws", &self.draws)];
        for (title, sentences) in parts {
            writeln!(f, "\n{title}{}", if sentences.is_empty() { "\n  None." } else { "" })?;
            sentences.iter().try_for_each(|sentence| writeln!(f, "  {sentence}"))?;
        }
        Ok(())
    }
}

/// A title, then the diagram with the notes beside it.
impl fmt::Display for PieceDescription {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let colon = if self.betza.is_empty() { "" } else { ": " };
        writeln!(f, "  {} {}{colon}{}", self.symbol, self.name, self.betza)?;
        let rows: Vec<&str> = self.diagram.lines().collect();
        let width = rows.iter().map(|row| row.len()).max().unwrap_or(0);
        for index in 0..rows.len().max(self.notes.len()) {
            let row = rows.get(index).unwrap_or(&"");
            let note = self.notes.get(index).map_or("", String::as_str);
            writeln!(f, "{}", format!("    {row:width$}    {note}").trim_end())?;
        }
        Ok(())
    }
}
