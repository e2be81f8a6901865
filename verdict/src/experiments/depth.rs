//! Depth: one Elo scale from random play, through the run's nets, to its newest net searching hardest.

use agoge_engine::{Bitboard, Game};
use agoge_selfplay::arena::{Fixture, first_players_side};
use agoge_selfplay::net::Net;
use agoge_selfplay::player::Style;
use agoge_selfplay::run::{Experience, RunError};
use serde::{Deserialize, Serialize};

use super::court::{Court, searching, spread};
use super::series::{Count, Trial};
use crate::statistics::Estimate;
use crate::statistics::elo::{ELO_PER_LOGIT, Pairing, Ratings};

const MAX_NETS: usize = 8;
const MAX_GAMES: u64 = 20_000;
/// With fewer in some pairing, the scale has a gap that only guesswork fills.
const FEWEST_GAMES: u64 = 4;
/// Other games' depths, each from `rate` at some budget. `docs/measurements.md` has the commands.
const YARDSTICKS: &str = include_str!("../../yardsticks.json");

#[derive(Debug, Serialize)]
pub struct Depth {
    pub elo_range: Estimate,
    /// Steps at which the better player scores 3 to 1.
    pub classes: Estimate,
    pub elo_per_doubling_of_search: Option<Estimate>,
    /// Over the last part of the run.
    pub elo_per_doubling_of_training: Option<Estimate>,
    pub still_rising: bool,
    pub games: u64,
    /// Whether every pairing got enough games.
    pub complete: bool,
    /// At the least search. The first is untrained.
    pub training: Vec<Rung>,
    /// The newest net, from the least search up.
    pub search: Vec<Rung>,
    pub for_scale: Vec<Yardstick>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Rung {
    pub training_games: u64,
    pub core_seconds: f64,
    pub simulations: u32,
    /// Above random play.
    pub elo: Estimate,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Yardstick {
    pub variant: String,
    pub core_seconds: f64,
    pub simulations: u32,
    pub elo_range: Estimate,
}

/// For each game that has been measured, the budget nearest to this one.
fn yardsticks(core_seconds: f64) -> Vec<Yardstick> {
    let mut all: Vec<Yardstick> = serde_json::from_str(YARDSTICKS).expect("a test reads them");
    let distance =
        |yardstick: &Yardstick| (yardstick.core_seconds / core_seconds.max(1.0)).ln().abs();
    all.sort_by(|a, b| a.variant.cmp(&b.variant).then(distance(a).total_cmp(&distance(b))));
    all.dedup_by(|later, first| later.variant == first.variant);
    all
}

pub fn climb<B: Bitboard>(court: &Court<B>, level: u32, share: f64) -> Result<Depth, RunError> {
    let (least, newest) = (court.least_level().min(level), court.newest());
    let mut numbers = court.run.nets().numbers()?;
    numbers.retain(|&games| games > 0 && games <= newest.1.games);
    let older = court
        .load(spread(numbers, MAX_NETS).into_iter().filter(|&games| games < newest.1.games))?;
    let untrained =
        (Net::untrained(court.encoder.layout(), court.seed("untrained")), Experience::default());
    let mut levels: Vec<u32> = (0..u32::BITS)
        .map(|n| level >> n)
        .take_while(|&level| level >= least * 3 / 2 && level > least)
        .collect();
    levels.push(least);
    let young = [&untrained].into_iter().chain(&older).map(|net| (net, least));
    let searchers: Vec<_> =
        young.chain(levels.iter().rev().map(|&level| (newest, level))).collect();
    let players: Vec<Style> = [Style::Random]
        .into_iter()
        .chain(searchers.iter().map(|&(net, level)| searching(&net.0, level)))
        .collect();

    // Each meets the two below it. Costly pairings get fewer turns, by the root of their cost.
    let pairs: Vec<(usize, usize)> = (1..players.len())
        .flat_map(|first| (first.saturating_sub(2)..first).map(move |second| (first, second)))
        .collect();
    let turns = |pair: usize| {
        (f64::from(level) / f64::from(searchers[pairs[pair].0 - 1].1)).sqrt().min(6.0).round()
            as usize
    };
    let rota: Vec<usize> = (0..turns(0))
        .flat_map(|round| (0..pairs.len()).filter(move |&pair| round < turns(pair)))
        .collect();
    let pair_of = |number: u64| rota[number as usize / 2 % rota.len()];
    let session = court.session("depth", share, MAX_GAMES, |games| {
        (4 * games).clamp(FEWEST_GAMES * rota.len() as u64, MAX_GAMES)
    });
    let fixture = |number| {
        let (first, second) = pairs[pair_of(number)];
        Fixture::alternating(players[first], players[second], Game::new(court.rules), number)
    };
    let trials = court.play(session, fixture, |played| {
        (first_players_side(played.number), Trial::new(pair_of(played.number), &played))
    });

    let pairing = |(pair, &(first, second)): (usize, &(usize, usize))| {
        let counts = agoge_engine::Color::BOTH.into_iter().filter_map(|side| {
            let games =
                trials.iter().filter(move |(seat, trial)| *seat == side && trial.group == pair);
            Count::of(games.map(|(_, trial)| trial), side)
        });
        let (scores, distinct): (Vec<f64>, Vec<u64>) =
            counts.map(|count| (count.score().value, count.distinct)).unzip();
        let games = distinct.iter().sum::<u64>() as f64;
        Pairing {
            first,
            second,
            games,
            points: games * scores.iter().sum::<f64>() / scores.len().max(1) as f64,
        }
    };
    let ratings =
        Ratings::fit(players.len(), &pairs.iter().enumerate().map(pairing).collect::<Vec<_>>());
    let rung =
        |(player, &((_, experience), simulations)): (usize, &(&(Net, Experience), u32))| Rung {
            training_games: experience.games,
            core_seconds: experience.core_seconds,
            simulations,
            elo: ratings.lead(player, 0),
        };
    let rungs: Vec<Rung> = (1..).zip(&searchers).map(rung).collect();
    let (top, trained) = (players.len() - 1, older.len() + 2);
    let per_doubling = |player: usize, over: usize, ratio: f64| {
        (ratio > 1.2).then(|| ratings.lead(player, over).scaled(1.0 / ratio.log2(), 0.0))
    };
    let elo_per_doubling_of_training =
        older.iter().rposition(|net| 2 * net.1.games <= newest.1.games).and_then(|half| {
            per_doubling(
                trained,
                half + 2,
                newest.1.core_seconds / older[half].1.core_seconds.max(1e-3),
            )
        });
    let games_of = |pair| trials.iter().filter(|(_, trial)| trial.group == pair).count() as u64;
    Ok(Depth {
        elo_range: ratings.lead(top, 0),
        classes: ratings.lead(top, 0).scaled(1.0 / (ELO_PER_LOGIT * 3f64.ln()), 0.0),
        elo_per_doubling_of_search: per_doubling(top, trained, f64::from(level) / f64::from(least)),
        elo_per_doubling_of_training,
        still_rising: elo_per_doubling_of_training.is_some_and(|gain| gain.low > 0.0),
        games: trials.len() as u64,
        complete: (0..pairs.len()).all(|pair| games_of(pair) >= FEWEST_GAMES),
        training: rungs[..trained].to_vec(),
        search: rungs[trained - 1..].to_vec(),
        for_scale: yardsticks(newest.1.core_seconds),
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_yardstick_is_the_one_of_the_nearest_budget() {
        let [short, long] = [1.0, 1e9].map(super::yardsticks);
        assert_eq!(
            short.iter().map(|yardstick| &yardstick.variant).collect::<Vec<_>>(),
            ["chess", "hexapawn"]
        );
        assert!(
            short[0].core_seconds < long[0].core_seconds
                && short[0].elo_range.low > long[1].elo_range.high
        );
    }
}
