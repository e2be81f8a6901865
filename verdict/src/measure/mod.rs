//! The experiments behind a verdict, and how a budget is shared among them.

mod balance;
mod context;
mod depth;
mod effort;
mod exploiter;
mod habits;
mod head_start;
mod material;
mod officers;
mod proof;
mod puzzles;
mod ranks;
mod series;
mod strategies;
mod trend;

use agoge_engine::{Bitboard, Color, Rules};
use agoge_store::{Run, RunError};
use balance::Balance;
use context::Context;
pub use context::Experiment;

use crate::measurements::{Measurements, VariantFacts};

/// A side that scores more than this is the one that the proof search tries to win for.
const ONE_SIDED: f64 = 0.8;

/// Each experiment's share of the time that is left when it begins.
mod share {
    pub const BALANCE: f64 = 0.5;
    pub const PROOF: f64 = 0.06;
    /// The proof's share when one side wins nearly all the games, which makes a forced win likely.
    pub const LIKELY_PROOF: f64 = 0.4;
    pub const OFFICERS: f64 = 0.4;
    pub const RANKS: f64 = 0.15;
    pub const EXPLOITER: f64 = 0.3;
    pub const HEAD_START: f64 = 0.15;
    pub const TREND: f64 = 0.25;
    pub const HANDICAP: f64 = 0.18;
    pub const PUZZLES: f64 = 0.1;
    pub const DEPTH: f64 = 0.6;
    pub const STRATEGIES: f64 = 0.5;

    pub const MATERIAL: f64 = 0.7;
}

/// Runs every experiment on `run`, whose compiled rules are `rules`. Gives `None` if a stop was
/// requested.
pub fn measure<B: Bitboard>(
    run: &Run,
    rules: &Rules<B>,
    experiment: &Experiment,
) -> Result<Option<Measurements>, RunError> {
    let replicates = if run.replicate_count() > 1 { run.replicates()? } else { Vec::new() };
    let context = Context::new(run, &replicates, rules, experiment)?;
    let Some(balance) = Balance::measure(&context, share::BALANCE)? else { return Ok(None) };
    let (usual, simulations) = (&balance.usual, balance.simulations);
    let tally = usual.table().all();
    let white_score = tally.points() / tally.games() as f64;
    let favourite =
        Color::BOTH.into_iter().find(|side| side.pick(white_score, 1.0 - white_score) > ONE_SIDED);
    let proof = proof::search(
        &context,
        favourite,
        favourite.map_or(share::PROOF, |_| share::LIKELY_PROOF),
    )?;
    let officers = officers::examine(&context, share::OFFICERS)?;
    let ranks = ranks::examine(&context, usual, simulations, share::RANKS)?;
    let exploiter = exploiter::examine(&context, run, simulations, share::EXPLOITER)?;
    let head_start = head_start::examine(&context, tally, simulations, share::HEAD_START)?;
    let trend = trend::examine(&context, simulations, share::TREND)?;
    let handicap = material::handicap(&context, simulations, share::HANDICAP)?;
    let puzzles = puzzles::find(&context, usual, share::PUZZLES)?;
    let ladder = depth::climb(&context, simulations, share::DEPTH)?;
    let strategies = strategies::try_all(&context, usual, simulations, share::STRATEGIES)?;

    let material = material::sample(&context, usual, share::MATERIAL)?;
    if experiment.stop.was_requested() {
        return Ok(None);
    }
    let variant = run.variant();
    Ok(Some(Measurements {
        variant: VariantFacts {
            name: variant.name.clone(),
            rules_hash: variant.hash(),
            rules: variant.to_ini(),
            hides_information: !rules.game_type().perfect_information,
            starter: rules.start().side_to_move(),
            is_symmetric: rules.start_is_symmetric(),
        },
        training: context.strongest.training,
        started_from: run.origin()?,
        replicates: context.newest().iter().map(|net| net.training).collect(),
        simulations,
        balance: balance.counts(),
        games: usual.game_counts(rules),
        habits: habits::observe(rules, usual),
        proof,
        ladder,
        strategies,
        exploiter,
        trend,
        handicap,
        head_start,
        material,
        puzzles,
        officers,
        ranks,
    }))
}
