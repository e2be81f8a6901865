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
use crate::bags::Bags;
use crate::replay::{Window, buffer_for};

/// Positions from real games, and parameters with every weight well away from zero.
struct Specimen<B: Bitboard> {
    parameters: Parameters,
    batch: Batch,
    /// The same positions again, as a shard of 50 and one of 150.
    shards: [Batch; 2],
    positions: Vec<Position<B>>,
}

fn specimen<B: Bitboard>(encoder: &Encoder<B>, width: usize) -> Specimen<B> {
    let (rules, layout, mut rng) = (encoder.rules(), encoder.layout(), seeded(5, 0));
    let settings = Settings { branching_share: 0.0, ..Settings::default() };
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
    let mut positions = Vec::new();
    let shards = [50, 150].map(|size| {
        let mut shard = buffer.new_batch();
        buffer.fill(encoder, &mut batch, size, &mut rng.clone());
        buffer.fill(encoder, &mut shard, size, &mut rng.clone());
        positions.extend(window.samples(size, &mut rng).iter().map(|sample| sample.position));
        shard
    });
    let mut parameters =
        parameters(&Folds::new(encoder), &Weights::random(layout, width, &mut rng), Device::CPU);
    let mut noise = || rand::RngExt::random_range(&mut rng, -0.1..0.1f32);
    for table in &mut parameters.tables {
        table.floats_mut().iter_mut().for_each(|weight| *weight += noise());
    }
    for tensor in &mut parameters.dense {
        let noise: Vec<f32> = (0..tensor.numel()).map(|_| noise()).collect();
        *tensor += Tensor::from_slice(&noise).view_as(tensor);
    }
    parameters.dense[2] *= 3.0;
    Specimen { parameters, batch, shards, positions }
}

fn tensor(matrix: &Matrix) -> Tensor {
    Tensor::from_slice(matrix.floats()).view([-1, matrix.columns() as i64])
}

fn indices(rows: &[u32]) -> Tensor {
    Tensor::from_slice(&Vec::from_iter(rows.iter().map(|&row| i64::from(row))))
}

/// What the most ordinary operations make of a batch.
struct Plain {
    tables: [Tensor; 2],
    outcome_logits: Tensor,
    /// Each position's.
    move_logits: Vec<Tensor>,
}

fn plain_forward(model: &Model, batch: &Batch) -> Plain {
    let sums = |table: &Tensor, bags: &Bags| {
        let (rows, offsets) = (indices(&bags.rows), indices(&bags.offsets));
        Tensor::embedding_bag(table, &rows, &offsets, false, 0, false, None::<Tensor>, true).0
    };
    let tables = [0, 1].map(|n| tensor(&model.tables[n]).set_requires_grad(true));
    let table = |n: usize| {
        let (fold, pair) = (&model.folds.0[n], model.tables[n].stride.min(2) as i64);
        let straight = sums(&tables[n], &fold.parts);
        let crossed = straight.view([-1, pair, HEAD as i64]).flip(1).view_as(&straight);
        crossed.where_self(&Tensor::from_slice(&fold.is_crossed).unsqueeze(1), &straight)
    };
    let units = (sums(&table(0), &batch.body) + f64::from(RESTING)).clamp(0.0, f64::from(CEILING));
    let halves = units.split(BLOCK as i64 / 2, 1);
    let products: Vec<_> = halves.chunks(2).map(|pair| &pair[0] * &pair[1]).collect();
    let (outcome_logits, queries) = model.heads(batch.positions(), &Tensor::cat(&products, 1));
    let mut moves = Bags::default();
    batch.moves.iter().for_each(|&rows| moves.add(rows));
    let vectors = sums(&table(1), &moves);
    let move_logits = (0..batch.positions()).map(|position| {
        let actions = batch.targets.actions(position);
        let own = vectors.slice(0, actions.start as i64, actions.end as i64, 1);
        own.mv(&queries.get(position as i64))
    });
    Plain { move_logits: move_logits.collect(), tables, outcome_logits }
}

