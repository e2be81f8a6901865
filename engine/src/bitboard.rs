//! Sets of squares, in one machine word or more.

use std::fmt::{Debug, LowerHex};
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use crate::Square;
use crate::widths::{PerWidth, Widths};

/// A set of squares: `u64`, `u128` or [`U320`](crate::U320), whichever is the narrowest that holds the board.
pub trait Bitboard:
    Copy
    + Default
    + Eq
    + Debug
    + LowerHex
    + Send
    + Sync
    + 'static
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + BitAndAssign
    + BitOrAssign
    + BitXorAssign
{
    const EMPTY: Self;
    const ALL: Self;
    /// How many squares the word can hold.
    const CAPACITY: usize;

    /// An array that is [`Bitboard::CAPACITY`] long.
    type PerSquare<T: Copy + Eq + Debug + Send + Sync>: Copy
        + Eq
        + Debug
        + Send
        + Sync
        + AsRef<[T]>
        + AsMut<[T]>;

    fn per_square<T: Copy + Eq + Debug + Send + Sync>(value: T) -> Self::PerSquare<T>;

    /// The one of three values that is for this type. [`compiled_once!`](crate::compiled_once) uses it.
    fn choose<F: PerWidth>(all: Widths<F>) -> F::Of<Self>;

    /// The set that holds just this square.
    fn of(square: Square) -> Self;
    /// 1 if the square is in the set, else 0.
    fn bit(self, square: Square) -> u32;
    fn count(self) -> u32;
    /// The lowest square of a set that is not empty.
    fn first(self) -> Square;
    fn without_first(self) -> Self;
    /// Folds the set into 64 bits, for hashing.
    fn fold(self) -> u64;

    /// The squares from the highest of `below` to the lowest of `above`, both included.
    /// An empty side leaves that end open.
    fn span(below: Self, above: Self) -> Self;

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::EMPTY
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    #[inline(always)]
    fn has(self, square: Square) -> bool {
        (self & Self::of(square)).any()
    }

    #[inline(always)]
    fn is_single(self) -> bool {
        self.any() && self.without_first().is_empty()
    }

    #[inline(always)]
    fn squares(self) -> Squares<Self> {
        Squares(self)
    }

    #[inline(always)]
    fn from_squares(squares: impl IntoIterator<Item = Square>) -> Self {
        squares.into_iter().fold(Self::EMPTY, |set, square| set | Self::of(square))
    }

    #[inline(always)]
    fn filter(self, mut keep: impl FnMut(Square) -> bool) -> Self {
        Self::from_squares(self.squares().filter(|&square| keep(square)))
    }
}

/// An iterator over the squares of a set, from a1 upwards.
pub struct Squares<B>(B);

impl<B: Bitboard> Iterator for Squares<B> {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.0.is_empty() {
            return None;
        }
        let square = self.0.first();
        self.0 = self.0.without_first();
        Some(square)
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.0.count() as usize;
        (count, Some(count))
    }
}

macro_rules! bitboard {
    ($word:ty, $bits:literal, $nth:tt) => {
        impl Bitboard for $word {
            const EMPTY: Self = 0;
            const ALL: Self = !0;
            const CAPACITY: usize = $bits;

            type PerSquare<T: Copy + Eq + Debug + Send + Sync> = [T; $bits];

            fn per_square<T: Copy + Eq + Debug + Send + Sync>(value: T) -> [T; $bits] {
                [value; $bits]
            }

            fn choose<F: PerWidth>(all: Widths<F>) -> F::Of<Self> {
                all.$nth
            }

            #[inline(always)]
            fn of(square: Square) -> Self {
                1 << (square.index() % $bits)
            }

            #[inline(always)]
            fn bit(self, square: Square) -> u32 {
                (self >> (square.index() % $bits)) as u32 & 1
            }

            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn first(self) -> Square {
                Square::new(self.trailing_zeros() as usize)
            }

            #[inline(always)]
            fn without_first(self) -> Self {
                self & self.wrapping_sub(1)
            }

            #[inline(always)]
            fn fold(self) -> u64 {
                let wide = u128::from(self);
                wide as u64 ^ ((wide >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
            }

            #[inline(always)]
            fn span(below: Self, above: Self) -> Self {
                // Subtracting the nearest lower blocker borrows up to the nearest upper one.
                let nearest_below: Self = 1 << (below | 1).ilog2();
                above ^ above.wrapping_sub(nearest_below)
            }
        }
    };
}

bitboard!(u64, 64, 0);
bitboard!(u128, 128, 1);
