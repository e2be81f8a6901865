//! Sides, kinds of piece, and pieces.

use std::fmt;
use std::num::NonZeroU8;
use std::ops::{BitAnd, Index, IndexMut, Not};

use serde::{Deserialize, Serialize};

/// One of the two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Color {
    White,
    Black,
}

impl Color {
    pub const BOTH: [Self; 2] = [Self::White, Self::Black];

    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The first value for White, and the second for Black.
    #[inline(always)]
    pub fn pick<T>(self, white: T, black: T) -> T {
        match self {
            Self::White => white,
            Self::Black => black,
        }
    }
}

impl Not for Color {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self.pick(Self::Black, Self::White)
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.pick("White", "Black"))
    }
}

/// One value for each side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BySide<T>(pub [T; 2]);

impl<T> BySide<T> {
    pub fn new(make: impl FnMut(Color) -> T) -> Self {
        Self(Color::BOTH.map(make))
    }
}

impl<T> Index<Color> for BySide<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, color: Color) -> &T {
        &self.0[color.index()]
    }
}

impl<T> IndexMut<Color> for BySide<T> {
    #[inline(always)]
    fn index_mut(&mut self, color: Color) -> &mut T {
        &mut self.0[color.index()]
    }
}

/// A kind of piece, as an index into [`Rules::kinds`](crate::Rules::kinds).
///
/// A promoted piece that must remember what it was (`+P`, `Q~`) is a kind of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Kind(u8);

impl Kind {
    /// The most kinds that a variant can have.
    pub const LIMIT: usize = 64;
    /// The most kinds with a plain letter. They have the lowest indices, and no others can be in
    /// hand.
    pub const LETTERS: usize = 26;

    #[inline(always)]
    pub const fn new(index: usize) -> Self {
        Self(index as u8)
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A set of [`Kind`]s, one bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KindSet(u64);

impl KindSet {
    #[inline(always)]
    pub fn has(self, kind: Kind) -> bool {
        self.0 >> (kind.0 % 64) & 1 != 0
    }

    pub fn insert(&mut self, kind: Kind) {
        self.0 |= 1 << kind.0;
    }

    pub fn of(kind: Kind) -> Self {
        Self(1 << kind.0)
    }

    /// The kind, if the set has just one.
    pub fn only(self) -> Option<Kind> {
        self.0.is_power_of_two().then(|| Kind::new(self.0.trailing_zeros() as usize))
    }

    pub fn filter(self, mut keep: impl FnMut(Kind) -> bool) -> Self {
        self.iter().filter(|&kind| keep(kind)).collect()
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn iter(self) -> impl Iterator<Item = Kind> {
        crate::Bitboard::squares(self.0).map(|bit| Kind::new(bit.index()))
    }
}

impl BitAnd for KindSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl FromIterator<Kind> for KindSet {
    fn from_iter<I: IntoIterator<Item = Kind>>(kinds: I) -> Self {
        Self(kinds.into_iter().fold(0, |set, kind| set | 1 << kind.0))
    }
}

/// A kind and a colour in one byte, which `Option` does not widen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece(NonZeroU8);

impl Piece {
    /// The length of a table indexed by [`Piece::index`].
    pub const LIMIT: usize = 2 * Kind::LIMIT;
    const PRESENT: NonZeroU8 = NonZeroU8::new(0x80).unwrap();

    #[inline(always)]
    pub fn new(color: Color, kind: Kind) -> Self {
        Self(Self::PRESENT | (kind.0 << 1 | color as u8))
    }

    #[inline(always)]
    pub fn color(self) -> Color {
        if self.0.get() & 1 == 0 { Color::White } else { Color::Black }
    }

    #[inline(always)]
    pub fn kind(self) -> Kind {
        Kind::new(self.index() >> 1)
    }

    /// The piece's index in tables: `2 * kind + colour`.
    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0.get() & 0x7f)
    }
}
