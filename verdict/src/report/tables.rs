//! The report's tables. Each row has a label, one estimate that is also drawn as a bar, and notes.

use agoge_arena::statistics::Estimate;
use agoge_engine::Color;
use agoge_engine::describe::Description;

use crate::text::{core_time, count, hundredths, percent, percent_range, range, whole};
use crate::verdict::{Branch, Verdict};

/// A piece "hardly moves" if its activity, as a multiple of the average piece's, is below this.
const IDLE_ACTIVITY: f64 = 0.15;
/// A piece also "hardly moves" if it moves in a smaller share of its games than this.
const IDLE_GAMES_MOVED: f64 = 0.25;
/// A piece "hardly matters" if its value's whole interval is this close to zero, in units of
/// White's most numerous piece.
const WORTHLESS: f64 = 0.3;

/// One table of the report.
pub struct Table {
    /// The headings of the label, of the estimate, and then of each note.
    pub headings: Vec<&'static str>,
    pub rows: Vec<Row>,
}

/// One row of a [`Table`], already formatted.
pub struct Row {
    pub label: String,
    pub value: String,
    pub interval: String,
    /// The bar's length, in percent of its cell.
    pub bar: f64,
    /// The CSS class that colours the bar.
    pub class: &'static str,
    pub notes: Vec<String>,
}

impl Row {
    fn new(
        label: String,
        estimate: Option<Estimate>,
        format: fn(f64) -> String,
        full: f64,
        notes: Vec<String>,
    ) -> Self {
        Self {
            label,
            value: estimate.map_or(String::new(), |estimate| format(estimate.value)),
            interval: estimate.map_or(String::new(), |estimate| range(estimate, format)),
            bar: estimate
                .map_or(0.0, |estimate| (100.0 * estimate.value.abs() / full).min(100.0).round()),
            class: "plain",
            notes,
        }
    }

    fn coloured(self, side: Option<Color>) -> Self {
        Self { class: side.map_or("drawn", |side| side.pick("white", "black")), ..self }
    }
}

/// This run's depth beside that of other games.
pub fn scale(verdict: &Verdict) -> Table {
    let own = (
        format!("{} (this run)", verdict.variant),
        verdict.depth.elo_range,
        verdict.budget.core_seconds,
        verdict.budget.simulations,
    );
    let others = verdict.depth.for_scale.iter().map(|other| {
        (other.variant.clone(), other.elo_range, other.core_seconds, other.simulations)
    });
    let games: Vec<_> = verdict.depth.complete.then_some(own).into_iter().chain(others).collect();
    let deepest = games.iter().map(|game| game.1.value).fold(1.0, f64::max);
    let row = |(name, elo, seconds, simulations): (String, Estimate, f64, u32)| {
        Row::new(
            name,
            Some(elo),
            whole,
            deepest,
            vec![core_time(seconds), count(simulations.into())],
        )
    };
    Table {
        headings: vec!["Game", "Elo range", "Training", "Simulations"],
        rows: games.into_iter().map(row).collect(),
    }
}

pub fn strategies(verdict: &Verdict) -> Table {
    let rows =
        verdict.strategies.iter().filter(|strategy| strategy.score.value > 0.0).map(|strategy| {
            let label = format!("{}: {}", strategy.side, strategy.name.words());
            Row::new(
                label,
                Some(strategy.score),
                percent,
                1.0,
                vec![count(strategy.results.games())],
            )
            .coloured(Some(strategy.side))
        });
    Table { headings: vec!["Strategy", "Score", "Games"], rows: rows.collect() }
}

pub fn endings(verdict: &Verdict) -> Table {
    let rows = verdict.endings.iter().map(|ending| {
        Row::new(
            ending.outcome.sentence(),
            Some(ending.share),
            percent,
            1.0,
            vec![count(ending.games)],
        )
        .coloured(ending.outcome.winner)
    });
    Table { headings: vec!["Ending", "Share", "Games"], rows: rows.collect() }
}

/// The values and activity of White's pieces and then Black's, the least valuable first.
pub fn pieces(verdict: &Verdict, rules: &Description) -> Table {
    let value = |symbol: &str| verdict.piece_values.get(symbol).copied();
    let greatest = verdict.piece_values.values().map(|value| value.value.abs()).fold(1.0, f64::max);
    let side = |symbol: &str| {
        if symbol.contains(char::is_uppercase) { Color::White } else { Color::Black }
    };
    let mut pieces: Vec<_> = verdict.habits.piece_activity.iter().collect();
    let worth = |symbol| value(symbol).map_or(f64::MAX, |value| value.value);
    pieces.sort_by(|a, b| side(a.0).cmp(&side(b.0)).then(worth(a.0).total_cmp(&worth(b.0))));
    let rows = pieces.into_iter().map(|(symbol, activity)| {
        let piece =
            rules.pieces.iter().find(|piece| piece.symbol.split('/').any(|other| other == symbol));
        let name = piece.map_or("", |piece| {
            if piece.name.starts_with("custom") { &piece.betza } else { &piece.name }
        });
        let notes = vec![hundredths(activity.activity), percent(activity.games_moved)];
        Row::new(
            format!("{} {symbol}: {name}", side(symbol)),
            value(symbol),
            hundredths,
            greatest,
            notes,
        )
        .coloured(Some(side(symbol)))
    });
    Table { headings: vec!["Piece", "Value", "Activity", "Games moved in"], rows: rows.collect() }
}

pub fn piece_remarks(verdict: &Verdict) -> Vec<String> {
    let idle = verdict.habits.piece_activity.iter().filter(|(_, piece)| {
        piece.activity < IDLE_ACTIVITY || piece.games_moved < IDLE_GAMES_MOVED
    });
    let worthless = verdict
        .piece_values
        .iter()
        .filter(|(_, value)| value.low > -WORTHLESS && value.high < WORTHLESS);
    let lists: [(&str, Vec<&str>); 2] = [
        ("Hardly moves", idle.map(|(symbol, _)| symbol.as_str()).collect()),
        ("Hardly matters", worthless.map(|(symbol, _)| symbol.as_str()).collect()),
    ];
    let remarks = lists.into_iter().filter(|(_, symbols)| !symbols.is_empty());
    let no_values = verdict.piece_values.is_empty().then(|| {
        "No values are given: White's most numerous piece, which is their unit, showed no clear worth.".to_owned()
    });
    remarks
        .map(|(what, symbols)| format!("{what}: {}.", symbols.join(", ")))
        .chain(no_values)
        .collect()
}

/// One move of the opening tree, already formatted. `ply` is its depth in the tree.
pub struct OpeningRow {
    pub ply: usize,
    pub mv: String,
    pub share: String,
    pub score: String,
    pub interval: String,
}

/// The opening tree depth first, each move followed by its replies.
pub fn openings(verdict: &Verdict, first: Color) -> Vec<OpeningRow> {
    let mut pending: Vec<(usize, &Branch)> =
        verdict.habits.openings.iter().rev().map(|branch| (0, branch)).collect();
    let mut rows = Vec::new();
    while let Some((ply, branch)) = pending.pop() {
        pending.extend(branch.replies.iter().rev().map(|reply| (ply + 1, reply)));
        let turn = ply + first.index();
        rows.push(OpeningRow {
            ply,
            mv: format!(
                "{}{} {}",
                turn / 2 + 1,
                if turn.is_multiple_of(2) { "." } else { "..." },
                branch.san
            ),
            share: percent(branch.games as f64 / verdict.games.measured as f64),
            score: percent(branch.white_score.value),
            interval: percent_range(branch.white_score),
        });
    }
    rows
}
