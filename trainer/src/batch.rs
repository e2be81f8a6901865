//! A batch of positions as flat lists of row numbers, ready to become tensors.

use agoge_engine::{Bitboard, Move};
use agoge_selfplay::net::{Encoder, Layout, MoveRows, MoveScratch};

use crate::window::Sample;

/// Lists of row numbers, end to end, in the form that `embedding_bag` takes.
#[derive(Default)]
pub struct Bags {
    pub rows: Vec<i32>,
    /// Where each bag starts, and then where the last one ends.
    pub offsets: Vec<i32>,
}

impl Bags {
    fn clear(&mut self) {
        self.rows.clear();
        self.offsets.clear();
        self.offsets.push(0);
    }

    fn close_bag(&mut self) {
        self.offsets.push(self.rows.len() as i32);
    }

    /// Adds a bag with the rows of these inputs.
    pub fn add_inputs(&mut self, layout: &Layout, inputs: impl IntoIterator<Item = u32>) {
        for input in inputs {
            body_rows(layout, input).for_each(|row| self.rows.push(row as i32));
        }
        self.close_bag();
    }

    /// For each of `row_count` rows, the bags that hold it: a counting sort.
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

/// In training, an input's row is the sum of its own, one for its piece and square, and one for
/// its group. The shared rows learn from every input like it, and so much sooner.
fn body_rows(layout: &Layout, input: u32) -> impl Iterator<Item = u32> + use<> {
    let inputs = layout.inputs() as u32;
    let placement = layout.placement(input).map(|row| inputs + layout.group_count as u32 + row);
    [input, inputs + layout.groups[input as usize]].into_iter().chain(placement)
}

pub fn body_row_count(layout: &Layout) -> usize {
    layout.inputs() + layout.group_count + layout.placements()
}

#[derive(Default)]
pub struct Batch {
    /// For each position, its rows of the body's table. In the fog those are for the value alone,
    /// and each is followed by a bag for the mover's view, from which the policy comes.
    pub body: Bags,
    /// `[positions, groups]`: how many inputs of each group are active.
    pub group_counts: Vec<f32>,
    /// For each move of each position, its rows of the move table.
    pub moves: Bags,
    /// Where each position's moves start, and then where the last one's end.
    pub move_offsets: Vec<i32>,
    /// For each move, its position.
    pub move_owners: Vec<i32>,
    /// For each move, its share of the search's policy.
    pub policy: Vec<f32>,
    /// `[positions, 3]`: win, draw and loss.
    pub outcomes: Vec<f32>,
    inputs: Vec<u32>,
    legal: Vec<Move>,
    move_rows: Vec<MoveRows>,
}

impl Batch {
    pub fn positions(&self) -> usize {
        self.outcomes.len() / 3
    }

    pub fn fill<'a, B: Bitboard>(
        &mut self,
        encoder: &Encoder<B>,
        samples: impl Iterator<Item = Sample<'a, B>>,
    ) {
        self.body.clear();
        self.moves.clear();
        self.group_counts.clear();
        self.move_offsets.clear();
        self.move_offsets.push(0);
        self.move_owners.clear();
        self.policy.clear();
        self.outcomes.clear();
        let mut scratch = MoveScratch::default();
        samples.for_each(|sample| self.add(encoder, &sample, &mut scratch));
    }

    fn add<B: Bitboard>(
        &mut self,
        encoder: &Encoder<B>,
        sample: &Sample<B>,
        scratch: &mut MoveScratch<B>,
    ) {
        let (layout, position) = (encoder.layout(), &sample.position);
        let mut attacks = encoder.inputs(position, &mut self.inputs);
        let first_count = self.group_counts.len();
        self.group_counts.resize(first_count + layout.group_count, 0.0);
        for &input in &self.inputs {
            self.group_counts[first_count + layout.groups[input as usize] as usize] += 1.0;
        }
        self.body.add_inputs(layout, self.inputs.iter().copied());
        let snapshot = encoder
            .rules()
            .has_fog()
            .then(|| position.snapshot(encoder.rules(), position.side_to_move()));
        if let Some(snapshot) = &snapshot {
            attacks = encoder.fog_inputs(snapshot, sample.memory, &mut self.inputs);
            self.body.add_inputs(layout, self.inputs.iter().copied());
        }

        position.fill_legal_moves(encoder.rules(), &mut self.legal);
        self.move_rows.clear();
        let seen = snapshot.as_ref().map_or(position, |snapshot| snapshot.visible());
        encoder.move_rows(seen, attacks, &self.legal, scratch, &mut self.move_rows);
        for rows in &self.move_rows {
            self.moves.rows.extend(rows.map(|row| row as i32));
            self.moves.close_bag();
        }
        let (first_move, end) = (self.policy.len(), self.policy.len() + self.legal.len());
        self.move_owners.resize(end, self.positions() as i32);
        self.move_offsets.push(end as i32);
        self.policy.resize(end, 0.0);
        let total: f32 = sample.policy.iter().map(|&(_, weight)| f32::from(weight)).sum();
        for &(mv, weight) in sample.policy {
            if let Some(nth) = self.legal.iter().position(|&legal| legal == mv) {
                self.policy[first_move + nth] = f32::from(weight) / total.max(1.0);
            }
        }

        let (value, draw) = (sample.target.value, sample.target.draw);
        self.outcomes.extend([(1.0 - draw + value) / 2.0, draw, (1.0 - draw - value) / 2.0]);
    }
}
