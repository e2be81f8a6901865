//! The bitboard of the largest boards, in five machine words.

use std::fmt;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use crate::widths::{PerWidth, Widths};
use crate::{Bitboard, Square};

const WORDS: usize = 5;

/// A set of up to 320 squares. The first word has the lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct U320([u64; WORDS]);

macro_rules! operator {
    ($trait:ident $method:ident, $assigning:ident $assign:ident) => {
        impl $trait for U320 {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(std::array::from_fn(|nth| self.0[nth].$method(other.0[nth])))
            }
        }

        impl $assigning for U320 {
            #[inline]
            fn $assign(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    };
}

operator!(BitAnd bitand, BitAndAssign bitand_assign);
operator!(BitOr bitor, BitOrAssign bitor_assign);
operator!(BitXor bitxor, BitXorAssign bitxor_assign);

impl Not for U320 {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0.map(u64::not))
    }
}

impl fmt::LowerHex for U320 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits: String = self.0.iter().rev().map(|word| format!("{word:016x}")).collect();
        f.pad_integral(true, "0x", &format!("{:0>1}", digits.trim_start_matches('0')))
    }
}

impl U320 {
    #[inline]
    fn wrapping_sub(self, other: Self) -> Self {
        let mut borrow = false;
        Self(std::array::from_fn(|nth| {
            let (difference, first) = self.0[nth].overflowing_sub(other.0[nth]);
            let (difference, second) = difference.overflowing_sub(borrow.into());
            borrow = first | second;
            difference
        }))
    }
}

impl Bitboard for U320 {
    const EMPTY: Self = Self([0; WORDS]);
    const ALL: Self = Self([!0; WORDS]);
    const CAPACITY: usize = 64 * WORDS;

    type PerSquare<T: Copy + Eq + fmt::Debug + Send + Sync> = [T; 64 * WORDS];

    fn per_square<T: Copy + Eq + fmt::Debug + Send + Sync>(value: T) -> [T; 64 * WORDS] {
        [value; 64 * WORDS]
    }

    fn choose<F: PerWidth>(all: Widths<F>) -> F::Of<Self> {
        all.2
    }

    #[inline]
    fn of(square: Square) -> Self {
        Self(std::array::from_fn(|nth| {
            u64::from(nth == square.index() / 64) << (square.index() % 64)
        }))
    }

    #[inline]
    fn bit(self, square: Square) -> u32 {
        self.0.get(square.index() / 64).map_or(0, |word| word.bit(square))
    }

    #[inline]
    fn has(self, square: Square) -> bool {
        self.bit(square) != 0
    }

    #[inline]
    fn any(self) -> bool {
        self.0.into_iter().fold(0, u64::bitor) != 0
    }

    #[inline]
    fn is_empty(self) -> bool {
        !self.any()
    }

    #[inline]
    fn count(self) -> u32 {
        self.0.into_iter().map(u64::count_ones).sum()
    }

    #[inline]
    fn first(self) -> Square {
        let nth = self.0.iter().position(|&word| word != 0).unwrap_or(0);
        Square::new(64 * nth + self.0[nth].trailing_zeros() as usize)
    }

    #[inline]
    fn without_first(self) -> Self {
        self & self.wrapping_sub(Self::of(Square::new(0)))
    }

    #[inline]
    fn fold(self) -> u64 {
        self.0.into_iter().rfold(0, |folded, word| {
            folded.wrapping_mul(0xbf58_476d_1ce4_e5b9).rotate_left(29) ^ word
        })
    }

    #[inline]
    fn span(below: Self, above: Self) -> Self {
        let nth = below.0.iter().rposition(|&word| word != 0).unwrap_or(0);
        let nearest_below = Square::new(64 * nth + (below.0[nth] | 1).ilog2() as usize);
        above ^ above.wrapping_sub(Self::of(nearest_below))
    }
}
