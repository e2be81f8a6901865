//! The kernels in AVX-512 with VNNI.

use std::arch::x86_64::{
    __m512i, _mm512_add_epi16, _mm512_add_epi32, _mm512_dpwssd_epi32, _mm512_madd_epi16,
    _mm512_max_epi16, _mm512_min_epi16, _mm512_mulhi_epu16, _mm512_reduce_add_epi32,
    _mm512_set1_epi16, _mm512_set1_epi32, _mm512_setzero_si512, _mm512_slli_epi16,
};

use bytemuck::{cast, cast_ref};

/// Code outside the kernels gains nothing from wider vectors.
pub use super::avx2::run;
use super::{
    BLOCK, BodyBlock, HEAD, HeadRow, MoveRow, MoveRows, PRODUCT_SHIFT, Products, SUM_AT_REST,
    SUM_CEILING,
};

pub fn is_detected() -> bool {
    is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512vnni")
}

#[target_feature(enable = "avx512f,avx512bw")]
pub fn body(table: &[BodyBlock], inputs: &[u32], products: &mut [Products]) {
    let (blocks, zero, ceiling) =
        (products.len(), _mm512_setzero_si512(), _mm512_set1_epi16(SUM_CEILING));
    for (block, products) in products.iter_mut().enumerate() {
        let mut sums = [_mm512_set1_epi16(SUM_AT_REST); BLOCK / 32];
        for &input in inputs {
            let row: [__m512i; BLOCK / 32] = cast(table[input as usize * blocks + block].0);
            for (sum, weights) in sums.iter_mut().zip(row) {
                *sum = _mm512_add_epi16(*sum, weights);
            }
        }
        for sum in &mut sums {
            let clipped = _mm512_min_epi16(_mm512_max_epi16(*sum, zero), ceiling);
            *sum = _mm512_slli_epi16::<PRODUCT_SHIFT>(clipped);
        }
        products.0 =
            cast([_mm512_mulhi_epu16(sums[0], sums[2]), _mm512_mulhi_epu16(sums[1], sums[3])]);
    }
}

#[target_feature(enable = "avx512f,avx512vnni")]
pub fn heads(rows: &[HeadRow], products: &[Products]) -> [i32; 2 * HEAD] {
    // Two sets of sums, taken in turn, so that no step waits for the one before.
    let mut sums = [[_mm512_setzero_si512(); HEAD / 8]; 2];
    for (products, rows) in products.iter().zip(rows.chunks_exact(BLOCK / 4)) {
        let pairs: &[[i32; 2]; BLOCK / 8] = cast_ref(&products.0);
        for (pairs, rows) in pairs.iter().zip(rows.as_chunks::<2>().0) {
            for ((sums, &pair), row) in sums.iter_mut().zip(pairs).zip(rows) {
                let (pair, row): (_, [__m512i; HEAD / 8]) = (_mm512_set1_epi32(pair), cast(row.0));
                for (sum, weights) in sums.iter_mut().zip(row) {
                    *sum = _mm512_dpwssd_epi32(*sum, pair, weights);
                }
            }
        }
    }
    let total = |n: usize| _mm512_add_epi32(sums[0][n], sums[1][n]);
    cast([total(0), total(1), total(2), total(3)])
}

#[target_feature(enable = "avx512f,avx512bw")]
pub fn logits(
    table: &[MoveRow],
    query: &MoveRow,
    moves: &[MoveRows],
    unit: f32,
    logits: &mut [f32],
) {
    let load = |row: u32| -> __m512i { cast(table[row as usize].0) };
    for (&[a, b, c, d], logit) in moves.iter().zip(logits) {
        let vector = _mm512_add_epi16(
            _mm512_add_epi16(load(a), load(b)),
            _mm512_add_epi16(load(c), load(d)),
        );
        *logit = _mm512_reduce_add_epi32(_mm512_madd_epi16(vector, cast(query.0))) as f32 * unit;
    }
}
