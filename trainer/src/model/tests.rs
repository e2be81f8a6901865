//! The fast paths against LibTorch's plain ones.

use std::sync::Arc;

use agoge_engine::random::seeded;
use agoge_engine::{Bitboard, Position, Rules, language::built_in, with_rules};
use agoge_net::features::Encoder;
use agoge_net::sparse::{SparseEvaluator, SparseNet};
use agoge_net::{Evaluator, Net, Simd};
use agoge_search::Stop;
use agoge_selfplay::Worker;
use agoge_store::settings::{Settings, Stage};

use super::*;
use crate::replay::{Window, buffer_for};

/// Positions from real games, and a model with every weight well away from zero.
fn specimen<B: Bitboard>(encoder: &Encoder<B>, width: usize) -> (Model, Batch, Vec<Position<B>>) {
    let (rules, layout, mut rng) = (encoder.rules(), encoder.layout(), seeded(5, 0));
    let settings = Settings::default();
    let stage = Stage { lambda: 0.9, window: u64::MAX, ..settings.stage(0) };
    let (net, mut buffer, mut window) =
        (Net::untrained(rules, 5), buffer_for(rules), Window::new(rules));
    for _ in 0..4 {
        let record =
            Worker::new(rules, &settings).play(&net, 8, &mut rng, &Stop::default()).unwrap();
        let game = record.replay(rules).unwrap();
        buffer.add(encoder, &record, &game, &stage).unwrap();
        window.add(&record, &game, &stage, |_, _| {});
    }
    // The same draws from a window of the same games give the batch's positions.
    let mut batch = buffer.new_batch();
    buffer.fill(encoder, &mut batch, 200, &mut rng.clone());
    let positions = (0..200).map(|_| window.sample(&mut rng).position).collect();
    let model = Model::new(layout, &Weights::random(layout, width, &mut rng));
    let disturbed = model.0.map(|tensor| {
        let noise: Vec<f32> =
            (0..tensor.numel()).map(|_| rand::RngExt::random_range(&mut rng, -0.1..0.1)).collect();
        Tensor::from_slice(&noise).view_as(&tensor) + tensor
    });
    let mut model = Model(disturbed);
    model.0[4] *= 3.0;
    (model, batch, positions)
}

/// The outcome logits and each position's move logits, by the most ordinary operations.
fn plain_forward(model: &Model, folds: &Folds, batch: &Batch) -> (Tensor, Vec<Tensor>) {
    let sums = |table: &Tensor, bags: &Bags| {
        let (rows, offsets) = (Tensor::from_slice(&bags.rows), Tensor::from_slice(&bags.offsets));
        Tensor::embedding_bag(table, &rows, &offsets, false, 0, false, None::<Tensor>, true).0
    };
    let table = |n: usize| sums(&model.0[n], &folds.0[n].parts);
    let units = (sums(&table(0), &batch.body) + f64::from(RESTING)).clamp(0.0, f64::from(CEILING));
    let halves = units.split(BLOCK as i64 / 2, 1);
    let products: Vec<_> = halves.chunks(2).map(|pair| &pair[0] * &pair[1]).collect();
    let (outcome_logits, queries) = model.heads(batch, &Tensor::cat(&products, 1));
    let vectors = sums(&table(1), &batch.moves);
    let logits = (0..).zip(batch.targets.offsets.windows(2)).map(|(position, ends)| {
        vectors.slice(0, i64::from(ends[0]), i64::from(ends[1]), 1).mv(&queries.get(position))
    });
    let logits = logits.collect();
    (outcome_logits, logits)
}

