//! The kernels as fixed-length loops, shaped for the compiler to vectorise.

use super::{
    BLOCK, BodyBlock, HEAD, HeadRow, MoveRow, MoveRows, PRODUCT_SHIFT, Products, SUM_AT_REST,
    SUM_CEILING,
};

#[inline(never)]
pub fn run<T>(work: impl FnOnce() -> T) -> T {
    work()
}

pub fn body(table: &[BodyBlock], inputs: &[u32], products: &mut [Products]) {
    let blocks = products.len();
    for (block, products) in products.iter_mut().enumerate() {
        let mut sums = [SUM_AT_REST; BLOCK];
        for &input in inputs {
            for (sum, weight) in sums.iter_mut().zip(&table[input as usize * blocks + block].0) {
                *sum = sum.wrapping_add(*weight);
            }
        }
        let factor = |n: usize| u32::from((sums[n].clamp(0, SUM_CEILING) as u16) << PRODUCT_SHIFT);
        products.0 = std::array::from_fn(|n| ((factor(n) * factor(n + BLOCK / 2)) >> 16) as i16);
    }
}

pub fn heads(rows: &[HeadRow], products: &[Products]) -> [i32; 2 * HEAD] {
    let mut sums = [0i32; 2 * HEAD];
    for (products, rows) in products.iter().zip(rows.chunks_exact(BLOCK / 4)) {
        for (&[first, second], row) in products.0.as_chunks().0.iter().zip(rows) {
            for (sum, &[a, b]) in sums.iter_mut().zip(row.0.as_chunks().0) {
                let product = i32::from(first) * i32::from(a) + i32::from(second) * i32::from(b);
                *sum = sum.wrapping_add(product);
            }
        }
    }
    sums
}

pub fn logits(
    table: &[MoveRow],
    query: &MoveRow,
    moves: &[MoveRows],
    unit: f32,
    logits: &mut [f32],
) {
    for (rows, logit) in moves.iter().zip(logits) {
        let [a, b, c, d] = rows.map(|row| &table[row as usize].0);
        let term = |n: usize| {
            i32::from(a[n].wrapping_add(b[n]).wrapping_add(c[n]).wrapping_add(d[n]))
                * i32::from(query.0[n])
        };
        *logit = (0..HEAD).map(term).fold(0, i32::wrapping_add) as f32 * unit;
    }
}
