use agoge_net::sparse::HEAD;
use tch::nn::{AdamW, OptimizerConfig, VarStore};

use super::*;
use crate::parameters::{Losses, RowGradients};

const SIZES: StepSizes =
    StepSizes { rate: 0.01, table_rate: 0.01, damping: 0.0, decay: 0.0, averaging_steps: 100 };
const START: [f32; 3] = [0.5, -1.0, 2.0];

/// A table with each of [`START`] all along a row, and a dense tensor with them once.
fn fresh() -> Optimiser {
    let table = Matrix::starting_with(START.map(|weight| [weight; HEAD]).as_flattened(), 3, HEAD);
    Optimiser::new(Parameters { tables: vec![table], dense: vec![Tensor::from_slice(&START)] })
}

/// The gradient of half of the sum of squares, in some rows of the table.
fn term(optimiser: &Optimiser, rows: &[u32]) -> RowGradients {
    let lanes = rows.iter().map(|&row| optimiser.model.tables[0].lanes[row as usize]).collect();
    RowGradients { rows: rows.to_vec(), values: Matrix { lanes, stride: 1 }, pace: 1.0 }
}

/// Descends the sum of squares. The first row of the table is used only at every third step.
fn descend(optimiser: &mut Optimiser, steps: u32, threads: usize) {
    let mut crew = Crew::new(threads);
    crew.resize(threads);
    for _ in 0..steps {
        let rows: &[u32] = if optimiser.steps.is_multiple_of(3) { &[0, 1, 2] } else { &[1, 2] };
        let gradients = Gradients {
            tables: vec![vec![
                term(optimiser, &[2]),
                term(optimiser, rows),
                term(optimiser, &rows[..rows.len() - 1]),
            ]],
            dense: vec![&optimiser.model.dense[0] * 2.0],
            losses: Losses::default(),
        };
        optimiser.step(&gradients, SIZES, &crew);
    }
}

fn by_libtorchs_adam(beta1: f64, is_first_used: fn(u32) -> bool) -> Tensor {
    let store = VarStore::new(tch::Device::Cpu);
    let weights = store.root().var_copy("weights", &Tensor::from_slice(&START));
    let mut adam = AdamW { wd: 0.0, beta1, ..AdamW::default() }.build(&store, 0.01).unwrap();
    for step in 0..50 {
        let used = Tensor::from_slice(&[f32::from(is_first_used(step)), 1.0, 1.0]);
        adam.backward_step(&weights.square().dot(&used));
    }
    weights
}

#[test]
fn steps_as_libtorchs_adam_does_on_any_number_of_threads() {
    for threads in 1..=4 {
        let mut optimiser = fresh();
        descend(&mut optimiser, 50, threads);
        let close = |found: &Tensor, wanted: Tensor| found.allclose(&wanted, 1e-4, 1e-5, false);
        assert!(close(&optimiser.model.dense[0], by_libtorchs_adam(BETA_1, |_| true)));
        // Where a row's weights are all alike, a table's optimiser is Adam with no momentum.
        let table = Tensor::from_slice(optimiser.model.tables[0].floats()).view([3, -1]);
        assert!(close(&table, by_libtorchs_adam(0.0, |step| step % 3 == 0).view([3, 1])));
    }
}

#[test]
fn a_table_decays_and_is_averaged_as_a_dense_tensor_is() {
    let mut optimiser = fresh();
    let nothing = Gradients {
        tables: vec![vec![]],
        dense: vec![optimiser.model.dense[0].zeros_like()],
        losses: Losses::default(),
    };
    for _ in 0..200 {
        optimiser.step(&nothing, StepSizes { decay: 0.5, ..SIZES }, &Crew::new(1));
    }
    for all in [&optimiser.model, &optimiser.average] {
        let (table, dense) = (all.tables[0].floats()[2 * HEAD], floats(&all.dense[0])[2]);
        assert!(dense < 1.0 && (table - dense).abs() < 1e-5, "{table} and {dense}");
    }
}

#[test]
fn a_restored_optimiser_goes_on_as_if_never_stopped() {
    let (mut original, mut restored) = (fresh(), fresh());
    descend(&mut original, 45, 1);
    assert!(restored.restore(&original.state()));
    descend(&mut original, 45, 1);
    descend(&mut restored, 45, 1);
    assert_eq!(restored.state().tensors, original.state().tensors);
    assert_ne!(restored.average.tables[0].floats(), restored.model.tables[0].floats());
}
