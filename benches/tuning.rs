//! Tunes alpha-beta's parameters by games, with SPSA (Spall 1992).
//!
//! `scripts/cargo bench --bench tuning -- PAIRS NODES RUN...`. Each pair of games is played between two
//! opposite perturbations of all the parameters, which then move towards the winner. The runs take turns.

use std::collections::BTreeMap;
use std::path::Path;

use agoge_arena::openings::Openings;
use agoge_engine::random::seeded;
use agoge_engine::{Bitboard, Color, Game, Rules, with_rules};
use agoge_net::{Net, NetEvaluator};
use agoge_search::{Algorithm, AlphaBetaParams, Effort, OpenSearch, SearchOptions};
use agoge_store::Run;
use anyhow::{Context, Result};
use rand::RngExt;

/// A perturbation, as a share of each parameter's first value.
const PERTURBATION: f32 = 0.4;
/// The share of a perturbation by which one more win moves the parameters at first. It falls to a third.
const STEP: f32 = 0.03;
/// A game is adjudicated once two searches in a row agree on a value beyond this.
const DECISIVE: f32 = 0.9;
const MAX_PLIES: usize = 200;

type Params = BTreeMap<String, f32>;
/// Plays a numbered pair of games, and gives the first player's wins less its losses.
type PairPlayer = Box<dyn Fn([SearchOptions; 2], u64) -> f32>;

/// The result for White.
fn play<B: Bitboard>(net: &Net<B>, mut game: Game<B>, options: [SearchOptions; 2]) -> f32 {
    let mut searches = [(); 2].map(|()| OpenSearch::new(game.rules()));
    let (mut evaluator, mut last) = (NetEvaluator::new(net).for_searches_of(2000), 0.0f32);
    while game.outcome().is_none() && game.moves().len() < MAX_PLIES {
        let side = game.position().side_to_move();
        let (search, options) = (&mut searches[side.index()], &options[side.index()]);
        let result = search.search(&mut evaluator, &game, options, None);
        let value = side.pick(1.0, -1.0) * result.evaluation.value;
        if value.min(last) > DECISIVE || value.max(last) < -DECISIVE {
            return value.signum();
        }
        last = value;
        game.play(result.best);
    }
    game.outcome().map_or(0.0, |outcome| outcome.payoff(Color::White).value())
}

fn pair_player<B: Bitboard>(run: &Run, rules: &'static Rules<B>) -> Result<PairPlayer> {
    let net = run.load_net(run.newest_net_number()?, rules, None)?.0;
    Ok(Box::new(move |[first, second], number| {
        let opening = Openings::Random(rules, 4).for_pair(number, 1);
        play(&net, opening.clone(), [first, second]) - play(&net, opening, [second, first])
    }))
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().filter(|word| !word.starts_with('-')).collect();
    let [_, pairs, nodes, _, ..] = &arguments[..] else {
        println!("Usage: scripts/cargo bench --bench tuning -- PAIRS NODES RUN...");
        return Ok(());
    };
    let pairs: u64 = pairs.parse().context("PAIRS")?;
    let usual = SearchOptions::for_play(Effort::Simulations(nodes.parse().context("NODES")?));
    let mut players = Vec::new();
    for path in &arguments[3..] {
        let run: &Run = Box::leak(Box::new(Run::open(Path::new(path))?));
        players.push(with_rules!(run.variant(), |rules| pair_player(run, rules))?);
    }
    let first: Params = serde_json::from_value(serde_json::json!(AlphaBetaParams::TUNED))?;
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
        let options = |by| {
            let alpha_beta = serde_json::from_value(serde_json::json!(shifted(by)))?;
            anyhow::Ok(SearchOptions { algorithm: Some(Algorithm::AlphaBeta), alpha_beta, ..usual })
        };
        let lead = play_pair([options(1.0)?, options(-1.0)?], number);
        params = shifted(lead * STEP / (1.0 + 2.0 * number as f32 / pairs as f32));
        if (number + 1).is_multiple_of(100) || number + 1 == pairs {
            println!("{}: {params:.2?}", number + 1);
        }
    }
    Ok(())
}
