//! The experiments behind a verdict, and how a budget is shared among them.

mod balance;
mod command;
mod court;
mod depth;
mod draws;
mod habits;
mod material;
mod proof;
mod series;
mod strategies;

use agoge_engine::{Bitboard, Color, Rules};
use agoge_selfplay::net::Encoder;
use agoge_selfplay::run::{FORMAT, Run, RunError};
use agoge_selfplay::{Budget, Stop};
use balance::Balance;
pub use command::Command;
use court::Court;
pub use depth::{Depth, Rung};
pub use draws::{Cause, Draws};
pub use habits::{Branch, Habits};
pub use proof::Forced;
pub use series::{Ending, Length};
pub use strategies::Strategy;

use crate::flags;
use crate::verdict::{Games, Spent, Verdict};

const ONE_SIDED: f64 = 0.8;

/// Each experiment's share of the time that is left when it begins.
mod share {
    pub const BALANCE: f64 = 0.52;
    /// A proof is worth more of a try when one side wins nearly all the games.
    pub const PROOF: (f64, f64) = (0.06, 0.4);
    pub const COMMAND: f64 = 0.4;
    pub const DEPTH: f64 = 0.55;
    pub const STRATEGIES: f64 = 0.5;
    pub const DRAWS: f64 = 0.4;
    pub const MATERIAL: f64 = 0.7;
}

pub struct Experiment<'a> {
    /// Games are those from the usual start, and the other experiments are sized to match.
    pub budget: Budget,
    /// Chosen from the budget if absent.
    pub simulations: Option<u32>,
    pub seed: u64,
    pub stop: &'a Stop,
    /// Called after each game, with the name of its experiment.
    pub on_game: &'a (dyn Fn(&str) + Sync),
    pub warn: &'a (dyn Fn(&str) + Sync),
}

/// Gives `None` if a stop was requested.
pub fn measure<B: Bitboard>(
    run: &Run,
    rules: &Rules<B>,
    experiment: &Experiment,
) -> Result<Option<Verdict>, RunError> {
    let encoder = Encoder::new(rules);
    let court = Court::new(run, &encoder, experiment)?;
    let Some(balance) = Balance::measure(&court, share::BALANCE)? else { return Ok(None) };
    let (usual, level, white_score) = (&balance.usual, balance.level, balance.white_score());
    let favourite = [(Color::White, white_score.value), (Color::Black, 1.0 - white_score.value)]
        .into_iter()
        .find_map(|(side, score)| (score > ONE_SIDED).then_some(side));
    let forced = proof::search(
        &court,
        favourite,
        if favourite.is_some() { share::PROOF.1 } else { share::PROOF.0 },
    );
    let command = command::examine(&court, share::COMMAND);
    let depth = depth::climb(&court, level, share::DEPTH)?;
    let strategies = strategies::try_all(&court, usual, level, share::STRATEGIES);
    let is_proved_drawn = forced.as_ref().is_some_and(|forced| forced.winner.is_none());
    let draws = draws::examine(&court, usual, level, &strategies, is_proved_drawn, share::DRAWS)?;
    let piece_values = material::weigh(&court, usual, share::MATERIAL)?;
    if experiment.stop.was_requested() {
        return Ok(None);
    }

    let (first_move, army) = balance.first_move_and_army(rules).unzip();
    let experience = court.newest().1;
    let mut verdict = Verdict {
        format: FORMAT,
        variant: run.variant().name.clone(),
        rules_hash: format!("{:016x}", run.variant().hash()),
        rules: run.variant().to_ini(),
        fog: rules.has_fog(),
        players_search: !rules.definition().has_command(),
        games: Games {
            training: experience.games,
            measured: usual.tally.games(),
            distinct: usual.distinct,
            swapped: balance.swapped.as_ref().map_or(0, |series| series.tally.games()),
        },
        budget: Spent {
            core_seconds: experience.core_seconds,
            simulations: level,
            nets: balance.nets(),
        },
        flags: Vec::new(),
        answers: Vec::new(),
        white_score,
        draw_rate: balance.share(|tally| tally.draws),
        unfinished_rate: balance.share(|tally| tally.unfinished),
        first_move,
        army,
        drift: balance.drift(),
        results: usual.tally,
        depth,
        forced,
        strategies,
        draws,
        piece_values,
        command,
        length: usual.length(),
        endings: usual.endings(),
        habits: Habits::observe(rules, usual),
        findings: Vec::new(),
        samples: usual.samples(rules),
    };
    verdict.findings = flags::findings(&verdict);
    verdict.flags = verdict.findings.iter().map(|finding| finding.flag).collect();
    verdict.flags.dedup();
    verdict.answers = crate::summary::answers(&verdict);
    Ok(Some(verdict))
}
