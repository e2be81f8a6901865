//! Depth: one Elo scale from random play, through the run's nets, to its newest net searching hardest.

use agoge_arena::{Baseline, Fixture, NetId, PlayerSpec, first_players_side};
use agoge_engine::{Bitboard, Color, Game};
use agoge_store::{Experience, RunError};

use super::context::{Context, TrainedNet, spread};
use super::series::Trial;
use crate::measurements::{Count, LadderCounts, PairingCount, Player};

/// The most trained nets on the ladder, the newest included.
const MAX_NETS: usize = 8;
const MAX_GAMES: u64 = 20_000;

/// Plays the ladder's matches in a `share` of the time left. The strongest player has `simulations`
/// a move.
pub fn climb<B: Bitboard>(
    context: &Context<B>,
    simulations: u32,
    share: f64,
) -> Result<LadderCounts, RunError> {
    let (least, newest) = (context.least_simulations().min(simulations), context.newest());
    let mut numbers = context.run.nets().numbers()?;
    numbers.retain(|&games| games > 0 && games <= newest.training.games);
    let older = context.load(
        spread(numbers, MAX_NETS).into_iter().filter(|&games| games < newest.training.games),
    )?;
    let untrained = TrainedNet {
        id: NetId::Untrained { seed: context.seed("untrained") },
        training: Experience::default(),
    };
    let mut simulation_counts: Vec<u32> = (0..u32::BITS)
        .map(|n| simulations >> n)
        .take_while(|&simulations| simulations >= least * 3 / 2 && simulations > least)
        .collect();
    simulation_counts.push(least);
    let young = [&untrained].into_iter().chain(&older).map(|net| (net, least));
    let searchers: Vec<_> = young
        .chain(simulation_counts.iter().rev().map(|&simulations| (newest, simulations)))
        .collect();
    let specs = searchers.iter().map(|&(net, simulations)| net.searching(simulations));
    let players =
        context.entrants([PlayerSpec::Baseline(Baseline::Random)].into_iter().chain(specs))?;

    // Each player meets the two below it. A pairing's turns in the rota fall with the square root of
    // its cost.
    let pairs: Vec<(usize, usize)> = (1..players.len())
        .flat_map(|first| (first.saturating_sub(2)..first).map(move |second| (first, second)))
        .collect();
    let turns = |pair: usize| {
        (f64::from(simulations) / f64::from(searchers[pairs[pair].0 - 1].1)).sqrt().min(6.0).round()
            as usize
    };
    let rota: Vec<usize> = (0..turns(0))
        .flat_map(|round| (0..pairs.len()).filter(move |&pair| round < turns(pair)))
        .collect();
    let pair_of = |number: u64| rota[number as usize / 2 % rota.len()];
    let quota = context.quota("depth", share, MAX_GAMES, |games| {
        (4 * games).clamp(LadderCounts::FEWEST_GAMES * rota.len() as u64, MAX_GAMES)
    });
    let fixture = |number| {
        let (first, second) = pairs[pair_of(number)];
        Fixture::alternating(&players[first], &players[second], Game::new(context.rules), number)
    };
    let trials = context.play(quota, fixture, |played| {
        (first_players_side(played.number), Trial::new(pair_of(played.number), &played))
    });

    let pairing = |(pair, &(first, second)): (usize, &(usize, usize))| {
        let with = |side| {
            let games =
                trials.iter().filter(move |(seat, trial)| *seat == side && trial.group == pair);
            Count::of(games.map(|(_, trial)| trial), side)
        };
        PairingCount { first, second, by_side: Color::BOTH.into_iter().filter_map(with).collect() }
    };
    let rungs =
        searchers.iter().map(|&(net, simulations)| Player { training: net.training, simulations });
    Ok(LadderCounts {
        players: [Player::default()].into_iter().chain(rungs).collect(),
        newest: older.len() + 2,
        pairings: pairs.iter().enumerate().map(pairing).collect(),
    })
}
