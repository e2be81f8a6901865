//! Tunes alpha-beta's parameters by games.
//!
//! `scripts/cargo bench --bench tuning -- PAIRS NODES RUN... [PARAMETER=VALUE...]`. The runs take turns.
//! With no values it moves every parameter by SPSA (Spall 1992). With some, it says what each is worth.

use std::collections::BTreeMap;
use std::path::Path;

use agoge_arena::openings::Openings;
use agoge_engine::random::seeded;
use agoge_engine::{Bitboard, Color, Game, Rules, with_rules};
use agoge_net::{Net, NetEvaluator};
use agoge_search::{Algorithm, AlphaBetaParams, Effort, OpenSearch, SearchOptions};
use agoge_store::Run;
use anyhow::{Context, Result, ensure};
use rand::RngExt;

/// A perturbation, as a share of each parameter's first value.
const PERTURBATION: f32 = 0.4;
/// The share of a perturbation by which one more win moves the parameters at first. It falls to a third.
const STEP: f32 = 0.03;
/// A game is adjudicated once two searches in a row agree on a value beyond this.
const DECISIVE: f32 = 0.65;
const MAX_PLIES: usize = 110;
/// Near an even score, the Elo for each unit of a pair's lead.
const ELO_PER_LEAD: f32 = 400.0 / std::f32::consts::LN_10;

type Params = BTreeMap<String, f32>;
/// Plays a numbered pair of games, and gives the first player's lead, from -2 to 2.
type PairPlayer = Box<dyn Fn([Params; 2], u64) -> Result<f32>>;

/// The result for White. An adjudicated game gets the value that a search with the `referee`'s options
/// gives its last position, which is quicker than playing on and has less luck in it.
fn play<B: Bitboard>(
    net: &Net<B>,
    mut game: Game<B>,
    options: [SearchOptions; 2],
    referee: &SearchOptions,
) -> f32 {
    let mut searches = [(); 2].map(|()| OpenSearch::new(game.rules()));
    let (mut evaluator, mut last) = (NetEvaluator::new(net).for_searches_of(4000), 0.0f32);
    loop {
        if let Some(outcome) = game.outcome() {
            return outcome.payoff(Color::White).value();
        }
        let side = game.position().side_to_move();
        let (search, options) = (&mut searches[side.index()], &options[side.index()]);
        let result = search.search_with_net(&mut evaluator, &game, options, None);
        let value = side.pick(1.0, -1.0) * result.evaluation.value;
        let is_decided = value.min(last) > DECISIVE || value.max(last) < -DECISIVE;
        if is_decided || game.moves().len() >= MAX_PLIES {
            search.forget();
            let result = search.search_with_net(&mut evaluator, &game, referee, None);
            return side.pick(1.0, -1.0) * result.evaluation.value;
        }
        last = value;
        game.play(result.best);
    }
}

fn pair_player<B: Bitboard>(
    run: &Run,
    rules: &'static Rules<B>,
    usual: SearchOptions,
) -> Result<PairPlayer> {
    let net = run.load_net(run.newest_net_number()?, rules, None)?.0;
    Ok(Box::new(move |[first, second], number| {
        let options = |params| {
            let alpha_beta = serde_json::from_value(serde_json::json!(params))?;
            anyhow::Ok(SearchOptions { alpha_beta, ..usual })
        };
        let (first, second) = (options(first)?, options(second)?);
        let opening = Openings::Random(rules, 4).for_pair(number, 1);
        let as_white = play(&net, opening.clone(), [first, second], &usual);
        Ok(as_white - play(&net, opening, [second, first], &usual))
    }))
}

/// Each pair is between two opposite perturbations of all the parameters, which then move towards the winner.
fn spsa(players: &[PairPlayer], pairs: u64, first: &Params) -> Result<()> {
    let (mut params, mut rng) = (first.clone(), seeded(1, 0));
    for (number, play_pair) in (0..pairs).zip(players.iter().cycle()) {
        let perturb = |value: &f32| value * PERTURBATION * if rng.random() { 1.0 } else { -1.0 };
        let shifts: Vec<f32> = first.values().map(perturb).collect();
        let shifted = |by: f32| -> Params {
            let shift = |((name, value), shift): ((&String, &f32), &f32)| {
                (name.clone(), (value + by * shift).max(0.0))
            };
            params.iter().zip(&shifts).map(shift).collect()
        };
        let lead = play_pair([1.0, -1.0].map(shifted), number)?;
        params = shifted(lead * STEP / (1.0 + 2.0 * number as f32 / pairs as f32));
        if (number + 1).is_multiple_of(100) || number + 1 == pairs {
            println!("{}: {params:.3?}", number + 1);
        }
    }
    Ok(())
}

/// In each pair every change goes to one of the two players at random, so every pair tells of them all.
fn screen(players: &[PairPlayer], pairs: u64, first: &Params, changes: &Params) -> Result<()> {
    let (mut gains, mut squares, mut rng) = (vec![0.0; changes.len()], 0.0, seeded(1, 0));
    for (number, play_pair) in (0..pairs).zip(players.iter().cycle()) {
        let takers: Vec<usize> = changes.iter().map(|_| rng.random_range(0..2)).collect();
        let mut params = [first.clone(), first.clone()];
        for ((name, &value), &taker) in changes.iter().zip(&takers) {
            params[taker].insert(name.clone(), value);
        }
        let lead = play_pair(params, number)?;
        gains.iter_mut().zip(takers).for_each(|(gain, taker)| *gain += [lead, -lead][taker]);
        squares += lead * lead;
    }
    let elo = |sum: f32| ELO_PER_LEAD * sum / pairs as f32;
    for ((name, value), gain) in changes.iter().zip(gains) {
        println!("{name}={value}: {:+.0} Elo (+-{:.0})", elo(gain), elo(1.96 * squares.sqrt()));
    }
    Ok(())
}

fn main() -> Result<()> {
    let words = std::env::args().filter(|word| !word.starts_with('-'));
    let (values, arguments): (Vec<_>, Vec<_>) = words.partition(|word| word.contains('='));
    let [_, pairs, nodes, _, ..] = &arguments[..] else {
        println!(
            "Usage: scripts/cargo bench --bench tuning -- PAIRS NODES RUN... [PARAMETER=VALUE...]"
        );
        return Ok(());
    };
    let pairs: u64 = pairs.parse().context("PAIRS")?;
    let usual = SearchOptions {
        algorithm: Some(Algorithm::AlphaBeta),
        ..SearchOptions::for_play(Effort::Simulations(nodes.parse().context("NODES")?))
    };
    let first: Params = serde_json::from_value(serde_json::json!(AlphaBetaParams::TUNED))?;
    let mut changes = Params::new();
    for (name, value) in values.iter().filter_map(|word| word.split_once('=')) {
        ensure!(first.contains_key(name), "`{name}` is not one of {:?}", first.keys());
        let earlier = changes.insert(name.to_owned(), value.parse().context(name.to_owned())?);
        ensure!(earlier.is_none(), "`{name}` is given twice");
    }
    let mut players = Vec::new();
    for path in &arguments[3..] {
        let run: &Run = Box::leak(Box::new(Run::open(Path::new(path))?));
        players.push(with_rules!(run.variant(), |rules| pair_player(run, rules, usual))?);
    }
    if changes.is_empty() {
        spsa(&players, pairs, &first)
    } else {
        screen(&players, pairs, &first, &changes)
    }
}
