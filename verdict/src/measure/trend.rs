//! The main experiment at other strengths, to show which way balance and draws are moving.

use agoge_arena::{Baseline, PlayerSpec};
use agoge_engine::Bitboard;
use agoge_store::RunError;

use super::context::{Context, strength};
use super::series::{self, Field};
use crate::measurements::TrendCounts;

/// The younger nets have had about this many times less training, and the deeper search is this many
/// times as large.
const FACTOR: u32 = 4;
const MOST_GAMES_EACH: u64 = 10_000;
const MOST_RANDOM_GAMES: u64 = 400;

/// Plays in a `share` of the time left. The main experiment had `simulations` a move.
pub fn examine<B: Bitboard>(
    context: &Context<B>,
    simulations: u32,
    share: f64,
) -> Result<TrendCounts, RunError> {
    let (newest, starts) = (context.newest(), &context.arrays());
    let play =
        |name, specs: Vec<PlayerSpec>, share: f64, most: u64, fewer: u64| -> Result<_, RunError> {
            let quota = context.quota(name, share, most, |games| (games / fewer).clamp(20, most));
            let played =
                series::play(context, quota, &[Field::new(&context.entrants(specs)?, starts)]);
            Ok(played[0].as_ref().map(|series| series.table()))
        };
    let random = play(
        "random play",
        vec![PlayerSpec::Baseline(Baseline::Random)],
        share / 20.0,
        MOST_RANDOM_GAMES,
        2,
    )?;
    let mut counts = TrendCounts { random, ..TrendCounts::default() };

    let trained = strength(newest, simulations).games;
    // With many replicates, the nets of one age take hundreds of megabytes.
    context.roster.release_unused();
    let young = context.nets_at((trained / u64::from(FACTOR)).max(1), newest.len())?;
    let younger = strength(&young, simulations);
    if 2 * younger.games <= trained {
        let specs = young.iter().map(|net| net.searching(simulations)).collect();
        counts.younger =
            Some(younger).zip(play("younger nets", specs, 0.35 * share, MOST_GAMES_EACH, 2)?);
    }
    context.roster.release_unused();
    if context.rules.game_type().searches() {
        let deeper = strength(newest, simulations.saturating_mul(FACTOR));
        let specs = newest.iter().map(|net| net.searching(deeper.simulations)).collect();
        counts.deeper =
            Some(deeper).zip(play("deeper search", specs, 0.65 * share, MOST_GAMES_EACH, 8)?);
    }
    Ok(counts)
}
