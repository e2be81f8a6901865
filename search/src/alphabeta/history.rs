//! The history heuristic: which moves have caused cut-offs in this search, which the policy cannot know.

use agoge_engine::{Bitboard, Move, Position};

const INDEX_BITS: u32 = 14;
const TABLES: usize = 4;
/// The size to which an entry tends if its move always causes a cut-off, or never does.
const FULL: i32 = 1 << 14;

/// A hash of a move and the piece that makes it.
#[derive(Clone, Copy, Default)]
pub struct MoveKey(u32);

impl MoveKey {
    #[inline(always)]
    pub fn new<B: Bitboard>(position: &Position<B>, mv: Move) -> Self {
        let pieces = 2 * position.mover(mv).index() + usize::from(position.at(mv.to()).is_some());
        Self((mv.to_bits() ^ (pieces as u32).rotate_right(9)).wrapping_mul(0x9e37_79b9))
    }

    #[inline(always)]
    pub fn bits(self) -> u32 {
        self.0
    }
}

/// The circumstances of a move, each of which has a table of its own.
#[derive(Clone, Copy, Default)]
pub struct Context {
    /// The moves one ply and two plies before it.
    pub preceding: [MoveKey; 2],
    pub pawn_key: u32,
}

/// Hash tables with no check, since a collision only blurs the order of moves.
#[derive(Clone)]
pub struct CutoffHistory(Box<[[i16; 1 << INDEX_BITS]; TABLES]>);

impl Default for CutoffHistory {
    fn default() -> Self {
        Self(Box::new([[0; 1 << INDEX_BITS]; TABLES]))
    }
}

#[inline(always)]
fn indices(mv: MoveKey, Context { preceding: [last, own], pawn_key }: Context) -> [usize; TABLES] {
    let index = |key: u32| ((mv.0 ^ key.rotate_left(7)) >> (32 - INDEX_BITS)) as usize;
    [0, last.0, own.0, pawn_key].map(index)
}

impl CutoffHistory {
    /// A move's record, from -1 to 1.
    #[inline(always)]
    pub fn of(&self, mv: MoveKey, context: Context) -> f32 {
        let entries = self.0.iter().zip(indices(mv, context));
        entries.map(|(table, index)| i32::from(table[index])).sum::<i32>() as f32
            / (TABLES as i32 * FULL) as f32
    }

    /// Notes whether a move that was searched to this depth caused the cut-off.
    pub fn note(&mut self, mv: MoveKey, context: Context, depth: i32, did_cut: bool) {
        let step = (500 * depth).min(FULL / 3);
        for (table, index) in self.0.iter_mut().zip(indices(mv, context)) {
            let (entry, aim) = (i32::from(table[index]), if did_cut { FULL } else { -FULL });
            table[index] = (entry + (aim - entry) * step / FULL) as i16;
        }
    }
}
