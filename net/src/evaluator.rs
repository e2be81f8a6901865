//! The interface through which a search uses a net.

use agoge_engine::fog::{Memory, Snapshot};
use agoge_engine::{Bitboard, Move, Position};

/// A win-draw-loss estimate of a position, for the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Evaluation {
    /// The chance of a win less the chance of a loss.
    pub value: f32,
    /// The chance of a draw.
    pub draw: f32,
}

impl Evaluation {
    /// The chances of a win, a draw and a loss.
    pub fn chances(self) -> [f32; 3] {
        [(1.0 - self.draw + self.value) / 2.0, self.draw, (1.0 - self.draw - self.value) / 2.0]
    }
}

/// The centipawns for each unit of a value's inverse hyperbolic tangent, so that 300 is a score of 75%.
pub const CENTIPAWN_SCALE: f32 = 546.0;

/// Converts a value from -1 to 1 into centipawns.
pub fn centipawns(value: f32) -> i32 {
    (CENTIPAWN_SCALE * value.clamp(-0.999, 0.999).atanh()).round() as i32
}

/// The source of a search's values and policies. The policy is a separate call, since most leaves
/// are never visited again and so never need one. Each further thread of a search gets a clone.
pub trait Evaluator<B: Bitboard>: Clone + Send {
    fn evaluate(&mut self, position: &Position<B>) -> Evaluation;
    /// Replaces `logits` with one for each of the position's [decisions](Position::decisions).
    fn logits(&mut self, position: &Position<B>, moves: &[Move], logits: &mut Vec<f32>);

    /// Whether an evaluation takes about a microsecond. Alpha-beta needs more of them than MCTS does.
    fn is_cheap(&self) -> bool {
        true
    }
}

/// An evaluator whose policy can also work from one side's view in the fog.
pub trait FogEvaluator<B: Bitboard>: Evaluator<B> {
    /// Replaces `logits` with one for each move, from what the mover sees and remembers.
    fn view_logits(
        &mut self,
        snapshot: &Snapshot<B>,
        memory: Option<&Memory<B>>,
        moves: &[Move],
        logits: &mut Vec<f32>,
    );
}

/// A hash that is equal for positions with the same inputs and the same moves.
#[inline(always)]
pub(crate) fn cache_key<B: Bitboard>(position: &Position<B>) -> u64 {
    let clocks = u64::from(position.clock())
        | u64::from(position.count_left().map_or(0, |left| left + 1)) << 16;
    position.key() ^ clocks.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
