//! A position as planes of the board, from the mover's side, and a move as two cells of the output.
//!
//! Stored nets name this feature set. A change to any plane's number needs a new name.

use agoge_engine::{Bitboard, Board, Color, Move, MoveKind, Piece, Position, Rules, Square};

use crate::perspective::Perspectives;

/// The name by which stored nets ask for these planes.
pub const FEATURE_SET: &str = "planes-1";
/// The byte that stands for 1.0 in an input plane.
pub const PLANE_UNIT: u8 = 16;

/// The input planes that come before the pieces'. The first marks the board against its padding and its walls,
/// and is twice as bright where a wall is about to be placed.
mod input {
    pub const BOARD: usize = 0;
    pub const ARMY: usize = 1;
    pub const CLOCK: usize = 2;
    pub const CASTLING: usize = 3;
    pub const EN_PASSANT: usize = 4;
    pub const CHECKS: usize = 5;
    pub const COUNTING: usize = 7;
    pub const PIECES: usize = 8;
}

/// The fixed output planes. After them come planes for each new piece and for each step from one
/// square to another.
mod output {
    pub const ARRIVAL: u32 = 0;
    pub const CASTLING: u32 = 1;
    pub const DROP: u32 = 2;
    /// A pass, or a step that no piece usually makes.
    pub const OTHER: u32 = 3;
    pub const NEW_PIECES: u32 = 4;
}

/// The board's size, and the numbers of input and output planes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub files: usize,
    pub ranks: usize,
    pub inputs: usize,
    pub outputs: usize,
}

impl Grid {
    pub fn area(self) -> usize {
        self.files * self.ranks
    }
}

/// Positions for the net to evaluate.
#[derive(Clone, Default)]
pub struct Leaves {
    /// The input planes, `[leaves, inputs, ranks, files]`.
    pub planes: Vec<u8>,
    /// Each move's two cells of `[leaves, outputs, ranks, files]`, whose sum is its logit.
    pub moves: Vec<[i32; 2]>,
    /// Where each leaf's moves end.
    pub move_ends: Vec<usize>,
}

impl Leaves {
    pub fn append(&mut self, grid: Grid, leaf: &Self) {
        let first_cell = (self.move_ends.len() * grid.outputs * grid.area()) as i32;
        self.planes.extend(&leaf.planes);
        self.moves.extend(leaf.moves.iter().map(|cells| cells.map(|cell| first_cell + cell)));
        self.move_ends.push(self.moves.len());
    }
}

/// Turns the positions of one set of rules into planes.
pub struct PlaneEncoder<'r, B: Bitboard> {
    pub rules: &'r Rules<B>,
    perspectives: Perspectives<B>,
    pub grid: Grid,
    /// The output plane of each step, by [`step`].
    steps: Vec<u32>,
    /// The output plane of each piece that a move can put on the board, by its slot in the
    /// perspective.
    new_pieces: Vec<u32>,
}

/// The number of the displacement from one square to another.
fn step(board: Board, from: u32, to: u32) -> usize {
    let (files, ranks) = (u32::from(board.files), u32::from(board.ranks));
    ((ranks + to / files - from / files) * 2 * files + files + to % files - from % files) as usize
}

