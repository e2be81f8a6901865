//! The report: one HTML file that needs nothing else.

mod chart;
mod outcomes;
mod pictures;
mod provenance;
mod puzzles;
mod replay;
mod set_ups;
mod tables;
#[cfg(test)]
mod tests;

use agoge_engine::{Bitboard, Rules, compiled_once};
use askama::Template;
use chart::{EloPlot, Histogram, TrendPlot};
use outcomes::Outcomes;
pub(crate) use pictures::RulesView;
pub use provenance::{caveat, provenance};
use puzzles::PuzzleView;
use replay::Replay;
use tables::{OpeningRow, Table};

use crate::text::{self, count};
use crate::verdict::{Answer, Evidence, Verdict};

#[derive(Template)]
#[template(path = "report.html")]
struct Report<'a> {
    verdict: &'a Verdict,
    provenance: String,
    caveat: String,
    rules: RulesView,
    puzzles: Vec<PuzzleView>,
    trend_plot: Option<TrendPlot>,
    /// The scripts that never scored, which the table leaves out.
    pointless_scripts: usize,
    training: Option<EloPlot>,
    search: Option<EloPlot>,
    lengths: Histogram,
    scale: Table,
    strategies: Table,
    levels: Outcomes,
    trend: Outcomes,
    replicates: Outcomes,
    endings: Table,
    pieces: Table,
    piece_remarks: Vec<String>,
    set_ups: Vec<set_ups::SetUpMap>,
    openings: Vec<OpeningRow>,
    replays: Vec<Replay>,
}

/// Renders the report of a verdict on these rules.
pub fn html<B: Bitboard>(verdict: &Verdict, rules: &Rules<B>) -> askama::Result<String> {
    compiled_once!(render::<B> as fn(&Verdict, &Rules<B>) -> askama::Result<String>)(verdict, rules)
}

fn render<B: Bitboard>(verdict: &Verdict, rules: &Rules<B>) -> askama::Result<String> {
    let (view, depth) = (RulesView::new(rules), &verdict.depth);
    let flagged = verdict.findings.iter().filter_map(|finding| finding.game.as_ref());
    let mut replays: Vec<Replay> = Vec::new();
    for game in flagged.chain(&verdict.samples) {
        if replays.iter().all(|replay| replay.title != game.title) {
            replays.push(Replay::new(rules, game));
        }
    }
    let report = Report {
        verdict,
        provenance: provenance(verdict, rules.game_type()),
        caveat: caveat(verdict),
        training: EloPlot::new(depth.training.get(1..).unwrap_or_default(), |rung| {
            rung.training_games
        })
        .filter(|_| depth.complete),
        search: EloPlot::new(&depth.search, |rung| rung.simulations.into())
            .filter(|_| depth.complete),
        lengths: Histogram::new(&verdict.length),
        scale: tables::scale(verdict),
        strategies: tables::strategies(verdict),
        levels: outcomes::levels(verdict),
        trend: outcomes::trend(verdict),
        replicates: outcomes::replicates(verdict),
        endings: tables::endings(verdict),
        pieces: tables::pieces(verdict, &view.description),
        piece_remarks: tables::piece_remarks(verdict),
        openings: tables::openings(verdict, rules.start().side_to_move()),
        set_ups: set_ups::maps(verdict, rules),
        rules: view,
        puzzles: verdict
            .puzzles
            .iter()
            .filter_map(|puzzle| PuzzleView::new(rules, puzzle))
            .collect(),
        trend_plot: TrendPlot::new(&verdict.draws.levels),
        pointless_scripts: verdict.strategies.iter().filter(|one| one.score.value == 0.0).count(),
        replays,
    };
    report.render()
}

impl Answer {
    /// The evidence as a page shows it. An older file may call it strong though it leaves out the seed.
    pub(crate) fn shown_evidence(&self, replicates: usize) -> Evidence {
        match self.evidence {
            Evidence::Strong if replicates < 2 => Evidence::Moderate,
            evidence => evidence,
        }
    }
}

impl Report<'_> {
    /// The number of the replay with this title.
    fn replay_of(&self, title: &str) -> usize {
        self.replays.iter().position(|replay| replay.title == title).unwrap_or(0)
    }
}
