//! Weaker players against themselves, to show how draws change with strength.

use agoge_arena::{Baseline, Fixture, PlayerSpec};
use agoge_engine::{Bitboard, Color, Game};
use agoge_store::RunError;

use super::context::Context;
use super::series::Trial;
use crate::measurements::{Count, Player};

const MOST_GAMES_EACH: u64 = 1000;

/// White's results for each player that there was time for, the weakest first.
pub fn examine<B: Bitboard>(
    context: &Context<B>,
    simulations: u32,
    share: f64,
) -> Result<Vec<(Player, Count)>, RunError> {
    let (least, newest) = (context.least_simulations(), context.newest());
    let young = context.load(
        context
            .run
            .nets()
            .numbers()?
            .into_iter()
            .rfind(|&games| games > 0 && 8 * games <= newest.training.games),
    )?;
    let mut searchers: Vec<_> = young.iter().map(|net| (net, least.min(simulations))).collect();
    searchers.extend((least < simulations).then_some((newest, least)));
    searchers.extend((least < simulations / 4).then_some((newest, simulations / 4)));
    let specs = searchers.iter().map(|&(net, simulations)| net.searching(simulations));
    let players =
        context.entrants([PlayerSpec::Baseline(Baseline::Random)].into_iter().chain(specs))?;

    let count = players.len() as u64;
    let quota = context.quota("draws", share, MOST_GAMES_EACH * count, |games| {
        (games / 2).clamp(20, MOST_GAMES_EACH) * count
    });
    let fixture = |number: u64| {
        Fixture::against_itself(&players[(number % count) as usize], Game::new(context.rules))
    };
    let trials = context
        .play(quota, fixture, |played| Trial::new((played.number % count) as usize, &played));
    let trained =
        searchers.iter().map(|&(net, simulations)| Player { training: net.training, simulations });
    let counted =
        [Player::default()].into_iter().chain(trained).enumerate().filter_map(|(nth, player)| {
            Some((
                player,
                Count::of(trials.iter().filter(|trial| trial.group == nth), Color::White)?,
            ))
        });
    Ok(counted.collect())
}
