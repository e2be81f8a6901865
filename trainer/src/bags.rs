//! Lists of row numbers, end to end, in the form that `embedding_bag` takes.

use tch::Tensor;

use crate::device::beside;

/// A list of bags, each a list of row numbers: a sparse matrix of ones in compressed-row form.
pub struct Bags {
    pub rows: Vec<i32>,
    /// Where each bag starts, and then where the last one ends.
    pub offsets: Vec<i32>,
}

impl Default for Bags {
    fn default() -> Self {
        Self { rows: Vec::new(), offsets: vec![0] }
    }
}

/// Sums each bag's rows of `table`, each scaled by its entry in `weights` if that is given.
pub fn bag_sums(table: &Tensor, rows: &[i32], offsets: &[i32], weights: Option<&Tensor>) -> Tensor {
    let (rows, offsets) = (beside(table, rows), beside(table, offsets));
    Tensor::internal_embedding_bag_forward_only(
        table, &rows, &offsets, false, 0, false, weights, true, -1,
    )
    .0
}

impl Bags {
    pub fn clear(&mut self) {
        self.rows.clear();
        self.offsets.truncate(1);
    }

    pub fn add(&mut self, rows: impl IntoIterator<Item = i32>) {
        self.rows.extend(rows);
        self.offsets.push(self.rows.len() as i32);
    }

    pub fn sums(&self, table: &Tensor) -> Tensor {
        bag_sums(table, &self.rows, &self.offsets, None)
    }

    /// The transpose, by counting sort: bag `n` of the result lists the bags that hold row `n`.
    pub fn transposed(&self, row_count: usize) -> Self {
        let mut offsets = vec![0; row_count + 2];
        self.rows.iter().for_each(|&row| offsets[row as usize + 2] += 1);
        (2..offsets.len()).for_each(|row| offsets[row] += offsets[row - 1]);
        let mut rows = vec![0; self.rows.len()];
        for (bag, ends) in self.offsets.windows(2).enumerate() {
            for &row in &self.rows[ends[0] as usize..ends[1] as usize] {
                let next = &mut offsets[row as usize + 1];
                rows[*next as usize] = bag as i32;
                *next += 1;
            }
        }
        offsets.pop();
        Self { rows, offsets }
    }
}
