//! The answer to "Does a trivial strategy ruin it?"

use agoge_arena::statistics::Estimate;

use super::answers::{CANNOT_TELL, TOO_LITTLE_TIME};
use super::evidence::{at_best, inconclusive};
use super::flags::{FEWEST_GAMES, WORKING_SCORE};
use crate::text::{core_time, percent};
use crate::verdict::{Answer, Evidence, Exploiter, Figure, Flag, Verdict};

const NONE_FOUND: &str = "None was found";
/// A player is easy to beat if its exploiter surely scores more than this.
const EXPLOITING_SCORE: f64 = 0.6;

pub fn answer(verdict: &Verdict) -> Answer {
    verdict.exploiter.iter().fold(of_the_scripts(verdict), with_the_exploiter)
}

/// An exploiter shows a weakness of the player, which need not be one of the game. So it raises no flag.
fn with_the_exploiter(mut answer: Answer, Exploiter { training, score, .. }: &Exploiter) -> Answer {
    let is_exploited = score.low > EXPLOITING_SCORE;
    let outcome = if is_exploited {
        "clearly beats it, by learning its habits or just by learning more. A sounder player may change the verdict"
    } else if score.high > EXPLOITING_SCORE {
        "may have gained much"
    } else {
        "gained little"
    };
    let time = core_time(training.core_seconds);
    answer.detail += &format!(" An exploiter, trained against the player for {time}, {outcome}.");
    answer.figures.push(Figure::new("Exploiter's score", *score, percent, ""));
    if answer.headline == NONE_FOUND && score.high > EXPLOITING_SCORE {
        answer.evidence = inconclusive(answer.evidence);
        if is_exploited {
            answer.headline = "No script does, but the player is easy to beat".to_owned();
        }
    }
    answer
}

fn of_the_scripts(verdict: &Verdict) -> Answer {
    let grounds = verdict
        .findings
        .iter()
        .filter(|finding| matches!(finding.flag, Flag::ForcedWin | Flag::TrivialStrategy));
    let grounds: Vec<&str> = grounds.map(|finding| finding.text.as_str()).take(3).collect();
    let scripts = || verdict.strategies.iter().filter(|strategy| !strategy.is_control());
    let is_tried = scripts().count() > 0
        && verdict.strategies.iter().all(|strategy| strategy.results.games() >= FEWEST_GAMES);
    let best =
        scripts().max_by(|a, b| a.score.value.total_cmp(&b.score.value)).filter(|_| is_tried);
    let winner = verdict.forced.as_ref().and_then(|forced| forced.winner());
    let proof = if verdict.fog { "" } else { " No forced win was found." };
    let (headline, detail) = match best {
        _ if !grounds.is_empty() => (
            winner.map_or("Yes".to_owned(), |side| format!("Yes: {side} wins by force")),
            grounds.join(" "),
        ),
        None => (TOO_LITTLE_TIME.to_owned(), format!("The scripts played too few games.{proof}")),
        Some(best) => {
            let detail = match best.score.value {
                0.0 => "Every script lost every game.".to_owned(),
                ..WORKING_SCORE => {
                    format!("The best try was {}, for {}.", best.name.words(), best.side)
                }
                _ => format!(
                    "{} did well by {}, but that is not clearly the script's doing.",
                    best.side,
                    best.name.words()
                ),
            };
            let headline = if best.score.value < WORKING_SCORE { NONE_FOUND } else { CANNOT_TELL };
            (headline.to_owned(), detail + proof)
        }
    };
    let agrees = |score: Estimate| {
        if grounds.is_empty() { score.high < WORKING_SCORE } else { score.low > WORKING_SCORE }
    };
    Answer {
        question: "Does a trivial strategy ruin it?".into(),
        headline,
        detail,
        figures: best
            .map(|best| Figure::new("Best script's score", best.score, percent, ""))
            .into_iter()
            .collect(),
        evidence: match best {
            _ if winner.is_some() => Evidence::Proved,
            Some(best) if agrees(best.score) => at_best(verdict),
            Some(best)
                if verdict.flags.contains(&Flag::Undertrained)
                    || grounds.is_empty() && best.score.value >= WORKING_SCORE =>
            {
                Evidence::Weak
            }
            Some(_) => Evidence::Moderate,
            None => Evidence::Weak,
        },
        is_flagged: !grounds.is_empty(),
    }
}
