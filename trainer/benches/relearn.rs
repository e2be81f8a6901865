//! What a setting is worth, from a run's stored games.
//!
//! `scripts/cargo bench -p agoge-trainer --bench relearn -- RUN CONFIG OUT [SEED]` trains a fresh net on all
//! but the last of the run's games, and says how well it predicts those. `OUT` becomes a run that `match` can play.

use std::time::Instant;

use agoge_engine::session::Action;
use agoge_engine::{Bitboard, Rules, with_rules};
use agoge_net::{Evaluator, Net, NetEvaluator, softmax};
use agoge_store::Run;
use agoge_store::record::GameRecord;
use agoge_trainer::relearn;
use anyhow::{Context, Result, anyhow, ensure};

/// One shard in this many is held out.
const HELD_OUT: usize = 25;

/// The mean squared error of the value against the result and against the search, and the policy's cross-entropy.
fn losses<B: Bitboard>(net: &Net<B>, rules: &Rules<B>, games: &[GameRecord]) -> Result<[f64; 3]> {
    let (mut evaluator, mut shares) = (NetEvaluator::new(net), Vec::new());
    let (mut sums, mut count) = ([0.0; 3], 0.0);
    for record in games {
        let game = record.replay(rules).map_err(|cause| anyhow!(cause))?;
        for ((position, _), (turn, _)) in game.replay().zip(record.plies()) {
            let Some(target) = &turn.target else { continue };
            let (value, moves) = (evaluator.evaluate(&position).value, position.decisions(rules));
            evaluator.logits(&position, &moves, &mut shares);
            softmax(&mut shares);
            let surprise = |&(action, weight): &(_, u8)| {
                let nth = moves.iter().position(|&mv| action == Action::Move(mv))?;
                Some(-f32::from(weight) / 255.0 * shares[nth].ln())
            };
            let losses = [
                (value - record.outcome().payoff(turn.side()).value()).powi(2),
                (value - target.evaluation().value).powi(2),
                target.policy.iter().filter_map(surprise).sum(),
            ];
            sums.iter_mut().zip(losses).for_each(|(sum, loss)| *sum += f64::from(loss));
            count += 1.0;
        }
    }
    Ok(sums.map(|sum| sum / count))
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().filter(|word| word != "--bench").collect();
    let [_, run, config, out, seed @ ..] = &arguments[..] else {
        println!(
            "Give full paths: scripts/cargo bench -p agoge-trainer --bench relearn -- RUN CONFIG OUT [SEED]"
        );
        return Ok(());
    };
    let seed = seed.first().map_or(Ok(1), |seed| seed.parse()).context("SEED")?;
    let (copy, run) = (Run::open(run.as_ref())?, Run::open(run.as_ref())?);
    let changes = std::fs::read_to_string(config).with_context(|| config.clone())?;
    let settings = run.settings()?.with_toml(config, &changes)?;
    let shards = run.shards().numbers()?;
    ensure!(shards.len() > 1, "the run has too few games");
    ensure!(run.variant().definition().game_type().perfect_information, "it is not an open game");
    let (learned, held_out) = shards.split_at(shards.len() - shards.len().div_ceil(HELD_OUT));

    let began = Instant::now();
    let file = relearn(&run, learned, &settings, seed)?;
    let seconds = began.elapsed().as_secs_f64();
    let (out, _lock) = Run::open_or_create(out.as_ref(), copy.into_variant())?;
    out.write_settings(&settings)?;
    out.nets().write(file.experience.games, &file)?;

    let mut games = Vec::new();
    for &shard in held_out {
        games.extend(run.shards().read(shard)?);
    }
    let [result, search, policy] = with_rules!(out.variant(), |rules| {
        losses(&out.load_net(file.experience.games, rules, None)?.0, rules, &games)
    })?;
    println!(
        "{} positions in {seconds:.0} s. Over {} later games: result {result:.5}, search {search:.5}, policy {policy:.4}",
        file.experience.positions,
        games.len()
    );
    Ok(())
}
