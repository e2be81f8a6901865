//! Verdicts side by side, and which of their differences are larger than the noise.

use agoge_arena::statistics::Estimate;
use serde::Serialize;

use crate::Digest;
use crate::text::{core_time, percent, points, whole};

/// Training budgets are comparable if the largest is at most this multiple of the smallest.
const LIKE_TRAINING: f64 = 1.25;
const DEPTH_KEY: &str = "elo_range";

/// One figure, such as the draw rate, across all the compared runs.
#[derive(Serialize)]
pub struct Measure {
    pub key: &'static str,
    pub values: Vec<Option<Estimate>>,
    /// The difference between every two runs that have the figure.
    pub differences: Vec<Difference>,
    #[serde(skip)]
    pub label: &'static str,
    /// Formats a value of the figure.
    #[serde(skip)]
    pub format: fn(f64) -> String,
    /// Formats a difference in the figure, and names its unit.
    #[serde(skip)]
    pub change: (fn(f64) -> String, &'static str),
}

/// The figure of run `run` minus that of run `less`. Runs are numbered from 0, in the order given.
#[derive(Serialize)]
pub struct Difference {
    pub run: usize,
    pub less: usize,
    #[serde(flatten)]
    pub estimate: Estimate,
    /// Whether its 95% interval leaves out zero.
    pub significant: bool,
}

/// The figures that `compare` prints, a row each.
pub fn measures(verdicts: &[Digest]) -> Vec<Measure> {
    let measure = |key, label, format, change, figure: fn(&Digest) -> Option<Estimate>| {
        let values: Vec<_> = verdicts.iter().map(figure).collect();
        let pairs = (0..values.len()).flat_map(|run| (0..run).map(move |less| (run, less)));
        let difference = |(run, less): (usize, usize)| {
            let estimate = values[run]?.minus(values[less]?);
            Some(Difference { run, less, estimate, significant: !estimate.covers(0.0) })
        };
        Measure {
            key,
            label,
            format,
            change,
            differences: pairs.filter_map(difference).collect(),
            values,
        }
    };
    let in_points = (points as fn(f64) -> String, "points");
    vec![
        measure(
            "white_score",
            "White's score",
            percent as fn(f64) -> String,
            in_points,
            |verdict| Some(verdict.white_score),
        ),
        measure("first_move", "First move, points", points, in_points, |verdict| {
            verdict.first_move
        }),
        measure("army", "White's army, points", points, in_points, |verdict| verdict.army),
        measure("draw_rate", "Draw rate", percent, in_points, |verdict| Some(verdict.draw_rate)),
        measure("unfinished_rate", "Unfinished", percent, in_points, |verdict| {
            Some(verdict.unfinished_rate)
        }),
        measure(DEPTH_KEY, "Depth, Elo", whole, (whole, "Elo"), Digest::elo_range),
    ]
}

/// Why the runs' differences may come from something other than their rules.
pub fn warnings(verdicts: &[Digest], measures: &[Measure], names: &[String]) -> Vec<String> {
    let mut warnings = Vec::new();
    let listed =
        |item: fn(&Digest) -> String| verdicts.iter().map(item).collect::<Vec<_>>().join(", ");
    let seconds = || verdicts.iter().map(|verdict| verdict.budget.core_seconds);
    if seconds().fold(0.0, f64::max) > LIKE_TRAINING * seconds().fold(f64::MAX, f64::min) {
        let budgets = listed(|verdict| core_time(verdict.budget.core_seconds));
        warnings.push(format!(
            "the training budgets differ ({budgets}), and so may the figures for that reason alone"
        ));
    }
    if verdicts.windows(2).any(|pair| pair[0].budget.simulations != pair[1].budget.simulations) {
        let searches = listed(|verdict| verdict.budget.simulations.to_string());
        warnings.push(format!("the search budgets differ ({searches} simulations a move): `agoge report RUN --nodes N` measures each at one"));
    }
    let depth = measures.iter().find(|measure| measure.key == DEPTH_KEY);
    if depth.is_some_and(|depth| depth.differences.iter().any(|difference| difference.significant))
    {
        warnings.push(
            "depth varies from run to run by more than its interval: check a difference in it with another --seed"
                .to_owned(),
        );
    }
    let undertrained = verdicts
        .iter()
        .zip(names)
        .filter(|(verdict, _)| verdict.flags.iter().any(|flag| flag == "undertrained"));
    warnings.extend(undertrained.map(|(_, name)| format!("{name} is undertrained")));
    warnings
}
