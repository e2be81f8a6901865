//! A table's feature factorisation: each row that plays is the sum of some training rows.

use std::collections::HashMap;

use agoge_net::features::RowTable;

use crate::bags::Bags;
use crate::matrix::Matrix;
use crate::parameters::RowGradients;

/// The pace of a tied table's own rows. Each is seen in few games, whose luck it would learn at the shared rows' pace.
const TIED_OWN_PACE: f32 = 0.25;

/// The training rows that add up to each playing row. The first is the row's own, and has its number.
pub struct Fold {
    pub parts: Bags,
    shared_rows: usize,
    training_rows: usize,
    /// For each playing row, whether it is the sum of its parts with each pair of their lanes exchanged.
    pub is_crossed: Vec<bool>,
    own_pace: f32,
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
        Self {
            parts,
            shared_rows: table.training_rows() - table.rows(),
            training_rows: table.training_rows(),
            is_crossed: vec![false; table.rows()],
            own_pace: 1.0,
        }
    }

    /// A fold in which a row that has a twin takes the twin's shared rows, crossed. Half of the units can then
    /// see the board as the other half would if the enemy were to move, so a game teaches both sides' rows.
    pub fn tied(table: &RowTable, twins: &[Option<usize>]) -> Self {
        let (mut parts, mut numbers) = (Bags::default(), HashMap::new());
        for (row, twin) in twins.iter().enumerate() {
            let shared = table.parts(twin.unwrap_or(row)).skip(1).map(|part| {
                let next = table.rows() + numbers.len();
                *numbers.entry(part).or_insert(next)
            });
            parts.add([row].into_iter().chain(shared).map(|part| part as u32));
        }
        Self {
            parts,
            shared_rows: numbers.len(),
            // A checkpoint's size is all that tells its fold, so this is always more than an untied table has.
            training_rows: table.training_rows() + 1,
            is_crossed: twins.iter().map(Option::is_some).collect(),
            own_pace: TIED_OWN_PACE,
        }
    }

    /// Training rows that add up to these playing rows.
    pub fn training_table(&self, playing: &[f32], columns: usize) -> Matrix {
        let mut table = Matrix::starting_with(playing, self.training_rows, columns);
        self.cross(0..self.parts.len() as u32, &mut table);
        table
    }

    /// All the playing rows.
    pub fn playing_table(&self, training: &Matrix) -> Matrix {
        let mut table = self.parts.sums(training);
        self.cross(0..self.parts.len() as u32, &mut table);
        table
    }

    /// Exchanges the lanes of a matrix's crossed rows. `numbers` says which playing row each one is.
    fn cross(&self, numbers: impl Iterator<Item = u32>, matrix: &mut Matrix) {
        for (row, lanes) in numbers.zip(matrix.lanes.chunks_mut(matrix.stride)) {
            if self.is_crossed[row as usize] {
                lanes.chunks_exact_mut(2).for_each(|pair| pair.swap(0, 1));
            }
        }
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
        let mut weights = parts.sums(table);
        self.cross(numbers.iter().copied(), &mut weights);
        UsedRows { numbers, weights }
    }

    /// Carries the gradient of the used rows back to the training rows: their own, and the shared ones.
    pub fn spread(&self, used: UsedRows, mut by_used: Matrix) -> [RowGradients; 2] {
        self.cross(used.numbers.iter().copied(), &mut by_used);
        let (first, mut shares) = (self.parts.len() as u32, Bags::default());
        for &row in &used.numbers {
            shares.add(self.parts.bag(row as usize)[1..].iter().map(|part| part - first));
        }
        let shared = RowGradients {
            rows: (first..first + self.shared_rows as u32).collect(),
            values: shares.transposed(self.shared_rows).sums(&by_used),
            pace: 1.0,
        };
        [RowGradients { rows: used.numbers, values: by_used, pace: self.own_pace }, shared]
    }
}
