//! The verdict in plain words, for the terminal and the top of the report.

use crate::Verdict;
use crate::estimate::Estimate;
use crate::text::{core_time, count, percent, percent_range, points};

pub struct Answer {
    pub question: &'static str,
    pub value: String,
    /// The 95% interval; empty where there is nothing to estimate.
    pub interval: String,
    pub remark: String,
}

impl Answer {
    fn share(question: &'static str, estimate: Estimate, remark: String) -> Self {
        Self { question, value: percent(estimate.value), interval: percent_range(estimate), remark }
    }

    /// The remarks are for an interval that is above zero, below it, and across it.
    fn edge(question: &'static str, estimate: Estimate, [above, below, across]: [&str; 3]) -> Self {
        let remark = match estimate {
            _ if estimate.covers(0.0) => across,
            Estimate { value, .. } if value > 0.0 => above,
            _ => below,
        };
        let value = format!("{} points", points(estimate.value));
        let interval = format!("{} to {}", points(estimate.low), points(estimate.high));
        Self { question, value, interval, remark: remark.to_owned() }
    }
}

pub fn answers(verdict: &Verdict) -> Vec<Answer> {
    let results = verdict.results;
    let wins =
        format!("White won {} games and Black {}.", count(results.wins), count(results.losses));
    let commonest_draw = verdict.endings.iter().find(|ending| ending.outcome.is_draw());
    let draws = commonest_draw.map_or("No game was drawn.".to_owned(), |ending| {
        format!("Most often by {}.", ending.outcome.reason.words())
    });
    let mut answers = vec![
        Answer::share("Draw rate", verdict.draw_rate, draws),
        Answer::share("White's score", verdict.white_score, wins),
    ];
    let unsure = match is_repetitive(verdict) {
        true => "Play kept to a few lines, so the interval is wide however one-sided they were.",
        false => "These games cannot tell it from zero.",
    };
    let remarks = ["Moving first helps.", "Moving first hurts.", unsure];
    answers.push(match verdict.first_move {
        Some(estimate) => Answer::edge("First-move advantage", estimate, remarks),
        None => Answer {
            question: "First-move advantage",
            value: "unknown".to_owned(),
            interval: String::new(),
            remark: "The sides differ, and the other one cannot start from this position."
                .to_owned(),
        },
    });
    if let Some(army) = verdict.army.filter(|_| verdict.games.swapped > 0) {
        let remarks = [
            "This player does better with White's side.",
            "This player does better with Black's side.",
            unsure,
        ];
        answers.push(Answer::edge("Edge of White's army", army, remarks));
    }
    if results.unfinished > 0 {
        let remark = "Stopped at the length cap; not counted as draws.".to_owned();
        answers.push(Answer::share("Unfinished games", verdict.unfinished_rate, remark));
    }
    answers
}

/// What was trained and what was measured.
pub fn provenance(verdict: &Verdict) -> String {
    let games = &verdict.games;
    let swapped = match games.swapped {
        0 => String::new(),
        swapped => format!(", and {} with the other side starting", count(swapped)),
    };
    format!(
        "Learned from {} games in {}. Measured at {} simulations a move, over {} games ({} distinct){swapped}.",
        count(games.training),
        core_time(verdict.budget.core_seconds),
        count(verdict.budget.simulations.into()),
        count(games.measured),
        count(games.distinct),
    )
}

/// What the intervals do not cover.
pub fn caveat(verdict: &Verdict) -> &'static str {
    if is_repetitive(verdict) {
        "Most games were repeats, so the intervals (95%) count only the distinct ones. Best play \
         may follow a few lines."
    } else if verdict.fog {
        "The intervals (95%) cover the luck of these games. The figures are those of this player \
         against itself: in the fog, an opponent who knew its habits could get other results."
    } else {
        "The intervals (95%) cover the luck of these games, not of the training. Another run, or a \
         longer one, makes another player, and its figures can lie well outside them."
    }
}

fn is_repetitive(verdict: &Verdict) -> bool {
    2 * verdict.games.distinct < verdict.games.measured
}
