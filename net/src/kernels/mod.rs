//! The three inner loops of inference, and the choice of instruction set. All are integer
//! arithmetic, so every instruction set gives exactly the same result.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod portable;
mod shape;
#[cfg(target_feature = "simd128")]
mod simd128;

pub use shape::{BLOCK, CEILING, HEAD, MoveRows, RESTING};

/// The integer that stands for 1.0 in the body's sums, which are NNUE's accumulator. They wrap past
/// 64, sixteen times the ceiling.
pub const BODY_SCALE: f32 = 512.0;
const SUM_AT_REST: i16 = (RESTING * BODY_SCALE) as i16;
const SUM_CEILING: i16 = (CEILING * BODY_SCALE) as i16;
/// The bits by which two clipped sums are each shifted up before the high half of their product is
/// kept.
const PRODUCT_SHIFT: u32 = 4;
/// The integer that stands for 1.0 in a product.
pub const PRODUCT_SCALE: f32 = BODY_SCALE * BODY_SCALE / (1 << (16 - 2 * PRODUCT_SHIFT)) as f32;

/// One input's quantised weights for one block of the body.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct BodyBlock(pub [i16; BLOCK]);

/// One block's activations: its first half of clipped sums times its second, pairwise.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Products(pub [i16; BLOCK / 2]);

/// The weights of two neighbouring products, interleaved, for each output of both heads.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct HeadRow(pub [i16; 4 * HEAD]);

/// A quantised row of the move table, or a query to multiply one by.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct MoveRow(pub [i16; HEAD]);

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd(Set);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Set {
    Portable,
    #[cfg(target_feature = "simd128")]
    Simd128,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

macro_rules! dispatch {
    ($simd:expr, $kernel:ident($($argument:expr),*)) => {
        match $simd.0 {
            Set::Portable => portable::$kernel($($argument),*),
            #[cfg(target_feature = "simd128")]
            Set::Simd128 => simd128::$kernel($($argument),*),
            #[cfg(target_arch = "x86_64")]
            #[allow(unsafe_code)]
            // SAFETY: only `Simd::available` makes this set, and only once it has detected it.
            Set::Avx2 => unsafe { avx2::$kernel($($argument),*) },
            #[cfg(target_arch = "x86_64")]
            #[allow(unsafe_code)]
            // SAFETY: as for AVX2, which `Simd::available` also requires of this set.
            Set::Avx512 => unsafe { avx512::$kernel($($argument),*) },
        }
    };
}

impl Simd {
    /// The instruction sets that this processor has, the slowest first. That one is plain loops,
    /// which the compiler turns into NEON or SSE.
    pub fn available() -> impl Iterator<Item = Self> {
        let sets = [
            (Set::Portable, true),
            #[cfg(target_feature = "simd128")]
            (Set::Simd128, true),
            #[cfg(target_arch = "x86_64")]
            (Set::Avx2, avx2::is_detected()),
            #[cfg(target_arch = "x86_64")]
            (Set::Avx512, avx2::is_detected() && avx512::is_detected()),
        ];
        sets.into_iter().filter_map(|(set, is_detected)| is_detected.then_some(Self(set)))
    }

    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self(Set::Portable))
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Set::Portable => "portable",
            #[cfg(target_feature = "simd128")]
            Set::Simd128 => "simd128",
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            Set::Avx512 => "avx512",
        }
    }

    /// Runs `work` with the newer bit and vector instructions, as far as its code is inlined.
    #[inline(always)]
    pub fn accelerate<T>(self, work: impl FnOnce() -> T) -> T {
        dispatch!(self, run(work))
    }

    /// Sums the rows of the active inputs, clips the sums, and multiplies them in pairs.
    #[inline(always)]
    pub(crate) fn body(self, table: &[BodyBlock], inputs: &[u32], products: &mut [Products]) {
        dispatch!(self, body(table, inputs, products));
    }

    /// Multiplies the body's products by the first layer of both heads.
    #[inline(always)]
    pub(crate) fn heads(self, rows: &[HeadRow], products: &[Products]) -> [i32; 2 * HEAD] {
        dispatch!(self, heads(rows, products))
    }

    /// Sets each logit to the dot product of the query with that move's vector, times `unit`.
    #[inline(always)]
    pub(crate) fn logits(
        self,
        table: &[MoveRow],
        query: &MoveRow,
        moves: &[MoveRows],
        unit: f32,
        logits: &mut [f32],
    ) {
        dispatch!(self, logits(table, query, moves, unit, logits));
    }
}
