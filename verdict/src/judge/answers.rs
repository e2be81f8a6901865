//! The four answers in plain words, for the terminal and the top of the report.

use super::draws::are_many;
use super::evidence::{ELO_MARGINS, SHARE_MARGINS, evidence, inconclusive};
use super::flags::{DEADLY_DRAWS, FEWEST_GAMES};
use super::{first_move, strategies};
use crate::text::{self, core_time, percent};
use crate::verdict::{Answer, Cause, ChainOfCommand, Evidence, Figure, Flag, Verdict};

pub const CANNOT_TELL: &str = "These games cannot tell";
const TOO_EARLY: &str = "Too early to tell";
pub const TOO_LITTLE_TIME: &str = "Too little time to tell";

/// The four answers of every verdict, and a fifth for a game with officers or a bomb.
pub fn answers(verdict: &Verdict) -> Vec<Answer> {
    let four =
        [depth(verdict), strategies::answer(verdict), draws(verdict), first_move::answer(verdict)];
    let fifth = verdict.command.as_ref().map(|found| command(verdict, found));
    let bomb = verdict
        .hidden_ranks
        .iter()
        .flat_map(|ranks| &ranks.bomb)
        .map(|bomb| super::ranks::answer(verdict, bomb));
    let temper = |answer: Answer| match answer.headline.as_str() {
        CANNOT_TELL | TOO_EARLY | TOO_LITTLE_TIME => {
            Answer { evidence: inconclusive(answer.evidence), ..answer }
        }
        _ => answer,
    };
    four.into_iter().chain(fifth).chain(bomb).map(temper).collect()
}

fn has(verdict: &Verdict, flag: Flag) -> bool {
    verdict.flags.contains(&flag)
}

fn depth(verdict: &Verdict) -> Answer {
    let depth = &verdict.depth;
    let headline = match depth.classes.low.max(0.0).floor() {
        _ if !depth.complete => TOO_LITTLE_TIME.to_owned(),
        _ if depth.classes.low <= 0.0 => "No skill shows for sure".to_owned(),
        0.0 => "Skill shows, but perhaps not a whole class".to_owned(),
        1.0 => "At least 1 class".to_owned(),
        classes => format!("At least {classes} classes"),
    };
    let rising = if depth.still_rising { ", and it was still rising" } else { "" };
    let scale = depth.for_scale.iter().map(|other| {
        format!(
            "{} reaches {} Elo in {}",
            other.variant,
            text::whole(other.elo_range.value),
            core_time(other.core_seconds)
        )
    });
    let detail = format!(
        "Each class beats the one below 3 to 1. This is a lower bound{rising}. For scale, {}.",
        scale.collect::<Vec<_>>().join(", and "),
    );
    let doubling = depth
        .elo_per_doubling_of_search
        .map(|gain| Figure::new("Twice the search adds", gain, text::whole, " Elo"));
    Answer {
        question: "How deep is it?".into(),
        headline,
        detail,
        figures: [Figure::new("Above random play", depth.elo_range, text::whole, " Elo")]
            .into_iter()
            .chain(doubling)
            .filter(|_| depth.complete)
            .collect(),
        evidence: evidence(verdict, depth.elo_range.margin(), ELO_MARGINS),
        is_flagged: false,
    }
}

fn draws(verdict: &Verdict) -> Answer {
    let (draws, is_flagged) = (&verdict.draws, has(verdict, Flag::DrawDeath));
    let (drawn, capped) = (verdict.draw_rate, verdict.unfinished_rate);
    let may_be_deadly = (drawn.high + capped.value).max(drawn.value + capped.high) >= DEADLY_DRAWS;
    let headline = match draws.cause {
        _ if is_flagged && verdict.results.unfinished > verdict.results.draws => {
            "Its games do not end"
        }
        _ if is_flagged => "Yes",
        _ if verdict.forced.is_none() && verdict.games.measured < FEWEST_GAMES => TOO_LITTLE_TIME,
        _ if verdict.forced.is_some() && (may_be_deadly || are_many(verdict.results)) => {
            "Not with best play"
        }
        _ if may_be_deadly => TOO_EARLY,
        _ if !are_many(verdict.results) => "No",
        Some(Cause::TooWeakToFinish) | None => TOO_EARLY,
        Some(_) => "No, but draws are common",
    };
    let commonest = verdict.endings.iter().find(|ending| ending.outcome.is_draw());
    let how = commonest.map_or("No game was drawn.".to_owned(), |ending| {
        format!("The commonest draw was by {}.", ending.outcome.reason.words())
    });
    let trend = draws.trend.filter(|trend| !trend.covers(0.0));
    let trend = trend.map(|trend| {
        if trend.value > 0.0 {
            "They grow as play improves."
        } else {
            "They shrink as play improves."
        }
    });
    let proof = verdict
        .forced
        .as_ref()
        .filter(|forced| forced.winner().is_none())
        .map(|_| "Best play is proved to draw.");
    let sentences = proof
        .into_iter()
        .chain(draws.cause.map(Cause::explain))
        .chain([how.as_str()])
        .chain(trend.filter(|_| commonest.is_some()));
    let unfinished = (verdict.results.unfinished > 0)
        .then(|| Figure::new("Stopped at the cap", verdict.unfinished_rate, percent, ""));
    Answer {
        question: "Does it die of draws?".into(),
        headline: headline.to_owned(),
        detail: sentences.collect::<Vec<_>>().join(" "),
        figures: [Figure::new("Draw rate", verdict.draw_rate, percent, "")]
            .into_iter()
            .chain(unfinished)
            .collect(),
        evidence: if verdict.forced.is_some() {
            Evidence::Proved
        } else {
            evidence(verdict, verdict.draw_rate.margin(), SHARE_MARGINS)
        },
        is_flagged,
    }
}

fn command(verdict: &Verdict, command: &ChainOfCommand) -> Answer {
    let (worth, lies) = (command.mail_worth, command.false_claims.value);
    let mail = match 100.0 * worth.value {
        _ if worth.covers(0.0) => "The mail has no clear worth".to_owned(),
        gain @ 0.0.. => format!("The mail is worth {gain:.1} points"),
        gain => format!("The mail costs {:.1} points", -gain),
    };
    let truth =
        if lies > 0.0 { format!(", and {} of it is false", percent(lies)) } else { String::new() };
    let moves = command
        .officers
        .iter()
        .map(|officer| format!("{} {}", officer.name, percent(officer.moves.value)));
    let share = |label, estimate| Figure::new(label, estimate, percent, "");
    let claims = [
        share("False claims", command.false_claims),
        share("Invented claims", command.invented_claims),
    ];
    let figures = [
        Figure::new("Reading the mail", worth, text::points, " points"),
        share("Own pieces misplaced", command.own_pieces_misplaced),
        share("Enemies misplaced", command.enemy_pieces_misplaced),
        share("Largest command", command.largest_command),
    ];
    Answer {
        question: "What does the chain of command do?".into(),
        headline: mail + &truth,
        detail: format!(
            "A piece is misplaced if the general's map does not have it where it stands. The largest command starts with {} of the material. Shares of the moves: {}.",
            percent(command.largest_command_at_start),
            moves.collect::<Vec<_>>().join(", "),
        ),
        figures: figures.into_iter().chain(claims.into_iter().filter(|_| lies > 0.0)).collect(),
        evidence: evidence(verdict, worth.margin(), SHARE_MARGINS),
        is_flagged: false,
    }
}
