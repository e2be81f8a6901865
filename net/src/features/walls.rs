//! A wall as the net sees it: where it goes, whom it shields, and whom it hinders.

use agoge_engine::{Bitboard, Board, BySide, Color, Move, MoveKind, Position, Rules, Square};

use super::labels::{Axes, listed, numbered};
use super::{Encoder, Layout, MoveRows, Threats};

/// The buckets for the moves that a wall costs one side. The last takes all higher counts.
const HINDRANCES: usize = 10;
/// The buckets for the pieces or the walls next to a square, and for its distance from a vital piece.
const CROWDS: usize = 4;
const DISTANCES: usize = 4;

/// The first row of each block for placing a wall.
pub(super) struct WallIndex {
    /// The input that is on between a piece's move and its wall.
    pub awaited: u32,
    targets: u32,
    shields: u32,
    /// The number in the block of shields of a wall that shields nothing.
    unshielded: u32,
    hindrances: u32,
    neighbours: u32,
}

impl WallIndex {
    /// Gives `None`, and adds no rows, unless the players place walls.
    #[inline(never)]
    pub fn new<B: Bitboard>(rules: &Rules<B>, axes: &Axes, layout: &mut Layout) -> Option<Self> {
        let (armies, moves) = (&axes.armies, &mut layout.moves);
        let shielded = [&axes.slots[..], &listed(&["nothing"])].concat();
        let [enemy_moves, own_moves] =
            ["enemy moves", "own moves"].map(|name| numbered(name, HINDRANCES));
        let [enemies, friends, walls] =
            ["enemies", "friends", "walls"].map(|name| numbered(name, CROWDS));
        let distance = numbered("from vital", DISTANCES);
        rules.definition().places_walls().then(|| Self {
            awaited: layout.inputs.add_block("wall awaited", &[armies], &[]),
            targets: moves.add_block("wall target", &[armies, &axes.squares], &[&[0]]),
            shields: moves.add_block(
                "wall shields",
                &[&shielded, &numbered("defended", 2)],
                &[&[0]],
            ),
            unshielded: axes.slots.len() as u32,
            hindrances: moves.add_block(
                "wall hinders",
                &[armies, &enemy_moves, &own_moves],
                &[&[0, 1], &[0, 2]],
            ),
            neighbours: moves.add_block(
                "wall beside",
                &[armies, &enemies, &friends, &walls, &distance],
                &[&[0, 1], &[0, 2], &[0, 3], &[0, 4]],
            ),
        })
    }
}

impl<B: Bitboard> Encoder<'_, B> {
    /// Fills in the rows of those `moves` that place a wall.
    #[inline(never)]
    pub(super) fn wall_rows(
        &self,
        index: &WallIndex,
        position: &Position<B>,
        threats: &Threats<B>,
        moves: &[Move],
        rows: &mut [MoveRows],
    ) {
        if moves.iter().all(|mv| mv.kind() != MoveKind::Wall) {
            return;
        }
        let (rules, us) = (self.rules, position.side_to_move());
        let (view, board) = (self.perspectives.of(position, us), rules.board());
        let mut lost_moves = BySide([[0; Board::MAX_SQUARES]; 2]);
        let mut shielded = B::per_square(B::EMPTY);
        for side in Color::BOTH {
            position.each_obstruction(rules, side, |wall, quiet, captures| {
                lost_moves[side][wall.index()] += (quiet | captures).count();
                shielded.as_mut()[wall.index()] |= captures & position.own(us);
            });
        }
        let is_vital = |square| rules.is_vital(position.piece(square).kind());
        let worth = |&square: &Square| {
            (
                is_vital(square),
                self.order.armies[us].iter().position(|&piece| piece == position.piece(square)),
            )
        };
        let vital = position.own(!us).filter(is_vital);
        for (mv, rows) in moves.iter().zip(rows).filter(|(mv, _)| mv.kind() == MoveKind::Wall) {
            let wall = mv.to();
            let shield = match shielded.as_ref()[wall.index()].squares().max_by_key(worth) {
                Some(at) => 2 * view.slot(position.piece(at)) + threats.by[us].once().bit(at),
                None => 2 * index.unshielded,
            };
            let mut hindrance = view.army;
            for side in [!us, us] {
                hindrance = hindrance * HINDRANCES as u32
                    + lost_moves[side][wall.index()].min(HINDRANCES as u32 - 1);
            }
            let mut crowd = view.army;
            for set in [position.own(!us), position.own(us), position.walls()] {
                crowd = crowd * CROWDS as u32
                    + (set & self.moves.beside(wall)).count().min(CROWDS as u32 - 1);
            }
            let steps = vital.squares().map(|at| u32::from(board.distance(at, wall))).min();
            let distance = steps.unwrap_or(u32::MAX).min(DISTANCES as u32) - 1;
            *rows = [
                index.targets + view.army * board.area() as u32 + view.square(wall),
                index.shields + shield,
                index.hindrances + hindrance,
                index.neighbours + crowd * DISTANCES as u32 + distance,
            ];
        }
    }
}
