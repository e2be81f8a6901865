//! The figures of a game with hidden ranks, and whether its bomb ruins it.

use super::answers::{CANNOT_TELL, TOO_LITTLE_TIME};
use super::evidence::{SHARE_MARGINS, evidence};
use super::flags::{FEWEST_GAMES, WORKING_SCORE};
use super::spread::Spread;
use crate::measurements::{BlastCounts, RankCounts};
use crate::text::percent;
use crate::verdict::{Answer, Bomb, Figure, Flag, HiddenRanks, Tactic, Verdict};

/// A bomb rules the game if blasts surely end more than this share of the games.
const MOST_GAMES: f64 = 0.5;

/// `games` is the number in the main experiment.
pub fn judge(counts: &RankCounts, games: u64, spread: Spread) -> HiddenRanks {
    let share = |(square, &count): (&String, &u64)| {
        (square.clone(), (1e3 * count as f64 / games as f64).round() / 1e3)
    };
    let bomb = |blasts: &BlastCounts| Bomb {
        name: blasts.name.clone(),
        decides: spread.share(&blasts.decided, |tally| tally.wins),
        score_without: blasts.without.as_ref().map(|table| spread.score(table)),
    };
    HiddenRanks {
        set_ups: counts
            .placements
            .iter()
            .map(|(symbol, squares)| (symbol.clone(), squares.iter().map(share).collect()))
            .collect(),
        bomb: counts.blasts.as_ref().map(bomb),
    }
}

pub fn answer(verdict: &Verdict, bomb: &Bomb) -> Answer {
    let rushes = verdict.strategies.iter().filter(|strategy| {
        strategy.name == Tactic::BombRush && strategy.results.games() >= FEWEST_GAMES
    });
    let rush = rushes.map(|strategy| strategy.score).max_by(|a, b| a.value.total_cmp(&b.value));
    let is_flagged = verdict.findings.iter().any(|finding| {
        finding.flag == Flag::TrivialStrategy && finding.text.contains(Tactic::BombRush.words())
    });
    let headline = match rush {
        _ if is_flagged => "Yes: a rush with it works",
        None => TOO_LITTLE_TIME,
        Some(rush) if rush.high >= WORKING_SCORE => CANNOT_TELL,
        Some(_) if bomb.decides.low > MOST_GAMES => "No rush works, but it ends most games",
        Some(_) => "No",
    };
    let figures = [
        ("A rush with it scores", rush),
        ("Games that a blast ends", Some(bomb.decides)),
        ("A side without it scores", bomb.score_without),
    ];
    Answer {
        question: format!("Does the {} ruin it?", bomb.name),
        headline: headline.to_owned(),
        detail: "The rush marches it straight at the enemy and sets it off, against the strongest player.".to_owned(),
        figures: figures.into_iter().filter_map(|(label, share)| Some(Figure::new(label, share?, percent, ""))).collect(),
        evidence: evidence(verdict, rush.map_or(1.0, |rush| rush.margin()), SHARE_MARGINS),
        is_flagged,
    }
}