fn assert_inference_agrees<B: Bitboard>(rules: &Rules<B>, width: usize) {
    let encoder = Encoder::new(rules);
    let (model, batch, positions) = specimen(&encoder, width);
    let folds = Folds::new(encoder.layout());
    let (outcome_logits, move_logits) = plain_forward(&model, &folds, &batch);
    let outcomes = floats(&outcome_logits.softmax(1, Kind::Float));
    assert!(outcomes.iter().any(|&share| share > 0.6), "the specimen must have opinions");
    let net = SparseNet::new(Arc::new(encoder), &model.weights(&folds));
    let evaluator = |simd| SparseEvaluator::new(&net).with_simd(simd);
    let (mut best, mut errors) = (SparseEvaluator::new(&net), Vec::new());
    for ((position, outcome), expected) in positions.iter().zip(outcomes.chunks(3)).zip(move_logits)
    {
        let evaluation = best.evaluate(position);
        assert!(
            (evaluation.value - (outcome[0] - outcome[2])).abs() < 0.01,
            "{evaluation:?} {outcome:?}"
        );
        assert!((evaluation.draw - outcome[1]).abs() < 0.01, "{evaluation:?} {outcome:?}");

        let (moves, mut logits, mut other_logits) = (position.legal_moves(rules), vec![], vec![]);
        best.logits(position, &moves, &mut logits);
        for mut other in Simd::available().map(evaluator) {
            other.logits(position, &moves, &mut other_logits);
            assert_eq!((evaluation, &logits), (other.evaluate(position), &other_logits));
        }
        errors.extend(logits.iter().zip(floats(&expected)).map(|(a, b)| (a - b).abs()));
    }
    // A logit sums 128 weights that are each rounded to a 256th.
    let (worst, all) = (errors.iter().fold(0.0, |a, &b| b.max(a)), errors.iter().sum::<f32>());
    assert!(worst < 0.1 && all < 0.02 * errors.len() as f32, "{worst} at worst, {all} in all");
}

#[test]
fn simd_inference_agrees_with_libtorch() {
    for (name, width) in [("spartan", 128), ("capahouse", 128), ("3check", 256)] {
        with_rules!(built_in(name).unwrap(), |rules| assert_inference_agrees(rules, width));
    }
}

#[test]
fn gradients_agree_with_autograd() {
    with_rules!(built_in("spartan").unwrap(), |rules| {
        let encoder = Encoder::new(rules);
        let ((model, batch, _), folds) = (specimen(&encoder, 256), Folds::new(encoder.layout()));
        let (gradients, losses) = model.gradients(&folds, &batch, 4.0);

        let tracked = Model(model.0.map(|tensor| tensor.set_requires_grad(true)));
        let (outcome_logits, move_logits) = plain_forward(&tracked, &folds, &batch);
        let log_shares: Vec<_> =
            move_logits.iter().map(|row| row.log_softmax(0, Kind::Float)).collect();
        let policy =
            -Tensor::cat(&log_shares, 0).dot(&Tensor::from_slice(&batch.targets.wanted)) / 200.0;
        assert!((policy.double_value(&[]) as f32 - losses.policy).abs() < 1e-4);
        (value_loss(&batch.outcomes, &outcome_logits) * 4.0 + policy).backward();
        for (found, tensor) in gradients.iter().zip(&tracked.0) {
            assert!(tensor.grad().abs().max().double_value(&[]) > 1e-3);
            assert!(found.allclose(&tensor.grad(), 1e-3, 1e-5, false));
        }
    });
}

#[test]
fn a_widened_model_gives_the_same_answers_and_its_new_units_learn() {
    with_rules!(built_in("chess").unwrap(), |rules| {
        let encoder = Encoder::new(rules);
        let ((mut model, batch, _), folds) =
            (specimen(&encoder, 128), Folds::new(encoder.layout()));
        let before = plain_forward(&model, &folds, &batch);
        model.widen(&model.0[0].flip(1));
        let after = plain_forward(&model, &folds, &batch);
        assert_eq!(model.weights(&folds).width, 256);
        assert!(
            after.0.allclose(&before.0, 1e-4, 1e-5, false)
                && after.1[0].allclose(&before.1[0], 1e-4, 1e-5, false)
        );
        let new_weights = model.gradients(&folds, &batch, 1.0).0[TABLES].narrow(0, 64, 64);
        assert!(new_weights.abs().max().double_value(&[]) > 1e-3);
    });
}
