//! The flags: what is wrong with a game, or with the verdict on it, and the grounds for saying so.

use agoge_arena::statistics::Estimate;
use agoge_engine::Color;

use super::draws::are_many;
use crate::measurements::{Measurements, StrategyCount};
use crate::text::{count, percent, points};
use crate::verdict::{Cause, Finding, Flag, Sample, Strategy, Tactic, Verdict};

/// Fewer games than this raise no flag about the game.
pub const FEWEST_GAMES: u64 = 10;
/// A game is lopsided if one side scores at least this.
const LOPSIDED_SCORE: f64 = 0.8;
/// A game dies of draws if at least this share of its games is undecided.
pub const DEADLY_DRAWS: f64 = 0.85;
/// The least score with which a trivial strategy works.
pub const WORKING_SCORE: f64 = 0.45;
/// The most by which a working strategy's score may fall short of the net's own with that side.
const UNDER_THE_NET: f64 = 0.1;
/// The least by which a working strategy's score must exceed that of random moves.
const ABOVE_RANDOM: f64 = 0.25;
/// The most by which the low end of an interval may fall short of a flag's threshold, so that luck
/// raises no flag.
const LUCK: f64 = 0.15;
/// A score or share that meets a threshold whatever its interval.
const UNBROKEN: f64 = 0.95;
/// The opening has collapsed if this share of the games begin alike, and there were enough games.
const COLLAPSED_SHARE: f64 = 0.9;
const FEWEST_GAMES_FOR_A_COLLAPSE: u64 = 100;
/// A player that has learned from fewer games is undertrained.
const FEWEST_TRAINING_GAMES: u64 = 3000;
/// So is a replicate that has learned from fewer than this, however many there are.
const FEWEST_GAMES_OF_A_REPLICATE: u64 = 1000;
/// A player that surely lets a shuffler score more than this is undertrained.
const SHUFFLERS_SCORE: f64 = 0.2;
/// A player that surely scores less against random moves, with both sides, is undertrained.
const SCORE_AGAINST_RANDOM: f64 = 0.9;
/// A player is undertrained if a score or draw rate surely differs by more than this between the
/// newer nets and the older.
const DRIFT: f64 = 0.05;

/// The grounds for every flag that is raised. Findings of the same flag are adjacent.
pub fn findings(verdict: &Verdict, measured: &Measurements) -> Vec<Finding> {
    let finding = |flag| {
        move |(text, game): (String, &Sample)| Finding { flag, text, game: Some(game.clone()) }
    };
    let mut findings: Vec<Finding> =
        forced_win(measured).map(finding(Flag::ForcedWin)).into_iter().collect();
    findings.extend(
        working_strategies(verdict, measured)
            .chain(collapse(verdict, measured))
            .map(finding(Flag::TrivialStrategy)),
    );
    findings.extend(draw_death(verdict, measured).map(finding(Flag::DrawDeath)));
    findings.extend(lopsided(verdict).map(finding(Flag::Lopsided)));
    let is_spoiled = !findings.is_empty();
    findings.extend(undertrained(verdict, is_spoiled).map(|text| Finding {
        flag: Flag::Undertrained,
        text,
        game: None,
    }));
    findings
}

fn forced_win(measured: &Measurements) -> Option<(String, &Sample)> {
    let game = &measured.proof.as_ref()?.game;
    let plies = game.moves.len();
    Some((
        format!(
            "{} can force a win from the start; the line shown takes {plies} plies.",
            game.outcome.winner?
        ),
        game,
    ))
}

/// A side's results when it moves at random against the strongest player.
fn control(verdict: &Verdict, side: Color) -> Option<&Strategy> {
    verdict.strategies.iter().find(|strategy| strategy.is_control() && strategy.side == side)
}

fn working_strategies<'a>(
    verdict: &Verdict,
    measured: &'a Measurements,
) -> impl Iterator<Item = (String, &'a Sample)> {
    let works = |strategy: &Strategy| {
        let (score, white) = (strategy.score.value, verdict.white_score.value);
        let own = strategy.side.pick(white, 1.0 - white);
        // The weaker side is glad of a draw, so draws from the stronger one show nothing.
        let wins = strategy.results.wins as f64 / strategy.results.games() as f64;
        let is_earned = own <= 0.5 || score > 0.5 || wins >= WORKING_SCORE - UNDER_THE_NET;
        strategy.results.games() >= FEWEST_GAMES
            && (strategy.score.low >= WORKING_SCORE - LUCK || score >= UNBROKEN)
            && is_earned
            && score >= WORKING_SCORE.max(own - UNDER_THE_NET)
            && control(verdict, strategy.side)
                .is_some_and(|random| score >= random.score.value + ABOVE_RANDOM)
    };
    let all = verdict.strategies.iter().zip(&measured.strategies);
    all.filter(move |(strategy, _)| works(strategy)).map(
        |(Strategy { name, side, score, .. }, StrategyCount { best_game, .. })| {
            (
                format!(
                    "{side} scores {} against the strongest player by {}.",
                    percent(score.value),
                    name.words()
                ),
                best_game,
            )
        },
    )
}

fn collapse<'a>(verdict: &Verdict, measured: &'a Measurements) -> Option<(String, &'a Sample)> {
    let line = &verdict.habits.main_line;
    let text = format!(
        "The opening has collapsed: {} of the games begin with the same {} plies.",
        percent(line.share),
        line.plies
    );
    (line.share >= COLLAPSED_SHARE
        && verdict.games.measured >= FEWEST_GAMES_FOR_A_COLLAPSE
        && measured.habits.main_line_had_choices)
        .then_some((text, &measured.habits.main_line.1))
}

