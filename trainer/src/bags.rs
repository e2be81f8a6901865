//! Lists of row numbers, end to end, and the sums of a matrix's rows that they stand for.

use agoge_net::Simd;
use agoge_net::sparse::{BLOCK, HEAD};

use crate::matrix::{Lanes, Matrix};

/// A list of bags, each a list of row numbers: a sparse matrix of ones in compressed-row form.
pub struct Bags {
    pub rows: Vec<u32>,
    /// Where each bag starts, and then where the last one ends.
    pub offsets: Vec<u32>,
}

impl Default for Bags {
    fn default() -> Self {
        Self { rows: Vec::new(), offsets: vec![0] }
    }
}

impl Bags {
    #[inline(always)]
    pub fn add(&mut self, rows: impl IntoIterator<Item = u32>) {
        self.rows.extend(rows);
        self.offsets.push(self.rows.len() as u32);
    }

    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    #[inline(always)]
    pub fn bag(&self, nth: usize) -> &[u32] {
        &self.rows[self.offsets[nth] as usize..self.offsets[nth + 1] as usize]
    }

    /// A row for each bag: the sum of its rows of `table`.
    pub fn sums(&self, table: &Matrix) -> Matrix {
        Simd::best().accelerate(
            #[inline(always)]
            || match table.columns() % BLOCK {
                0 => self.sums_by::<{ BLOCK / HEAD / 2 }>(table),
                _ => self.sums_by::<1>(table),
            },
        )
    }

    /// Sums `N` [`Lanes`] at a time, which must be few enough to stay in registers.
    #[inline(always)]
    fn sums_by<const N: usize>(&self, table: &Matrix) -> Matrix {
        let (pieces, in_row) = (table.lanes.as_chunks::<N>().0, table.stride / N);
        let mut sums = Matrix::zeros(self.len(), table.columns());
        for (nth, sums) in sums.lanes.as_chunks_mut::<N>().0.chunks_mut(in_row).enumerate() {
            for (place, into) in sums.iter_mut().enumerate() {
                let mut sum = [Lanes::ZERO; N];
                for &row in self.bag(nth) {
                    let piece = &pieces[row as usize * in_row + place];
                    for n in 0..N {
                        sum[n] += piece[n];
                    }
                }
                *into = sum;
            }
        }
        sums
    }

    /// The transpose, by counting sort: bag `n` of the result lists the bags that hold row `n`.
    pub fn transposed(&self, row_count: usize) -> Self {
        let mut offsets = vec![0; row_count + 2];
        self.rows.iter().for_each(|&row| offsets[row as usize + 2] += 1);
        (2..offsets.len()).for_each(|row| offsets[row] += offsets[row - 1]);
        let mut rows = vec![0; self.rows.len()];
        for nth in 0..self.len() {
            for &row in self.bag(nth) {
                let next = &mut offsets[row as usize + 1];
                rows[*next as usize] = nth as u32;
                *next += 1;
            }
        }
        offsets.pop();
        Self { rows, offsets }
    }
}
