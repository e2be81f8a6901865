//! The first answer: are the sides equal, and is that still moving?

use agoge_arena::statistics::Estimate;
use agoge_engine::Color;

use super::evidence::{SHARE_MARGINS, evidence, inconclusive};
use super::flags::{FEWEST_GAMES, strays_from_the_proof};
use crate::text::{percent, points, tenths};
use crate::verdict::{Answer, Evidence, Figure, Flag, Strategy, Verdict};

/// The sides are equal if the whole interval of White's score is this near to a half.
pub const EQUAL_MARGIN: f64 = 0.05;
/// A smaller lead in pawns would be written as 0.0, so the headline leaves it out.
const LEAST_GAP: f64 = 0.05;
/// A lead whose interval reaches past this multiple of it is given by its low end.
const MOST_GAP_REACH: f64 = 2.0;
const CANNOT_TELL: &str = "Cannot tell yet";

/// An equivalence test: whether the whole interval is within `margin` of zero.
pub fn is_within(estimate: Estimate, margin: f64) -> bool {
    -margin <= estimate.low && estimate.high <= margin
}

fn ahead(edge: f64) -> Color {
    if edge > 0.0 { Color::White } else { Color::Black }
}

/// A trivial strategy that surely wins for a side which the main games do not show to be ahead.
fn winning_script(verdict: &Verdict) -> Option<&Strategy> {
    let white = verdict.white_score;
    verdict.strategies.iter().find(|script| {
        verdict.flags.contains(&Flag::TrivialStrategy)
            && !script.is_control()
            && script.score.low > 0.5 + EQUAL_MARGIN
            && !script.side.pick(white.low > 0.5, white.high < 0.5)
    })
}

/// The end of a headline that gives the leader's lead in pawns, as closely as its interval allows.
fn by_how_much(lead: Estimate) -> Option<String> {
    let (bound, pawns) = match lead.high <= MOST_GAP_REACH * lead.value {
        true => ("about", lead.value),
        false => ("at least", (10.0 * lead.low).floor() / 10.0),
    };
    (pawns >= LEAST_GAP).then(|| format!(", by {bound} {} pawns", tenths(pawns)))
}

pub fn answer(verdict: &Verdict) -> Answer {
    let (edge, margin) = (verdict.white_score.scaled(1.0, -0.5), 100.0 * EQUAL_MARGIN);
    let (leader, mut sentences) = (ahead(edge.value), Vec::new());
    let doubt = winning_script(verdict).map(|script| {
        let (side, score) = (script.side, percent(script.score.value));
        format!(
            "{side} scores {score} with a script, which the players in these games had not found."
        )
    });
    let headline = match &verdict.forced {
        Some(forced) => forced
            .winner()
            .map_or("Yes: best play draws".to_owned(), |side| format!("No: {side} wins by force")),
        None if verdict.games.measured < FEWEST_GAMES => CANNOT_TELL.to_owned(),
        None if doubt.is_some() => {
            sentences.extend(doubt);
            CANNOT_TELL.to_owned()
        }
        None if is_within(edge, EQUAL_MARGIN) => {
            sentences.extend((!edge.covers(0.0)).then(|| format!("{leader} has a slight edge.")));
            format!("Yes, to within {margin} points")
        }
        None if !edge.covers(0.0) => {
            let lead = verdict.gap_in_pawns.map(|gap| gap.scaled(leader.pick(1.0, -1.0), 0.0));
            format!("{leader} is ahead{}", lead.and_then(by_how_much).unwrap_or_default())
        }
        None => {
            // An interval narrows as the root of the time, until it clears a half or fits in the margin.
            let needed = edge.value.abs().max(EQUAL_MARGIN - edge.value.abs());
            let factor = (edge.margin() / needed).powi(2).max(2.0).ceil();
            sentences.push(format!(
                "If the figure holds, a run about {factor} times as long would settle it."
            ));
            CANNOT_TELL.to_owned()
        }
    };
    if strays_from_the_proof(verdict) {
        sentences.push("The figures are this player's, and not those of best play.".to_owned());
    }
    sentences.extend(trend(verdict));
    let evidence = match evidence(verdict, edge.margin(), SHARE_MARGINS) {
        _ if verdict.forced.is_some() => Evidence::Proved,
        measured if headline == CANNOT_TELL => inconclusive(measured),
        measured => measured,
    };

    let in_pawns = |label, estimate| Figure::new(label, estimate, tenths, " pawns");
    let totals =
        verdict.army_totals.filter(|_| verdict.games.swapped > 0 || verdict.army.is_none());
    let figures = [Figure::new("White's score", verdict.white_score, percent, "")]
        .into_iter()
        .chain(verdict.gap_in_pawns.map(|gap| in_pawns("White's lead", gap)))
        .chain(totals.into_iter().flat_map(|totals| {
            [in_pawns("White's pieces", totals.white), in_pawns("Black's pieces", totals.black)]
        }));
    Answer {
        question: "Are the sides equal?".into(),
        headline,
        detail: sentences.join(" "),
        figures: figures.collect(),
        evidence,
        is_flagged: verdict.flags.contains(&Flag::Lopsided),
    }
}

/// A sentence for each way of growing stronger that surely moves White's score, or one that none did.
fn trend(verdict: &Verdict) -> Vec<String> {
    let changes = [("training", verdict.trend.training), ("search", verdict.trend.search)];
    let changes: Vec<_> =
        changes.into_iter().filter_map(|(what, change)| Some((what, change?))).collect();
    let moving = changes.iter().filter(|(_, change)| !change.white_score.covers(0.0)).map(|(what, change)| {
        let (side, size) = (ahead(change.white_score.value), points(change.white_score.value));
        format!("It is still moving {side}'s way: {:.0} times the {what} changes White's score by {size} points.", change.factor)
    });
    let mut sentences: Vec<String> = moving.collect();
    if sentences.is_empty() {
        let widest = changes
            .iter()
            .map(|(_, change)| change.white_score.high.max(-change.white_score.low))
            .reduce(f64::max);
        sentences.push(widest.map_or(
            "There was no time to see how it moves with strength.".to_owned(),
            |widest| {
                format!(
                    "No trend with strength shows, though one of {:.0} points could be hidden.",
                    (100.0 * widest).ceil()
                )
            },
        ));
    }
    sentences
}