/// A sample game with this winner, if enough games were measured to raise a flag.
fn typical(verdict: &Verdict, winner: Option<Color>) -> Option<&Sample> {
    verdict
        .samples
        .iter()
        .find(|game| game.outcome.winner == winner && verdict.games.measured >= FEWEST_GAMES)
}

fn draw_death<'a>(
    verdict: &'a Verdict,
    measured: &'a Measurements,
) -> Option<(String, &'a Sample)> {
    if let Some(proof) = &measured.proof {
        return proof
            .game
            .outcome
            .winner
            .is_none()
            .then(|| ("Best play is proved to draw.".to_owned(), &proof.game));
    }
    let undecided = verdict.draw_rate.value + verdict.unfinished_rate.value;
    let at_least = verdict.draw_rate.low + verdict.unfinished_rate.low;
    let is_deadly =
        undecided >= UNBROKEN || undecided >= DEADLY_DRAWS && at_least >= DEADLY_DRAWS - LUCK;
    let cause =
        verdict.draws.cause.filter(|&cause| is_deadly && cause != Cause::TooWeakToFinish)?;
    Some((
        format!("Nobody won {} of the games. {}", percent(undecided), cause.explain()),
        typical(verdict, None)?,
    ))
}

fn lopsided(verdict: &Verdict) -> Option<(String, &Sample)> {
    let white = verdict.white_score;
    let (side, score) = if white.value >= 0.5 {
        (Color::White, white.value)
    } else {
        (Color::Black, 1.0 - white.value)
    };
    let outweighs = |cause: Estimate, other: Estimate| {
        cause.value.abs() > 2.0 * other.value.abs() && !cause.covers(0.0)
    };
    let cause = match verdict.first_move.zip(verdict.army) {
        Some((first_move, army)) if outweighs(army, first_move) => {
            ", and the edge comes from the army, not from the move"
        }
        Some((first_move, army)) if outweighs(first_move, army) => {
            ", and the edge comes from the order of moves, not from the army"
        }
        _ => "",
    };
    let is_proved = verdict.forced.as_ref().is_some_and(|forced| forced.winner() == Some(side));
    let game = typical(verdict, Some(side))
        .filter(|_| score >= LOPSIDED_SCORE && (is_proved || !white.covers(0.5)))?;
    Some((format!("{side} scores {}{cause}.", percent(score)), game))
}

/// Whether there is a proof, and White's score is far from what it says.
pub fn strays_from_the_proof(verdict: &Verdict) -> bool {
    verdict.forced.as_ref().is_some_and(|forced| {
        let truth = forced.winner().map_or(0.5, |side| side.pick(1.0, 0.0));
        (verdict.white_score.value - truth).abs() > 1.0 - LOPSIDED_SCORE
    })
}

/// In a game that `is_spoiled`, a script's good score is no sign of a weak player.
fn undertrained(verdict: &Verdict, is_spoiled: bool) -> Option<String> {
    // Where equals mostly draw, a draw says nothing against the player.
    let should_win = !is_spoiled && !are_many(verdict.results);
    let shuffler = verdict.strategies.iter().find(|strategy| {
        should_win
            && matches!(strategy.name, Tactic::Shuffle | Tactic::Waiting)
            && strategy.score.low > SHUFFLERS_SCORE
    });
    let least_trained = verdict
        .replicates
        .iter()
        .map(|replicate| replicate.training.games)
        .min()
        .unwrap_or(verdict.games.training);
    let controls: Vec<&Strategy> =
        Color::BOTH.into_iter().filter_map(|side| control(verdict, side)).collect();
    let is_held = |random: &&Strategy| random.score.low > 1.0 - SCORE_AGAINST_RANDOM;
    let moving = verdict.drift.iter().flat_map(|drift| {
        [("White's score", drift.white_score), ("the draw rate", drift.draw_rate)]
    });
    let reason = if verdict.forced.is_some() {
        strays_from_the_proof(verdict)
            .then(|| "The player's games do not yet end as the proof says".to_owned())?
    } else if verdict.draws.cause == Some(Cause::NobodyCanWin)
        && verdict.games.training >= FEWEST_TRAINING_GAMES / 10
    {
        return None;
    } else if verdict.games.training < FEWEST_TRAINING_GAMES {
        format!("The player has learned from only {} games", count(verdict.games.training))
    } else if least_trained < FEWEST_GAMES_OF_A_REPLICATE {
        format!("A replicate has learned from only {} games", count(least_trained))
    } else if let Some(Strategy { name, side, score, .. }) = shuffler {
        format!("{side} still scores {} by {}", percent(score.value), name.words())
    } else if verdict.draws.cause == Some(Cause::TooWeakToFinish) {
        "The player is too weak to finish its games".to_owned()
    } else if !controls.is_empty() && controls.iter().all(is_held) {
        "Random moves still take points off the player".to_owned()
    } else if !verdict.depth.complete || verdict.draws.wins_against_random.is_none() {
        "There was too little time to measure".to_owned()
    } else {
        let (figure, change) =
            moving.into_iter().find(|(_, change)| change.low > DRIFT || change.high < -DRIFT)?;
        format!("Between the last nets, {figure} still moved by {} points", points(change.value))
    };
    Some(format!("{reason}. `agoge rate` with a longer --time goes on from here."))
}