/// Most of the disagreement is the rounding of the tables' rows, so less is allowed if they `are_round` already.
fn assert_inference_agrees<B: Bitboard>(rules: &Rules<B>, width: usize, are_round: bool) {
    let (encoder, tolerance) = (Encoder::new(rules), if are_round { 0.005 } else { 0.02 });
    let Specimen { mut parameters, batch, positions, .. } = specimen(&encoder, width);
    if are_round {
        let weights = parameters.tables.iter_mut().flat_map(Matrix::floats_mut);
        weights.for_each(|weight| *weight = (*weight * 256.0).round() / 256.0);
    }
    let folds = Folds::new(&encoder);
    let model = Model::of(&parameters, &folds);
    let Plain { outcome_logits, move_logits, .. } = plain_forward(&model, &batch);
    let outcomes = floats(&outcome_logits.softmax(1, Kind::Float));
    assert!(outcomes.iter().any(|&share| share > 0.6), "the specimen must have opinions");
    let net = SparseNet::new(Arc::new(encoder), &model.weights());
    let evaluator = |simd| SparseEvaluator::new(&net).with_simd(simd);
    let (mut best, mut errors) = (SparseEvaluator::new(&net), Vec::new());
    for ((position, outcome), expected) in positions.iter().zip(outcomes.chunks(3)).zip(move_logits)
    {
        let evaluation = best.evaluate(position);
        assert!(
            (evaluation.value - (outcome[0] - outcome[2])).abs() < tolerance,
            "{evaluation:?} {outcome:?}"
        );
        assert!((evaluation.draw - outcome[1]).abs() < tolerance, "{evaluation:?} {outcome:?}");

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
    let mean = all / errors.len() as f32;
    assert!(
        worst < 10.0 * tolerance && mean < 2.0 * tolerance,
        "{worst} at worst, {mean} on average"
    );
}

#[test]
fn simd_inference_agrees_with_libtorch() {
    for (name, width) in [("spartan", 128), ("capahouse", 128), ("3check", 256)] {
        for are_round in [false, true] {
            with_rules!(built_in(name).unwrap(), |rules| assert_inference_agrees(
                rules, width, are_round
            ));
        }
    }
}

fn assert_gradients_agree<B: Bitboard>(rules: &Rules<B>, width: usize) {
    let encoder = Encoder::new(rules);
    let Specimen { parameters, batch, shards: [first, second], .. } = specimen(&encoder, width);
    let folds = Folds::new(&encoder);
    let model = Model::of(&parameters, &folds);
    let found = model.gradients(first, 0.25, 4.0).plus(model.gradients(second, 0.75, 4.0));

    let plain = plain_forward(&model, &batch);
    let log_shares: Vec<_> =
        plain.move_logits.iter().map(|row| row.log_softmax(0, Kind::Float)).collect();
    let policy =
        -Tensor::cat(&log_shares, 0).dot(&Tensor::from_slice(&batch.targets.wanted)) / 200.0;
    let value = value_loss(&batch.outcomes, &plain.outcome_logits);
    assert!((policy.double_value(&[]) as f32 - found.losses.policy).abs() < 1e-4);
    assert!((value.double_value(&[]) as f32 - found.losses.value).abs() < 1e-4);
    (value * 4.0 + policy).backward();
    let tables = found.tables.iter().zip(&plain.tables).map(|(terms, table)| {
        terms.iter().fold(table.zeros_like(), |sum, term| {
            assert!(term.rows.is_sorted());
            sum.index_add(0, &indices(&term.rows), &tensor(&term.values))
        })
    });
    for (found, tracked) in tables.chain(found.dense).zip(plain.tables.iter().chain(&model.dense)) {
        assert!(tracked.grad().abs().max().double_value(&[]) > 1e-3);
        assert!(found.allclose(&tracked.grad(), 1e-3, 1e-5, false));
    }
}

#[test]
fn the_gradients_of_shards_add_up_to_autograds() {
    for (name, width) in [("spartan", 256), ("fog", 128)] {
        with_rules!(built_in(name).unwrap(), |rules| assert_gradients_agree(rules, width));
    }
}

#[test]
fn a_widened_model_gives_the_same_answers_and_its_new_units_learn() {
    with_rules!(built_in("chess").unwrap(), |rules| {
        let encoder = Encoder::new(rules);
        let Specimen { mut parameters, batch, .. } = specimen(&encoder, 128);
        let folds = Folds::new(&encoder);
        let before = plain_forward(&Model::of(&parameters, &folds), &batch);
        let mut more = parameters.tables[0].clone();
        more.floats_mut().reverse();
        widen(&mut parameters, &more);
        let model = Model::of(&parameters, &folds);
        let after = plain_forward(&model, &batch);
        assert_eq!(model.weights().width, 256);
        assert!(after.outcome_logits.allclose(&before.outcome_logits, 1e-4, 1e-5, false));
        assert!(after.move_logits[0].allclose(&before.move_logits[0], 1e-4, 1e-5, false));
        let new_weights = model.gradients(batch, 1.0, 1.0).dense[0].narrow(0, 64, 64);
        assert!(new_weights.abs().max().double_value(&[]) > 1e-3);
    });
}

#[test]
fn a_model_gives_back_the_weights_that_it_began_from() {
    with_rules!(built_in("spartan").unwrap(), |rules| {
        let encoder = Encoder::new(rules);
        let (folds, weights) =
            (Folds::new(&encoder), Weights::random(encoder.layout(), 256, &mut seeded(1, 0)));
        let given = Model::of(&parameters(&folds, &weights, Device::CPU), &folds).weights();
        assert!((given.body, given.moves) == (weights.body, weights.moves));
    });
}

#[test]
fn a_row_and_its_twin_differ_only_by_their_own_weights_and_a_crossing() {
    with_rules!(built_in("spartan").unwrap(), |rules| {
        let encoder = Encoder::new(rules);
        let (mut table, Folds([fold, _])) =
            (specimen(&encoder, 128).parameters.tables.remove(0), Folds::new(&encoder));
        table.floats_mut()[..128 * encoder.layout().inputs.rows()].fill(0.0);
        let (table, twins) = (fold.playing_table(&table), encoder.twins());
        assert!(5 * twins.iter().flatten().count() > 2 * twins.len());
        for (row, twin) in (0..).zip(twins).filter_map(|(row, twin)| Some((row, twin?))) {
            assert_ne!(table.row(row)[0].0, table.row(row)[1].0);
            assert_eq!(
                [0, 1, 2, 3].map(|n| table.row(row)[n].0),
                [1, 0, 3, 2].map(|n| table.row(twin)[n].0)
            );
        }
    });
}
