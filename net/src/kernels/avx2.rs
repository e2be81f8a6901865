//! The kernels in AVX2.

use std::arch::x86_64::{
    __m256i, _mm_add_epi32, _mm_cvtsi128_si32, _mm_shuffle_epi32, _mm256_add_epi16,
    _mm256_add_epi32, _mm256_castsi256_si128, _mm256_extracti128_si256, _mm256_madd_epi16,
    _mm256_max_epi16, _mm256_min_epi16, _mm256_mulhi_epu16, _mm256_set1_epi16, _mm256_set1_epi32,
    _mm256_setzero_si256, _mm256_slli_epi16,
};

use bytemuck::{cast, cast_ref};

use super::{
    BLOCK, BodyBlock, HEAD, HeadRow, MoveRow, MoveRows, PRODUCT_SHIFT, Products, SUM_AT_REST,
    SUM_CEILING,
};

/// Whether the processor has AVX2, and the bit instructions that came out with it.
pub fn is_detected() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt")]
pub fn run<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[target_feature(enable = "avx2")]
pub fn body(table: &[BodyBlock], inputs: &[u32], products: &mut [Products]) {
    let (blocks, zero, ceiling) =
        (products.len(), _mm256_setzero_si256(), _mm256_set1_epi16(SUM_CEILING));
    for (block, products) in products.iter_mut().enumerate() {
        let mut sums = [_mm256_set1_epi16(SUM_AT_REST); BLOCK / 16];
        for &input in inputs {
            let row: [__m256i; BLOCK / 16] = cast(table[input as usize * blocks + block].0);
            for (sum, weights) in sums.iter_mut().zip(row) {
                *sum = _mm256_add_epi16(*sum, weights);
            }
        }
        for sum in &mut sums {
            let clipped = _mm256_min_epi16(_mm256_max_epi16(*sum, zero), ceiling);
            *sum = _mm256_slli_epi16::<{ PRODUCT_SHIFT as i32 }>(clipped);
        }
        let product = |n: usize| _mm256_mulhi_epu16(sums[n], sums[n + 4]);
        products.0 = cast([product(0), product(1), product(2), product(3)]);
    }
}

#[target_feature(enable = "avx2")]
pub fn heads(rows: &[HeadRow], products: &[Products]) -> [i32; 2 * HEAD] {
    let mut sums = [_mm256_setzero_si256(); HEAD / 4];
    for (products, rows) in products.iter().zip(rows.chunks_exact(BLOCK / 4)) {
        let pairs: &[i32; BLOCK / 4] = cast_ref(&products.0);
        for (&pair, row) in pairs.iter().zip(rows) {
            let (pair, row): (_, [__m256i; HEAD / 4]) = (_mm256_set1_epi32(pair), cast(row.0));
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
    for (&[a, b, c, d], logit) in moves.iter().zip(logits) {
        let (a, b, c, d) = (load(a), load(b), load(c), load(d));
        let half = |n: usize| {
            let vector =
                _mm256_add_epi16(_mm256_add_epi16(a[n], b[n]), _mm256_add_epi16(c[n], d[n]));
            _mm256_madd_epi16(vector, query[n])
        };
        let eight = _mm256_add_epi32(half(0), half(1));
        let four =
            _mm_add_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256::<1>(eight));
        let two = _mm_add_epi32(four, _mm_shuffle_epi32::<0b0100_1110>(four));
        let one = _mm_add_epi32(two, _mm_shuffle_epi32::<0b1011_0001>(two));
        *logit = _mm_cvtsi128_si32(one) as f32 * unit;
    }
}
