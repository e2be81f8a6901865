//! The three inner loops of inference. All are integer arithmetic, so every instruction set gives
//! exactly the same result.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;

use super::{BLOCK, HEAD, MoveRows};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub struct BodyBlock(pub [i16; BLOCK]);

/// The weights of two neighbouring inputs, interleaved, for each output.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct HeadRow(pub [i16; 2 * HEAD]);

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct MoveRow(pub [i16; HEAD]);

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd(Set);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Set {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
}

macro_rules! dispatch {
    ($simd:expr, $kernel:ident($($argument:expr),*)) => {
        match $simd.0 {
            Set::Portable => portable::$kernel($($argument),*),
            #[cfg(target_arch = "x86_64")]
            #[allow(unsafe_code)]
            // SAFETY: only `Simd::best` makes `Set::Avx2`, and only once it has detected AVX2.
            Set::Avx2 => unsafe { avx2::$kernel($($argument),*) },
        }
    };
}

impl Simd {
    /// Plain loops, which the compiler turns into NEON or SSE.
    pub const PORTABLE: Self = Self(Set::Portable);

    pub fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            return Self(Set::Avx2);
        }
        Self::PORTABLE
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Set::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => "avx2",
        }
    }

    /// Sums the rows of the active inputs into `body`, and clips them to `0..=ceiling`.
    #[inline]
    pub(super) fn body(
        self,
        table: &[BodyBlock],
        inputs: &[u32],
        ceiling: i16,
        body: &mut [BodyBlock],
    ) {
        dispatch!(self, body(table, inputs, ceiling, body));
    }

    #[inline]
    pub(super) fn head(self, rows: &[HeadRow], body: &[BodyBlock]) -> [i32; HEAD] {
        dispatch!(self, head(rows, body))
    }

    /// The product of the query with each move's vector, times `unit`.
    #[inline]
    pub(super) fn logits(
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
