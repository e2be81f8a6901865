//! A matrix of floats whose rows are whole vectors of any instruction set, for the sparse layers' kernels.

use std::ops::AddAssign;

use agoge_net::sparse::HEAD;
use bytemuck::{Pod, Zeroable};

/// A piece of a row. A row of the move table is one, and a block of the body is four.
///
/// It is passed by value, since the compiler forgets the alignment of floats that are read one by one, and
/// then splits each vector's load in two.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Lanes(pub [f32; HEAD]);

impl Lanes {
    pub const ZERO: Self = Self([0.0; HEAD]);

    #[inline(always)]
    pub fn from_fn(lane: impl Fn(usize) -> f32) -> Self {
        let mut lanes = Self::ZERO;
        for n in 0..HEAD {
            lanes.0[n] = lane(n);
        }
        lanes
    }

    #[inline(always)]
    pub fn times(self, factor: f32) -> Self {
        Self::from_fn(|n| self.0[n] * factor)
    }

    /// Adds by halves, since the compiler may not reorder floats to vectorise a plain sum.
    #[inline(always)]
    pub fn dot(self, other: Self) -> f32 {
        let (products, mut eight) = (Self::from_fn(|n| self.0[n] * other.0[n]).0, [0.0; 8]);
        for n in 0..8 {
            eight[n] = (products[n] + products[n + 8]) + (products[n + 16] + products[n + 24]);
        }
        let half = |n: usize| eight[n] + eight[n + 4];
        (half(0) + half(2)) + (half(1) + half(3))
    }
}

impl AddAssign for Lanes {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        let own = *self;
        *self = Self::from_fn(|n| own.0[n] + other.0[n]);
    }
}

/// A row-major matrix whose number of columns is a multiple of [`HEAD`].
#[derive(Clone, Debug)]
pub struct Matrix {
    pub lanes: Vec<Lanes>,
    /// The [`Lanes`] in a row.
    pub stride: usize,
}

impl Matrix {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self { lanes: vec![Lanes::ZERO; rows * columns / HEAD], stride: columns / HEAD }
    }

    /// A matrix of `rows` rows that begins with `values`, and is zero after them.
    pub fn starting_with(values: &[f32], rows: usize, columns: usize) -> Self {
        let mut matrix = Self::zeros(rows, columns);
        matrix.floats_mut()[..values.len()].copy_from_slice(values);
        matrix
    }

    pub fn rows(&self) -> usize {
        self.lanes.len() / self.stride
    }

    pub fn columns(&self) -> usize {
        self.stride * HEAD
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[Lanes] {
        &self.lanes[row * self.stride..][..self.stride]
    }

    pub fn floats(&self) -> &[f32] {
        bytemuck::cast_slice(&self.lanes)
    }

    pub fn floats_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.lanes)
    }

    /// This matrix with the columns of `more` after its own.
    pub fn joined(&self, more: &Self) -> Self {
        let rows = (0..self.rows()).flat_map(|row| self.row(row).iter().chain(more.row(row)));
        Self { lanes: rows.copied().collect(), stride: self.stride + more.stride }
    }
}
