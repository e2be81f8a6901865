//! The report's tables of White's score beside the draw rate: by strength, and by replicate.

use agoge_arena::statistics::Estimate;

use crate::text::{core_time, count, counted, percent, points, range};
use crate::verdict::Verdict;

/// A table whose rows each have White's score and the draw rate, or a change in both.
pub struct Outcomes {
    /// The headings of the label, and then of each note.
    pub headings: Vec<&'static str>,
    pub rows: Vec<Row>,
}

impl Outcomes {
    /// Whether any row has White's score. The levels of an older verdict have none.
    pub fn has_scores(&self) -> bool {
        self.rows.iter().any(|row| !row.white_score.value.is_empty())
    }
}

/// One row of [`Outcomes`], already formatted.
pub struct Row {
    pub label: String,
    pub white_score: Cell,
    pub draws: Cell,
    pub notes: Vec<String>,
}

/// An estimate as text, which is empty if there is none.
#[derive(Default)]
pub struct Cell {
    pub value: String,
    pub interval: String,
}

fn cell(estimate: Option<Estimate>, format: fn(f64) -> String) -> Cell {
    estimate.map_or_else(Cell::default, |estimate| Cell {
        value: format(estimate.value),
        interval: range(estimate, format),
    })
}

pub fn levels(verdict: &Verdict) -> Outcomes {
    let has_unfinished = verdict.draws.levels.iter().any(|level| level.unfinished_rate.value > 0.0);
    let rows = verdict.draws.levels.iter().map(|level| Row {
        label: match level.simulations {
            0 => "Random moves".to_owned(),
            simulations => format!(
                "{} learned, {}",
                counted(level.training_games, "game"),
                counted(simulations, "simulation")
            ),
        },
        white_score: cell(level.white_score, percent),
        draws: cell(Some(level.draw_rate), percent),
        notes: has_unfinished
            .then(|| percent(level.unfinished_rate.value))
            .into_iter()
            .chain([count(level.games)])
            .collect(),
    });
    let headings = [Some("Both players"), has_unfinished.then_some("Unfinished"), Some("Games")];
    Outcomes { headings: headings.into_iter().flatten().collect(), rows: rows.collect() }
}

pub fn trend(verdict: &Verdict) -> Outcomes {
    let changes = [("training", verdict.trend.training), ("search", verdict.trend.search)];
    let rows = changes.into_iter().filter_map(|(what, change)| {
        change.map(|change| Row {
            label: format!("{:.0} times the {what}", change.factor),
            white_score: cell(Some(change.white_score), points),
            draws: cell(Some(change.draw_rate), points),
            notes: Vec::new(),
        })
    });
    Outcomes { headings: vec!["Change in points, from"], rows: rows.collect() }
}

pub fn replicates(verdict: &Verdict) -> Outcomes {
    let rows = verdict.replicates.iter().enumerate().map(|(nth, replicate)| Row {
        label: format!("{}: {} learned", nth + 1, counted(replicate.training.games, "game")),
        white_score: cell(replicate.white_score, percent),
        draws: cell(replicate.draw_rate, percent),
        notes: vec![core_time(replicate.training.core_seconds), count(replicate.games)],
    });
    Outcomes { headings: vec!["Replicate", "Training", "Games"], rows: rows.collect() }
}
