//! From measurements to a verdict. Everything here is a pure function, and no game is played.

mod answers;
mod balance;
mod depth;
mod draws;
mod evidence;
mod first_move;
mod flags;
mod habits;
mod material;
mod officers;
mod panel;
mod ranks;
mod regression;
mod sides;
mod spread;
mod strategies;
#[cfg(test)]
mod tests;

use agoge_store::FORMAT;
use spread::Spread;

use crate::measurements::{ExploiterCounts, Measurements, Proof, StrategyCount};
use crate::verdict::{Exploiter, Forced, Games, Spent, Strategy, Verdict};

/// Makes estimates of the counts, then flags of the estimates, and then answers of both.
pub fn judge(measured: &Measurements) -> Verdict {
    let Measurements { variant, training, balance, games, .. } = measured;
    let (usual, spread) = (&balance.usual, Spread { replicates: measured.replicates.len() });
    let (first_move, army) = balance::first_move_and_army(measured, spread).unzip();
    let (piece_values, army_totals) = material::judge(&measured.material, spread);
    let mut verdict = Verdict {
        format: FORMAT,
        variant: variant.name.clone(),
        rules_hash: format!("{:016x}", variant.rules_hash),
        rules: variant.rules.clone(),
        fog: variant.hides_information,
        games: Games {
            training: training.games,
            measured: usual.all().games(),
            distinct: balance.distinct,
            swapped: balance.swapped.as_ref().map_or(0, |swapped| swapped.all().games()),
        },
        budget: Spent {
            core_seconds: training.core_seconds,
            simulations: measured.simulations,
            nets: usual.nets(),
        },
        started_from: measured.started_from.clone(),
        flags: Vec::new(),
        sides: None,
        gap_in_pawns: balance::gap_in_pawns(measured, spread),
        army_totals,
        replicates: balance::replicates(measured),
        trend: balance::trend(measured, spread),
        answers: Vec::new(),
        white_score: spread.score(usual),
        draw_rate: spread.share(usual, |tally| tally.draws),
        unfinished_rate: spread.share(usual, |tally| tally.unfinished),
        first_move,
        army,
        head_start: balance::head_start(measured, spread),
        drift: balance::drift(usual, spread),
        results: usual.all(),
        depth: depth::judge(&measured.ladder, spread),
        forced: measured.proof.as_ref().map(forced),
        strategies: measured.strategies.iter().map(strategy).collect(),
        exploiter: measured.exploiter.as_ref().and_then(exploiter),
        draws: draws::judge(measured, spread),
        piece_values,
        command: measured.officers.as_ref().and_then(|counts| officers::judge(counts, spread)),
        hidden_ranks: measured
            .ranks
            .as_ref()
            .map(|counts| ranks::judge(counts, usual.all().games(), spread)),
        length: habits::length(games),
        endings: habits::endings(games, spread),
        habits: habits::judge(&measured.habits, games),
        findings: Vec::new(),
        samples: games.samples.clone(),
        puzzles: measured.puzzles.clone(),
    };
    verdict.findings = flags::findings(&verdict, measured);
    verdict.flags = verdict.findings.iter().map(|finding| finding.flag).collect();
    verdict.flags.dedup();
    verdict.sides = Some(sides::answer(&verdict));
    verdict.answers = answers::answers(&verdict);
    verdict
}

fn forced(Proof { method, game }: &Proof) -> Forced {
    // A drawn line may go on to the length cap, which is no result of its own.
    let result = if game.outcome.winner.is_some() { game.outcome.result() } else { "1/2-1/2" };
    Forced { result: result.to_owned(), line: game.moves.clone(), method: (*method).to_owned() }
}

fn strategy(&StrategyCount { tactic, side, tally, .. }: &StrategyCount) -> Strategy {
    Strategy { name: tactic, side, results: tally, score: spread::score(tally) }
}

fn exploiter(&ExploiterCounts { training, tally }: &ExploiterCounts) -> Option<Exploiter> {
    (tally.games() >= flags::FEWEST_GAMES).then(|| Exploiter {
        training: training.into(),
        results: tally,
        score: spread::score(tally),
    })
}
