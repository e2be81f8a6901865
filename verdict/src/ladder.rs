//! Strength over training: the run's nets play their neighbours in age.

use std::collections::HashSet;

use agoge_engine::{Bitboard, Game};
use agoge_selfplay::arena::{Arena, Fixture, first_players_side};
use agoge_selfplay::net::Net;
use agoge_selfplay::player::Style;
use agoge_selfplay::run::{Experience, Run, RunError};
use agoge_selfplay::search::{Effort, SearchOptions, usual_simulations};

use crate::elo::{self, Pairing};
use crate::verdict::{Rung, Strength};

const SIMULATIONS: u32 = 32;
const MAX_NETS: usize = 8;

/// Plays up to `games` games, or until the arena's stop falls due.
pub fn climb<B: Bitboard>(
    run: &Run,
    arena: &Arena<B>,
    games: u64,
    warn: &dyn Fn(&str),
) -> Result<Strength, RunError> {
    let layout = arena.encoder.layout();
    let mut nets = vec![(Net::untrained(layout, arena.seed), Experience::default())];
    for number in spread(run.nets().numbers()?) {
        match run.load_net(number, layout) {
            Err(error @ RunError::Damaged { .. }) => {
                warn(&format!("{error}; the plot of strength goes without it"))
            }
            net => nets.push(net?),
        }
    }
    let simulations = usual_simulations(arena.encoder.rules(), SIMULATIONS);
    let options = SearchOptions::for_play(Effort::Simulations(simulations));
    let searchers = nets.iter().map(|(net, _)| Style::Search(net, options));
    let players: Vec<Style> = [Style::Random].into_iter().chain(searchers).collect();
    let neighbours =
        |first: usize| (first.saturating_sub(2)..first).map(move |second| (first, second));
    let pairs = (1..players.len()).flat_map(neighbours);
    let mut pairings: Vec<Pairing> =
        pairs.map(|(first, second)| Pairing { first, second, games: 0.0, points: 0.0 }).collect();

    // Each pairing in turn plays two games, one with each colour.
    let count = pairings.len();
    let turn = |number: u64| (number / 2) as usize % count;
    let results = arena.play_all(
        0..games,
        |number| {
            let Pairing { first, second, .. } = pairings[turn(number)];
            Fixture::alternating(
                players[first],
                players[second],
                Game::new(arena.encoder.rules()),
                number,
            )
        },
        |played| {
            let side = first_players_side(played.number);
            (turn(played.number), played.outcome.payoff(side), (side, played.fingerprint()))
        },
    );
    let mut distinct = vec![HashSet::new(); count];
    for &(pairing, payoff, game) in &results {
        pairings[pairing].games += 1.0;
        pairings[pairing].points += f64::from(payoff.value() + 1.0) / 2.0;
        distinct[pairing].insert(game);
    }
    // A game that was played twice is evidence only once.
    for (pairing, distinct) in pairings.iter_mut().zip(distinct) {
        pairing.points *= distinct.len() as f64 / pairing.games.max(1.0);
        pairing.games = distinct.len() as f64;
    }
    let ratings = elo::fit(players.len(), &pairings);
    let rungs = nets.iter().zip(&ratings[1..]).map(|((_, experience), &elo)| Rung {
        training_games: experience.games,
        core_seconds: experience.core_seconds,
        elo,
    });
    // A pairing with no games would pass for an even one.
    let is_complete = pairings.iter().all(|pairing| pairing.games >= 2.0);
    let nets = rungs.filter(|_| is_complete).collect();
    Ok(Strength { simulations, games: results.len() as u64, nets })
}

/// The newest net, and earlier ones at about equal ratios of training games.
fn spread(mut numbers: Vec<u64>) -> Vec<u64> {
    numbers.retain(|&games| games > 0);
    while numbers.len() > MAX_NETS {
        let gap_without = |n: usize| numbers[n + 1] as f64 / numbers[n - 1] as f64;
        let least_missed =
            (1..numbers.len() - 1).min_by(|&a, &b| gap_without(a).total_cmp(&gap_without(b)));
        numbers.remove(least_missed.unwrap_or(0));
    }
    numbers
}
