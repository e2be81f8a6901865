//! The shape of a net's inputs and outputs, which follows from the rules.

use std::collections::HashMap;

use super::labels::Axis;

/// The label that takes each one's place along an axis.
pub(super) type Relabelling<'a> = HashMap<&'a String, &'a String>;

/// The rows of one table, with their names and their feature factorisation. In training, a row is
/// the sum of its own weights and of some that it shares with rows like it. The shared weights
/// learn from every such row, and so much sooner.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RowTable {
    /// The shared rows that each row adds to its own weights.
    shares: Vec<Vec<u32>>,
    shared_rows: u32,
    /// The name and the axes of each block of rows, in order.
    blocks: Vec<(String, Vec<Axis>)>,
}

impl RowTable {
    pub fn rows(&self) -> usize {
        self.shares.len()
    }

    /// The number of rows in training: every row's own weights, followed by the shared ones.
    pub fn training_rows(&self) -> usize {
        self.rows() + self.shared_rows as usize
    }

    /// The training rows whose sum is this row.
    pub fn parts(&self, row: usize) -> impl Iterator<Item = usize> {
        let shared = self.shares[row].iter().map(|&nth| self.rows() + nth as usize);
        [row].into_iter().chain(shared)
    }

    /// What each row means, in order, such as `target/either/own N/e4`. A row of a net for other rules
    /// that has the same name means the same.
    pub fn names(&self) -> impl Iterator<Item = String> {
        self.blocks.iter().flat_map(|(name, axes)| {
            axes.iter().fold(vec![name.clone()], |names, axis| {
                let longer = names
                    .iter()
                    .flat_map(|name| axis.iter().map(move |label| format!("{name}/{label}")));
                longer.collect()
            })
        })
    }

    /// For each row whose first label `first` changes, the row of its block that has that new label, and
    /// the later ones as `later` changes them.
    pub(super) fn relabelled(
        &self,
        first: &Relabelling,
        later: &Relabelling,
    ) -> Vec<Option<usize>> {
        let mut rows = Vec::with_capacity(self.rows());
        for (_, axes) in &self.blocks {
            let mut cells = vec![Some(0)];
            for (nth, axis) in axes.iter().enumerate() {
                let index = |label: &String| {
                    let new = if nth == 0 {
                        *first.get(label)?
                    } else {
                        later.get(label).map_or(label, |new| *new)
                    };
                    axis.iter().position(|other| other == new)
                };
                let indices: Vec<_> = axis.iter().map(index).collect();
                let within = |cell: Option<usize>| {
                    indices.iter().map(move |&index| Some(cell? * axis.len() + index?))
                };
                cells = cells.into_iter().flat_map(within).collect();
            }
            let start = Some(rows.len()).filter(|_| !axes.is_empty());
            rows.extend(cells.into_iter().map(|cell| Some(start? + cell?)));
        }
        rows
    }

    /// Appends a row for each cell of an array with these axes, and gives the first one's number.
    /// Each sharing lists some of the axes: the cells that agree on those share a row.
    pub(super) fn add_block(&mut self, name: &str, axes: &[&Axis], sharings: &[&[usize]]) -> u32 {
        self.blocks.push((name.to_owned(), axes.iter().map(|&axis| axis.clone()).collect()));
        let (first, axes): (_, Vec<usize>) =
            (self.rows(), axes.iter().map(|axis| axis.len()).collect());
        self.shares.resize(first + axes.iter().product::<usize>(), Vec::new());
        let stride = |axis: usize| axes[axis + 1..].iter().product::<usize>();
        for kept in sharings {
            for (cell, shares) in self.shares[first..].iter_mut().enumerate() {
                let place =
                    |nth, &axis: &usize| nth * axes[axis] + cell / stride(axis) % axes[axis];
                shares.push(self.shared_rows + kept.iter().fold(0, place) as u32);
            }
            self.shared_rows += kept.iter().map(|&axis| axes[axis] as u32).product::<u32>();
        }
        first as u32
    }
}

/// A block of rows that is indexed along its axes. An index past an axis's end counts as its last.
pub(super) struct Block<const N: usize> {
    first: u32,
    sizes: [usize; N],
}

impl<const N: usize> Block<N> {
    /// Adds the block to a table, as [`RowTable::add_block`] does.
    pub fn new(table: &mut RowTable, name: &str, axes: [&Axis; N], sharings: &[&[usize]]) -> Self {
        Self { first: table.add_block(name, &axes, sharings), sizes: axes.map(Vec::len) }
    }

    #[inline(always)]
    pub fn row(&self, indices: [usize; N]) -> u32 {
        let cell = |cell, (index, &size): (usize, &usize)| cell * size + index.min(size - 1);
        self.first + indices.into_iter().zip(&self.sizes).fold(0, cell) as u32
    }
}

/// The two tables of a sparse net: one for what is on the board, and one for the actions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    pub inputs: RowTable,
    pub moves: RowTable,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::features::labels::numbered;

    #[test]
    fn cells_share_a_row_when_they_agree_on_its_axes() {
        let mut table = RowTable::default();
        let (rows, columns) = (numbered("row", 2), numbered("column", 3));
        assert_eq!(
            (
                table.add_block("bias", &[], &[]),
                table.add_block("cell", &[&rows, &columns], &[&[0], &[1]])
            ),
            (0, 1)
        );
        assert_eq!(table.names().step_by(6).collect::<Vec<_>>(), ["bias", "cell/row=1/column=2"]);
        let parts = |row| table.parts(row).collect::<Vec<_>>();
        assert_eq!([parts(0), parts(1), parts(6)], [vec![0], vec![1, 7, 9], vec![6, 8, 11]]);
        assert_eq!(table.training_rows(), 12);
    }
}
