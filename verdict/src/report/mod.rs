//! The report: one HTML file that needs nothing else.

mod chart;

use agoge_engine::{Bitboard, Color, Rules};
use askama::Template;
use chart::{Histogram, StrengthPlot};

use crate::check::{self, Description};
use crate::text::{count, percent, percent_range};
use crate::{Answer, Verdict, answers, caveat, provenance};

/// One row of a table whose shares are also drawn as bars.
struct Share {
    label: String,
    games: String,
    percent: String,
    interval: String,
    /// The CSS class that colours its bar.
    class: &'static str,
}

#[derive(Template)]
#[template(path = "report.html")]
struct Report<'a> {
    verdict: &'a Verdict,
    answers: Vec<Answer>,
    provenance: String,
    caveat: &'static str,
    endings: Vec<Share>,
    lengths: Histogram,
    strength: Option<StrengthPlot>,
    rules: Description,
}

pub fn html<B: Bitboard>(verdict: &Verdict, rules: &Rules<B>) -> askama::Result<String> {
    let endings = verdict.endings.iter().map(|ending| Share {
        label: ending.outcome.sentence(),
        games: count(ending.games),
        percent: percent(ending.share.value),
        interval: percent_range(ending.share),
        class: match ending.outcome.winner {
            Some(Color::White) => "white",
            Some(Color::Black) => "black",
            None => "drawn",
        },
    });
    let report = Report {
        verdict,
        answers: answers(verdict),
        provenance: provenance(verdict),
        caveat: caveat(verdict),
        endings: endings.collect(),
        lengths: Histogram::new(&verdict.length),
        strength: StrengthPlot::new(&verdict.strength),
        rules: check::describe(rules),
    };
    report.render()
}
