//! The atlas: a static site of verdicts, with a page for each and a table of all.

use agoge_arena::statistics::Estimate;

use agoge_engine::language::RulesFile;
use agoge_engine::with_rules;
use agoge_store::folder_name;
use askama::Template;

use crate::Digest;
use crate::report::RulesView;
use crate::text::{self, core_time, count, percent, points, whole};

/// The `generator` meta tag of every page, by which a folder is recognised as an atlas.
pub const GENERATOR: &str = "Agoge atlas";
/// The file, in an entry's folder, on which its net plays.
pub const PLAY_FILE: &str = "play.html";
const HEADINGS: [&str; 6] =
    ["Depth", "Draws", "White's score", "Imbalance", "First move", "Training"];

/// One verdict of the atlas, which has a folder and a page of its own.
pub struct Entry {
    pub folder: String,
    pub verdict: Digest,
    rules: Option<RulesView>,
    title: String,
}

#[derive(Template)]
#[template(path = "atlas_entry.html")]
struct EntryPage<'a> {
    verdict: &'a Digest,
    rules: Option<&'a RulesView>,
    has_report: bool,
    is_playable: bool,
}

impl Entry {
    /// The folder is named after the contents, so that two authors' verdicts never clash. Fails if
    /// the verdict's rules cannot be read.
    pub fn new(verdict: Digest) -> Result<Self, String> {
        let (mut rules, mut title) = (None, verdict.variant.clone());
        if !verdict.rules.is_empty() {
            let file = RulesFile::new("rules", verdict.rules.as_bytes());
            let variant =
                file.and_then(|file| file.variant(None)).map_err(|error| error.to_string())?;
            title = Some(variant.definition().labels.title.clone())
                .filter(|own| !own.is_empty())
                .unwrap_or(title);
            rules = Some(with_rules!(variant, |rules| RulesView::new(rules)));
        }
        let folder = folder_name(&verdict.variant, crc32fast::hash(verdict.to_json().as_bytes()));
        Ok(Self { folder, verdict, rules, title })
    }

    pub fn page(&self, has_report: bool, is_playable: bool) -> askama::Result<String> {
        EntryPage { verdict: &self.verdict, rules: self.rules.as_ref(), has_report, is_playable }
            .render()
    }
}

#[derive(Template)]
#[template(path = "atlas.html")]
struct Index<'a> {
    rows: Vec<Row<'a>>,
}

struct Row<'a> {
    folder: &'a str,
    /// The title that the rules give, or else the variant's name.
    title: &'a str,
    verdict: &'a Digest,
    cells: [Cell; HEADINGS.len()],
}

struct Cell {
    /// The number by which the column is sorted.
    value: Option<f64>,
    text: String,
    note: String,
}

impl Cell {
    fn new(estimate: Option<Estimate>, format: fn(f64) -> String) -> Self {
        Self {
            value: estimate.map(|estimate| estimate.value),
            text: estimate.map_or("unknown".to_owned(), |estimate| format(estimate.value)),
            note: estimate.map_or(String::new(), |estimate| text::range(estimate, format)),
        }
    }
}

/// How far a score is from a half.
fn imbalance(score: Estimate) -> Estimate {
    let (low, high) = (score.low - 0.5, score.high - 0.5);
    Estimate {
        value: (score.value - 0.5).abs(),
        low: low.max(-high).max(0.0),
        high: high.max(-low),
    }
}

pub fn index(entries: &[Entry]) -> askama::Result<String> {
    let mut rows: Vec<Row> = entries.iter().map(row).collect();
    rows.sort_by_key(|row| (row.title.to_lowercase(), row.verdict.games.training, row.folder));
    Index { rows }.render()
}

fn row(Entry { folder, verdict, title, .. }: &Entry) -> Row<'_> {
    let training = Cell {
        value: Some(verdict.budget.core_seconds),
        text: core_time(verdict.budget.core_seconds),
        note: format!("simulations: {}", count(verdict.budget.simulations.into())),
    };
    let cells = [
        Cell::new(verdict.elo_range(), whole),
        Cell::new(Some(verdict.draw_rate), percent),
        Cell::new(Some(verdict.white_score), percent),
        Cell::new(Some(imbalance(verdict.white_score)), |share| format!("{:.1}", 100.0 * share)),
        Cell::new(verdict.first_move, points),
        training,
    ];
    Row { folder, title, verdict, cells }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imbalance_folds_an_interval_at_a_half() {
        let folded = |value, low, high| {
            let Estimate { value, low, high } = imbalance(Estimate { value, low, high });
            [value, low, high]
        };
        assert_eq!(folded(0.25, 0.125, 0.375), [0.25, 0.125, 0.375]);
        assert_eq!(folded(0.75, 0.625, 1.0), [0.25, 0.125, 0.5]);
        assert_eq!(folded(0.625, 0.375, 0.75), [0.125, 0.0, 0.25]);
    }
}
