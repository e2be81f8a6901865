//! The answer to "What is the first move worth?".

use agoge_arena::statistics::Estimate;

use super::answers::CANNOT_TELL;
use super::evidence::{SHARE_MARGINS, evidence, inconclusive};
use super::sides::{EQUAL_MARGIN, is_within};
use crate::measurements::FREE_MOVES;
use crate::text::{self, percent};
use crate::verdict::{Answer, Evidence, Figure, Flag, Verdict};

/// The first move is worth little or nothing if its whole interval is this near to zero.
const NEGLIGIBLE: f64 = 0.03;
/// A smaller worth would be written as 0.0 points.
const LEAST_WORTH: f64 = 0.0005;
/// Moving first is a lead of half a move, so a head start is this many times as large.
const MAGNIFICATION: f64 = 2.0 * FREE_MOVES as f64 + 1.0;

fn is_nothing(worth: Estimate) -> bool {
    is_within(worth, NEGLIGIBLE) && (worth.covers(0.0) || worth.value.abs() < LEAST_WORTH)
}

/// What the head start implies that the first move is worth, where the main games show nothing. Free moves may
/// open a line that one move does not, so it counts only if it lies within the main games' interval.
fn implied_worth(verdict: &Verdict) -> Option<f64> {
    let (worth, head_start) = verdict.first_move.zip(verdict.head_start)?;
    let implied = head_start.value / MAGNIFICATION;
    let is_shown = !head_start.covers(0.0) && implied.abs() >= LEAST_WORTH;
    (is_nothing(worth) && is_shown && worth.covers(implied) && verdict.forced.is_none())
        .then_some(implied)
}

pub fn answer(verdict: &Verdict) -> Answer {
    let army = verdict.army.filter(|_| verdict.games.swapped > 0);
    let is_decisive = verdict.forced.as_ref().is_some_and(|forced| forced.winner().is_some())
        && verdict.first_move.is_some()
        && army.is_none();
    let implied = implied_worth(verdict);
    let headline = match verdict.first_move {
        None => "Unknown".to_owned(),
        Some(_) if is_decisive => "It decides the game".to_owned(),
        Some(worth) if is_nothing(worth) => match implied {
            Some(0.0..) => "A small gain".to_owned(),
            Some(_) => "A small cost".to_owned(),
            None => "Little or nothing".to_owned(),
        },
        Some(worth) if worth.covers(0.0) => CANNOT_TELL.to_owned(),
        Some(worth) if worth.value > 0.0 => format!("It gains {:.1} points", 100.0 * worth.value),
        Some(worth) => format!("It costs {:.1} points", -100.0 * worth.value),
    };
    let lopsided = verdict.findings.iter().find(|finding| finding.flag == Flag::Lopsided);
    let detail = match (lopsided, army) {
        (Some(finding), _) => format!("The game is lopsided: {}", finding.text),
        _ if verdict.first_move.is_none() => {
            "The sides differ, and the other one cannot start from this position.".to_owned()
        }
        (_, Some(army)) if is_within(army, EQUAL_MARGIN) => {
            "Apart from the move, the armies are about equal.".to_owned()
        }
        (_, Some(army)) if army.covers(0.0) => {
            "These games cannot tell which army is the better.".to_owned()
        }
        (_, Some(army)) => format!(
            "Apart from the move, this player does better with {}'s army.",
            if army.value > 0.0 { "White" } else { "Black" }
        ),
        (_, None) => implied.map_or(
            "The sides are alike, so White's edge or deficit is all the move's.".to_owned(),
            |worth| {
                format!(
                    "It is too small for the main games to show, but {FREE_MOVES} free moves surely {}. They make the lead {MAGNIFICATION} times as large, which puts the first move at about {} points.",
                    if worth > 0.0 { "help" } else { "hurt" },
                    text::points(worth)
                )
            },
        ),
    };
    let edge = |label: &str, estimate: Option<Estimate>| {
        estimate.map(|estimate| Figure::new(label, estimate, text::points, " points"))
    };
    let head_start = format!("With {FREE_MOVES} free moves");
    let figures = [
        edge("First-move advantage", verdict.first_move),
        edge(&head_start, verdict.head_start.filter(|_| implied.is_some())),
        edge("Edge of White's army", army),
        Some(Figure::new("White's score", verdict.white_score, percent, "")),
    ];
    let margin = verdict.first_move.map_or(1.0, Estimate::margin);
    Answer {
        question: "What is the first move worth?".into(),
        headline,
        detail,
        figures: figures.into_iter().flatten().collect(),
        evidence: match evidence(verdict, margin, SHARE_MARGINS) {
            _ if is_decisive => Evidence::Proved,
            // It rests on each free move being worth the same.
            measured if implied.is_some() => inconclusive(measured),
            measured => measured,
        },
        is_flagged: lopsided.is_some(),
    }
}
