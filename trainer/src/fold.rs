//! A table's feature factorisation: each row that plays is the sum of some training rows.

use agoge_net::features::RowTable;

use crate::bags::Bags;
use crate::matrix::Matrix;
use crate::parameters::RowGradients;

/// The training rows that add up to each playing row. The first is the row's own, and has its number.
pub struct Fold {
    pub parts: Bags,
    shared_rows: usize,
}

/// The playing rows that one batch uses, which are a small share of a table's.
pub struct UsedRows {
    /// Their numbers, in rising order.
    numbers: Vec<u32>,
    pub weights: Matrix,
}

impl Fold {
    pub fn new(table: &RowTable) -> Self {
        let mut parts = Bags::default();
        (0..table.rows()).for_each(|row| parts.add(table.parts(row).map(|part| part as u32)));
        Self { parts, shared_rows: table.training_rows() - table.rows() }
    }

    /// Sums the playing rows that `rows` names, and renumbers `rows` to be their places in the result.
    pub fn gather(&self, table: &Matrix, rows: &mut [u32]) -> UsedRows {
        let mut places = vec![0; self.parts.len()];
        rows.iter().for_each(|&row| places[row as usize] = 1);
        let (mut numbers, mut parts) = (Vec::new(), Bags::default());
        for (row, place) in places.iter_mut().enumerate().filter(|(_, used)| **used == 1) {
            *place = numbers.len() as u32;
            numbers.push(row as u32);
            parts.add(self.parts.bag(row).iter().copied());
        }
        rows.iter_mut().for_each(|row| *row = places[*row as usize]);
        UsedRows { numbers, weights: parts.sums(table) }
    }

    /// Carries the gradient of the used rows back to the training rows: their own, and the shared ones.
    pub fn spread(&self, used: UsedRows, by_used: Matrix) -> [RowGradients; 2] {
        let (first, mut shares) = (self.parts.len() as u32, Bags::default());
        for &row in &used.numbers {
            shares.add(self.parts.bag(row as usize)[1..].iter().map(|part| part - first));
        }
        let shared = RowGradients {
            rows: (first..first + self.shared_rows as u32).collect(),
            values: shares.transposed(self.shared_rows).sums(&by_used),
        };
        [RowGradients { rows: used.numbers, values: by_used }, shared]
    }
}