impl<'r, B: Bitboard> PlaneEncoder<'r, B> {
    /// Gives `None` if the game has hidden information, which no plane can show.
    #[inline(never)]
    pub fn new(rules: &'r Rules<B>) -> Option<Self> {
        let perspectives =
            rules.game_type().perfect_information.then(|| Perspectives::new(rules))?;
        let (board, mut outputs) = (rules.board(), output::NEW_PIECES);
        let mut number = |plane: &mut u32| {
            if *plane == output::OTHER {
                (*plane, outputs) = (outputs, outputs + 1);
            }
        };
        let (mut steps, mut new_pieces) =
            (vec![output::OTHER; 4 * board.area()], vec![output::OTHER; perspectives.slots]);
        for side in Color::BOTH {
            for (view, piece) in perspectives
                .both(side)
                .iter()
                .flat_map(|view| rules.pieces_of(side).map(move |piece| (view, piece)))
            {
                number(&mut new_pieces[view.slot(piece) as usize]);
                for from in board.squares() {
                    for to in rules.range(piece, from).squares() {
                        number(&mut steps[step(board, view.square(from), view.square(to))]);
                    }
                }
            }
        }
        let inputs =
            input::PIECES + perspectives.slots * (1 + usize::from(rules.definition().uses_hands()));
        let grid = Grid {
            files: board.files.into(),
            ranks: board.ranks.into(),
            inputs,
            outputs: outputs as usize,
        };
        Some(Self { rules, perspectives, grid, steps, new_pieces })
    }

    /// Encodes a position and its legal moves as a batch of one leaf.
    #[inline(never)]
    pub fn leaf(&self, position: &Position<B>, moves: &[Move]) -> Leaves {
        let (us, def, grid) = (position.side_to_move(), self.rules.definition(), self.grid);
        let (view, area) = (self.perspectives.of(position, us), grid.area());
        let mut planes = vec![0; grid.inputs * area];
        let mut mark = |plane: usize, square: Square| {
            planes[plane * area + view.square(square) as usize] = PLANE_UNIT
        };
        position
            .pieces()
            .for_each(|(square, piece)| mark(input::PIECES + view.slot(piece) as usize, square));
        (position.castling_squares() | position.gates())
            .squares()
            .for_each(|square| mark(input::CASTLING, square));
        position.en_passant_squares().squares().for_each(|square| mark(input::EN_PASSANT, square));
        let mut fill = |plane: usize, level: f32| {
            planes[plane * area..][..area].fill((level * f32::from(PLANE_UNIT)) as u8)
        };
        fill(input::BOARD, 1.0);
        fill(input::ARMY, view.army as f32);
        fill(
            input::CLOCK,
            (f32::from(position.clock()) / f32::from(def.n_move_rule.max(1))).min(2.0),
        );
        fill(
            input::COUNTING,
            position.count_left().map_or(0.0, |left| 2.0 / (1.0 + f32::from(left)).sqrt()),
        );
        for (nth, side) in [us, !us].into_iter().enumerate() {
            fill(input::CHECKS + nth, f32::from(position.checks_left(side)) / 4.0);
            for (kind, count) in position.hand(side).filter(|_| def.uses_hands()) {
                let slot = view.slot(Piece::new(side, kind)) as usize;
                fill(input::PIECES + self.perspectives.slots + slot, f32::from(count) / 2.0);
            }
        }
        for wall in position.walls().squares() {
            planes[input::BOARD * area + view.square(wall) as usize] = 0;
        }
        for open in position.open_walls().squares() {
            planes[input::BOARD * area + view.square(open) as usize] = 2 * PLANE_UNIT;
        }
        let cells = |&mv: &Move| {
            let (from, to) = (view.square(mv.from()), view.square(mv.to()));
            let (departure, origin) = match mv.kind() {
                MoveKind::Castling => (output::CASTLING, to),
                MoveKind::Drop | MoveKind::Wall => (output::DROP, to),
                MoveKind::SideCapture => {
                    (output::OTHER, view.square(mv.side_victim().unwrap_or(mv.to())))
                }
                _ => (self.steps[step(self.rules.board(), from, to)], from),
            };
            let new_piece = |kind| self.new_pieces[view.slot(Piece::new(us, kind)) as usize];
            let arrival = match mv.gate() {
                Some((kind, square)) => (new_piece(kind), view.square(square)),
                None => (mv.new_kind().map_or(output::ARRIVAL, new_piece), to),
            };
            [(departure, origin), arrival]
                .map(|(plane, square)| (plane * area as u32 + square) as i32)
        };
        Leaves { planes, moves: moves.iter().map(cells).collect(), move_ends: vec![moves.len()] }
    }
}
