//! The residual net in LibTorch: its `architecture` trains it, and its `backend` runs self-play's batches.

mod architecture;
mod backend;

use agoge_net::residual::{Grid, Leaves, PLANE_UNIT, Weights};
pub use architecture::Residual;
pub use backend::{accelerator, bare_rate};
use tch::{Kind, Tensor};

use crate::Device;
use crate::device::beside;

/// The weights as tensors on `device`: a kernel and a bias for each layer.
fn tensors(weights: &Weights, grid: Grid, device: Device) -> Vec<Tensor> {
    let shapes = weights.shape.layers(grid).into_iter().flat_map(|[outputs, inputs, kernel]| {
        [vec![outputs, inputs, kernel, kernel], vec![outputs]]
    });
    let shaped = |(values, shape): (&Vec<f32>, Vec<usize>)| {
        let shape: Vec<i64> = shape.into_iter().map(|size| size as i64).collect();
        Tensor::from_slice(values).reshape(shape).to_device(device.0)
    };
    weights.tensors.iter().zip(shapes).map(shaped).collect()
}

/// The input planes, `[leaves, inputs, ranks, files]`, with the device and precision of `like`.
fn planes(like: &Tensor, grid: Grid, leaves: &Leaves) -> Tensor {
    let shape =
        [leaves.move_ends.len(), grid.inputs, grid.ranks, grid.files].map(|size| size as i64);
    (beside(like, &leaves.planes).to_kind(like.kind()) / f64::from(PLANE_UNIT)).view(shape)
}

/// Runs the residual tower and both heads. Gives the outcome logits, `[leaves, 3]`, and the policy
/// planes.
fn tower(model: &[Tensor], planes: &Tensor) -> (Tensor, Tensor) {
    let layers: Vec<&[Tensor]> = model.chunks(2).collect();
    let [stem, blocks @ .., policy, value, hidden, outcome] = &layers[..] else {
        unreachable!("every shape has these layers")
    };
    let convolve = |layer: &[Tensor], input: &Tensor| {
        input.conv2d(&layer[0], Some(&layer[1]), 1, layer[0].size()[2] / 2, 1, 1)
    };
    let dense = |layer: &[Tensor], input: &Tensor| {
        input.flatten(1, -1).linear(&layer[0].flatten(1, -1), Some(&layer[1]))
    };
    let mut trunk = convolve(stem, planes).relu();
    for block in blocks.chunks(2) {
        trunk = (convolve(block[1], &convolve(block[0], &trunk).relu()) + trunk).relu();
    }
    (
        dense(outcome, &dense(hidden, &convolve(value, &trunk).relu()).relu()),
        convolve(policy, &trunk),
    )
}

/// The outcome logits, and the logit of each legal move, which is the sum of two policy cells.
fn forward(model: &[Tensor], grid: Grid, leaves: &Leaves) -> (Tensor, Tensor) {
    let (outcomes, cells) = tower(model, &planes(&model[0], grid, leaves));
    let pairs = cells.reshape(-1).index_select(0, &beside(&cells, leaves.moves.as_flattened()));
    (outcomes, pairs.view([leaves.moves.len() as i64, 2]).sum_dim_intlist(1, false, Kind::Float))
}
