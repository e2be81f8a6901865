//! The kernels as fixed-length loops, shaped for the compiler to vectorise.

use super::{BLOCK, BodyBlock, HEAD, HeadRow, MoveRow, MoveRows};

pub fn body(table: &[BodyBlock], inputs: &[u32], ceiling: i16, body: &mut [BodyBlock]) {
    let blocks = body.len();
    for (block, units) in body.iter_mut().enumerate() {
        let mut sums = [0i16; BLOCK];
        for &input in inputs {
            for (sum, weight) in sums.iter_mut().zip(&table[input as usize * blocks + block].0) {
                *sum = sum.wrapping_add(*weight);
            }
        }
        for (unit, sum) in units.0.iter_mut().zip(sums) {
            *unit = sum.max(0).min(ceiling);
        }
    }
}

pub fn head(rows: &[HeadRow], body: &[BodyBlock]) -> [i32; HEAD] {
    let mut sums = [0i32; HEAD];
    for (units, rows) in body.iter().zip(rows.chunks_exact(BLOCK / 2)) {
        for (&[first, second], row) in units.0.as_chunks().0.iter().zip(rows) {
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
        let [a, b, c] = rows.map(|row| &table[row as usize].0);
        let term = |n: usize| {
            i32::from(a[n].wrapping_add(b[n]).wrapping_add(c[n])) * i32::from(query.0[n])
        };
        *logit = (0..HEAD).map(term).fold(0, i32::wrapping_add) as f32 * unit;
    }
}
