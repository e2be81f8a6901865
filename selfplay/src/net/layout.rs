//! The shape of a net's tables, which follows from the rules.

/// A piece is attacked or not, and defended or not.
pub const THREAT_STATES: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The first so many inputs are pieces on squares, in runs of one for each threat state.
    pub board_inputs: usize,
    /// For each input, the group that it shares with its like on other squares.
    pub groups: Vec<u32>,
    pub group_count: usize,
    pub move_rows: usize,
}

impl Layout {
    pub fn inputs(&self) -> usize {
        self.groups.len()
    }

    /// Appends so many inputs, all of one new group.
    pub(super) fn add_group(&mut self, inputs: usize) {
        self.groups.resize(self.groups.len() + inputs, self.group_count as u32);
        self.group_count += 1;
    }

    /// How many pairs of piece and square there are.
    pub fn placements(&self) -> usize {
        self.board_inputs / THREAT_STATES
    }

    /// The piece and square of an input, without its threat state.
    #[inline]
    pub fn placement(&self, input: u32) -> Option<u32> {
        ((input as usize) < self.board_inputs).then_some(input / THREAT_STATES as u32)
    }
}
