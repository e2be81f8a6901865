//! A batch of positions as flat lists of row numbers.

use agoge_engine::{Bitboard, Move, Position};
use agoge_net::Evaluation;
use agoge_net::features::{Encoder, MoveRows, Threats};

use crate::bags::Bags;
use crate::targets::Targets;

/// One training batch for the sparse net.
pub struct Batch {
    /// Each position's bag of active inputs. In the fog and with officers a position has two: the
    /// first feeds the value head, and the second, the acting seat's view, feeds the policy head.
    pub body: Bags,
    /// Each move of each position, as its rows of the move table.
    pub moves: Vec<MoveRows>,
    pub targets: Targets,
    /// The value targets, `[positions, 3]`: the probabilities of a win, a draw and a loss.
    pub outcomes: Vec<f32>,
    inputs: Vec<u32>,
    legal: Vec<Move>,
    move_rows: Vec<MoveRows>,
}

impl Batch {
    pub fn new(targets: Targets) -> Self {
        let (body, moves, outcomes, inputs, legal, move_rows) = Default::default();
        Self { body, moves, targets, outcomes, inputs, legal, move_rows }
    }

    /// Ends a position with its value target, once its inputs, moves and policy targets are added.
    pub fn close(&mut self, target: Evaluation) {
        self.outcomes.extend(target.chances());
    }

    pub fn positions(&self) -> usize {
        self.outcomes.len() / 3
    }

    /// Adds a bag of the inputs that `encode` writes.
    #[inline(always)]
    pub fn add_inputs(&mut self, encode: impl FnOnce(&mut Vec<u32>)) {
        encode(&mut self.inputs);
        self.body.add(self.inputs.iter().copied());
    }

    /// Adds the legal moves of `position`, encoded on the board that the mover has `seen`, with the
    /// search's `policy` as their targets. `threats` must be those of `seen`.
    #[inline(always)]
    pub fn add_moves<B: Bitboard>(
        &mut self,
        encoder: &Encoder<B>,
        [position, seen]: [&Position<B>; 2],
        threats: &Threats<B>,
        policy: &[(Move, u8)],
    ) {
        position.fill_decisions(encoder.rules(), &mut self.legal);
        encoder.move_rows(seen, threats, &self.legal, &mut self.move_rows);
        self.moves.extend_from_slice(&self.move_rows);
        self.targets.add_policy(&self.legal, policy);
    }
}
