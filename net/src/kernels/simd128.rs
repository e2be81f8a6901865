//! The kernels in WebAssembly's 128-bit SIMD.

use std::arch::wasm32::{
    i16x8_add, i16x8_max, i16x8_min, i16x8_narrow_i32x4, i16x8_splat, i32x4_add, i32x4_dot_i16x8,
    i32x4_splat, u32x4_extmul_high_u16x8, u32x4_extmul_low_u16x8, u32x4_shr, v128,
};

use bytemuck::{cast, cast_ref};

use super::{
    BLOCK, BodyBlock, HEAD, HeadRow, MoveRow, MoveRows, PRODUCT_SHIFT, Products, SUM_AT_REST,
    SUM_CEILING,
};

/// The sums that are made in one pass over the inputs. More would not stay in registers.
const PASS: usize = BLOCK / 2;

pub fn run<T>(work: impl FnOnce() -> T) -> T {
    work()
}

pub fn body(table: &[BodyBlock], inputs: &[u32], products: &mut [Products]) {
    let blocks = products.len();
    for (block, products) in products.iter_mut().enumerate() {
        let [firsts, seconds] = [0, 1].map(|half| {
            let mut sums = [i16x8_splat(SUM_AT_REST); PASS / 8];
            for &input in inputs {
                let row = table[input as usize * blocks + block].0.as_chunks::<PASS>().0[half];
                for (sum, weights) in sums.iter_mut().zip(cast::<_, [v128; PASS / 8]>(row)) {
                    *sum = i16x8_add(*sum, weights);
                }
            }
            sums.map(|sum| i16x8_min(i16x8_max(sum, i16x8_splat(0)), i16x8_splat(SUM_CEILING)))
        });
        let product = |n: usize| {
            let (a, b, shift) = (firsts[n], seconds[n], 16 - 2 * PRODUCT_SHIFT);
            let (low, high) = (u32x4_extmul_low_u16x8(a, b), u32x4_extmul_high_u16x8(a, b));
            i16x8_narrow_i32x4(u32x4_shr(low, shift), u32x4_shr(high, shift))
        };
        products.0 = cast::<[v128; PASS / 8], _>(std::array::from_fn(product));
    }
}

pub fn heads(rows: &[HeadRow], products: &[Products]) -> [i32; 2 * HEAD] {
    cast([0, 1].map(|head| {
        let mut sums = [i32x4_splat(0); HEAD / 4];
        for (products, rows) in products.iter().zip(rows.chunks_exact(BLOCK / 4)) {
            let pairs: &[i32; BLOCK / 4] = cast_ref(&products.0);
            for (&pair, row) in pairs.iter().zip(rows) {
                let row: [v128; HEAD / 4] = cast(row.0.as_chunks::<{ 2 * HEAD }>().0[head]);
                for (sum, weights) in sums.iter_mut().zip(row) {
                    *sum = i32x4_add(*sum, i32x4_dot_i16x8(i32x4_splat(pair), weights));
                }
            }
        }
        sums
    }))
}

pub fn logits(
    table: &[MoveRow],
    query: &MoveRow,
    moves: &[MoveRows],
    unit: f32,
    logits: &mut [f32],
) {
    let query: [v128; HEAD / 8] = cast(query.0);
    let load = |row: u32| -> [v128; HEAD / 8] { cast(table[row as usize].0) };
    for (&[a, b, c, d], logit) in moves.iter().zip(logits) {
        let (a, b, c, d) = (load(a), load(b), load(c), load(d));
        let part = |n: usize| {
            i32x4_dot_i16x8(i16x8_add(i16x8_add(a[n], b[n]), i16x8_add(c[n], d[n])), query[n])
        };
        let lanes: [i32; 4] =
            cast(i32x4_add(i32x4_add(part(0), part(1)), i32x4_add(part(2), part(3))));
        *logit = lanes.into_iter().fold(0, i32::wrapping_add) as f32 * unit;
    }
}
