//! Depth: the matches of one ladder from random play to the newest nets searching hardest.
//!
//! The rungs stand at the same amounts of training in every run, so a longer run's ladder is a
//! shorter one's with more on top. No rung is so far above the last that their games say nothing.

use agoge_arena::statistics::Tally;
use agoge_arena::{Baseline, Fixture, NetId, NetPlay, PlayerSpec, first_players_side};
use agoge_engine::{Bitboard, Game};
use agoge_search::{Effort, SearchOptions};
use agoge_store::{Experience, RunError};

use super::context::{Context, TrainedNet, strength};
use crate::measurements::{LadderCounts, PairingCount, Player};

/// The training of the youngest nets on the ladder, in games.
const FIRST_AGE: u64 = 1000;
/// Each rung of nets has this many times the training of the one below.
const AGE_FACTOR: u64 = 3;
/// The youngest nets with these shares of random moves bridge the gap down to random play.
const DILUTIONS: [f32; 5] = [0.8, 0.6, 0.4, 0.25, 0.1];
/// The most nets on a rung below the newest. Such a rung only links its neighbours, and each net takes memory.
const MOST_YOUNGER_NETS: usize = 16;
const MAX_GAMES: u64 = 20_000;

/// Players from different replicates, all of about one strength.
struct Rung {
    strength: Player,
    players: Vec<PlayerSpec>,
}

impl Rung {
    fn new(nets: &[TrainedNet], simulations: u32, random_share: f32) -> Self {
        let play = NetPlay {
            random_share,
            ..NetPlay::new(SearchOptions::for_play(Effort::Simulations(simulations)))
        };
        Self {
            strength: Player { is_diluted: random_share > 0.0, ..strength(nets, simulations) },
            players: nets.iter().map(|net| PlayerSpec::Net(net.id.clone(), play)).collect(),
        }
    }
}

/// The rungs from the weakest up, and the index of the newest nets with the least search.
fn rungs<B: Bitboard>(
    context: &Context<B>,
    simulations: u32,
) -> Result<(Vec<Rung>, usize), RunError> {
    let (least, newest) = (context.least_simulations().min(simulations), context.newest());
    let (games, trained) =
        (|nets: &[TrainedNet]| strength(nets, least).games, strength(newest, least).games);
    let mut ages: Vec<Vec<TrainedNet>> = Vec::new();
    for age in std::iter::successors(Some(FIRST_AGE), |age| Some(age * AGE_FACTOR))
        .take_while(|&age| age < trained)
    {
        let nets = context.nets_at(age, MOST_YOUNGER_NETS)?;
        // A run may have kept no net near this age.
        if 3 * games(&nets) <= 2 * trained
            && ages.last().is_none_or(|last| 3 * games(last) <= 2 * games(&nets))
        {
            ages.push(nets);
        }
    }
    ages.push(newest.to_vec());

    let untrained = TrainedNet {
        id: NetId::Untrained { seed: context.seed("untrained") },
        training: Experience::default(),
    };
    let mut rungs = vec![
        Rung { strength: Player::default(), players: vec![PlayerSpec::Baseline(Baseline::Random)] },
        Rung::new(&[untrained], least, 0.0),
    ];
    rungs.extend(DILUTIONS.map(|share| Rung::new(&ages[0], least, share)));
    rungs.extend(ages.iter().map(|nets| Rung::new(nets, least, 0.0)));
    let newest_rung = rungs.len() - 1;
    let doublings = (0..u32::BITS).rev().map(|halvings| simulations >> halvings);
    rungs.extend(
        doublings
            .filter(|&more| more > least && more >= least * 3 / 2)
            .map(|more| Rung::new(newest, more, 0.0)),
    );
    Ok((rungs, newest_rung))
}

/// Plays the ladder's matches in a `share` of the time left. The top rung has `simulations` a move.
pub fn climb<B: Bitboard>(
    context: &Context<B>,
    simulations: u32,
    share: f64,
) -> Result<LadderCounts, RunError> {
    let ((rungs, newest), replicates) = (rungs(context, simulations)?, context.runs.len());
    let players = rungs
        .iter()
        .map(|rung| context.entrants(rung.players.clone()))
        .collect::<Result<Vec<_>, _>>()?;

    // Each rung meets the two below it. A pairing's turns in the rota fall with the square root of its cost.
    let pairs: Vec<(usize, usize)> = (1..rungs.len())
        .flat_map(|first| (first.saturating_sub(2)..first).map(move |second| (first, second)))
        .collect();
    let turns = |pair: usize| {
        let cheapness =
            f64::from(simulations) / f64::from(rungs[pairs[pair].0].strength.simulations);
        cheapness.sqrt().min(6.0).round() as usize
    };
    let rota: Vec<usize> = (0..turns(0))
        .flat_map(|round| (0..pairs.len()).filter(move |&pair| round < turns(pair)))
        .collect();
    let place = |number: u64| {
        let (round, turn) = (number as usize / 2 / rota.len(), number as usize / 2 % rota.len());
        (rota[turn], (round + turn) % replicates)
    };

    let quota = context.quota("depth", share, MAX_GAMES, |games| {
        (4 * games).clamp(LadderCounts::FEWEST_GAMES * rota.len() as u64, MAX_GAMES)
    });
    let fixture = |number| {
        let (pair, replicate) = place(number);
        let of = |rung: usize, replicate: usize| &players[rung][replicate % players[rung].len()];
        // A net beats its own past by more than it does a stranger of that strength.
        let (first, second) = (of(pairs[pair].0, replicate), of(pairs[pair].1, replicate + 1));
        Fixture::alternating(first, second, Game::from_seed(context.rules, number / 2), number)
    };
    let unplayed = |&(first, second): &(usize, usize)| PairingCount {
        first,
        second,
        by_replicate: vec![Tally::default(); replicates],
    };
    let mut pairings: Vec<PairingCount> = pairs.iter().map(unplayed).collect();
    for (number, outcome) in context.play(quota, fixture, |played| (played.number, played.outcome))
    {
        let (pair, replicate) = place(number);
        pairings[pair].by_replicate[replicate].add(outcome, first_players_side(number));
    }
    Ok(LadderCounts { players: rungs.iter().map(|rung| rung.strength).collect(), newest, pairings })
}
