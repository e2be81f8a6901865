//! From measurements to a verdict. Everything here is a pure function, and no game is played.

mod answers;
mod balance;
mod depth;
mod draws;
mod flags;
mod habits;
mod material;
mod officers;
mod panel;
mod regression;

use agoge_store::FORMAT;

use crate::measurements::{Measurements, Proof, StrategyCount};
use crate::verdict::{Forced, Games, Spent, Strategy, Verdict};

/// Makes estimates of the counts, then flags of the estimates, and then answers of both.
pub fn judge(measured: &Measurements) -> Verdict {
    let Measurements { variant, training, balance, games, .. } = measured;
    let (usual, (first_move, army)) =
        (balance.usual.all, balance.first_move_and_army(variant).unzip());
    let mut verdict = Verdict {
        format: FORMAT,
        variant: variant.name.clone(),
        rules_hash: format!("{:016x}", variant.rules_hash),
        rules: variant.rules.clone(),
        fog: variant.hides_information,
        games: Games {
            training: training.games,
            measured: usual.tally.games(),
            distinct: usual.distinct,
            swapped: balance.swapped.as_ref().map_or(0, |swapped| swapped.all.tally.games()),
        },
        budget: Spent {
            core_seconds: training.core_seconds,
            simulations: measured.simulations,
            nets: balance.usual.by_net.len(),
        },
        flags: Vec::new(),
        answers: Vec::new(),
        white_score: balance.white_score(),
        draw_rate: balance.share(|tally| tally.draws),
        unfinished_rate: balance.share(|tally| tally.unfinished),
        first_move,
        army,
        drift: balance.drift(),
        results: usual.tally,
        depth: depth::judge(&measured.ladder),
        forced: measured.proof.as_ref().map(forced),
        strategies: measured.strategies.iter().map(strategy).collect(),
        draws: draws::judge(measured),
        piece_values: material::piece_values(&measured.material),
        command: measured.officers.as_ref().and_then(officers::judge),
        length: habits::length(games),
        endings: habits::endings(games, usual),
        habits: habits::judge(&measured.habits, games, usual),
        findings: Vec::new(),
        samples: games.samples.clone(),
    };
    verdict.findings = flags::findings(&verdict, measured);
    verdict.flags = verdict.findings.iter().map(|finding| finding.flag).collect();
    verdict.flags.dedup();
    verdict.answers = answers::answers(&verdict);
    verdict
}

fn forced(Proof { method, game }: &Proof) -> Forced {
    // A drawn line may go on to the length cap, which is no result of its own.
    let result = if game.outcome.winner.is_some() { game.outcome.result() } else { "1/2-1/2" };
    Forced { result: result.to_owned(), line: game.moves.clone(), method: (*method).to_owned() }
}

fn strategy(&StrategyCount { tactic, side, count, .. }: &StrategyCount) -> Strategy {
    Strategy { name: tactic, side, results: count.tally, score: count.score() }
}
