//! The kernels in AVX2.

use std::arch::x86_64::{
    __m256i, _mm_add_epi32, _mm_cvtsi128_si32, _mm_shuffle_epi32, _mm256_add_epi16,
    _mm256_add_epi32, _mm256_castsi256_si128, _mm256_extracti128_si256, _mm256_madd_epi16,
    _mm256_max_epi16, _mm256_min_epi16, _mm256_set1_epi16, _mm256_set1_epi32, _mm256_setzero_si256,
};

use bytemuck::{cast, cast_ref};

use super::{BLOCK, BodyBlock, HEAD, HeadRow, MoveRow, MoveRows};

#[target_feature(enable = "avx2")]
pub fn body(table: &[BodyBlock], inputs: &[u32], ceiling: i16, body: &mut [BodyBlock]) {
    let (blocks, zero, ceiling) = (body.len(), _mm256_setzero_si256(), _mm256_set1_epi16(ceiling));
    for (block, units) in body.iter_mut().enumerate() {
        let mut sums = [zero; BLOCK / 16];
        for &input in inputs {
            let row: [__m256i; BLOCK / 16] = cast(table[input as usize * blocks + block].0);
            for (sum, weights) in sums.iter_mut().zip(row) {
                *sum = _mm256_add_epi16(*sum, weights);
            }
        }
        for sum in &mut sums {
            *sum = _mm256_min_epi16(_mm256_max_epi16(*sum, zero), ceiling);
        }
        units.0 = cast(sums);
    }
}

#[target_feature(enable = "avx2")]
pub fn head(rows: &[HeadRow], body: &[BodyBlock]) -> [i32; HEAD] {
    let mut sums = [_mm256_setzero_si256(); HEAD / 8];
    for (units, rows) in body.iter().zip(rows.chunks_exact(BLOCK / 2)) {
        let pairs: &[i32; BLOCK / 2] = cast_ref(&units.0);
        for (&pair, row) in pairs.iter().zip(rows) {
            let (pair, row): (_, [__m256i; HEAD / 8]) = (_mm256_set1_epi32(pair), cast(row.0));
            for (sum, weights) in sums.iter_mut().zip(row) {
                *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(pair, weights));
            }
        }
    }
    cast(sums)
}

#[target_feature(enable = "avx2")]
pub fn logits(
    table: &[MoveRow],
    query: &MoveRow,
    moves: &[MoveRows],
    unit: f32,
    logits: &mut [f32],
) {
    let query: [__m256i; 2] = cast(query.0);
    let load = |row: u32| -> [__m256i; 2] { cast(table[row as usize].0) };
    for (&[a, b, c], logit) in moves.iter().zip(logits) {
        let (a, b, c) = (load(a), load(b), load(c));
        let half = |n: usize| {
            _mm256_madd_epi16(_mm256_add_epi16(_mm256_add_epi16(a[n], b[n]), c[n]), query[n])
        };
        let eight = _mm256_add_epi32(half(0), half(1));
        let four =
            _mm_add_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256::<1>(eight));
        let two = _mm_add_epi32(four, _mm_shuffle_epi32::<0b0100_1110>(four));
        let one = _mm_add_epi32(two, _mm_shuffle_epi32::<0b1011_0001>(two));
        *logit = _mm_cvtsi128_si32(one) as f32 * unit;
    }
}
