//! Where each piece can go from each square.

use super::KindInfo;
use crate::definition::betza::{self, Gait, Leg, Route};
use crate::definition::{Definition, Region, Slot};
use crate::{Bitboard, Board, BySide, Color, Kind, Piece, Square};

/// The targets of one piece's leaps and slides from one square. A slide also needs a clear straight
/// line to its target.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Reach<B> {
    pub leap_quiet: B,
    pub leap_capture: B,
    pub slide_quiet: B,
    pub slide_capture: B,
}

/// A move to one target that is neither a leap nor a slide: a hop, a nightrider's ride, a lame bent
/// leap, a slide round a cylinder or a move of several legs.
#[derive(Clone, Copy)]
pub struct Path<B> {
    pub target: Square,
    /// Squares that must be empty.
    pub clear: B,
    /// Squares that must be occupied: exactly one of them for a hop, and else all.
    pub screen: B,
    pub hops: bool,
    pub moves: bool,
    pub captures: bool,
}

impl<B: Bitboard> Path<B> {
    #[inline(always)]
    pub fn is_open(&self, occupied: B) -> bool {
        let screen = self.screen & occupied;
        (self.clear & occupied).is_empty()
            && if self.hops { screen.is_single() } else { screen == self.screen }
    }
}

/// A move that captures on a square along its way.
#[derive(Clone, Copy)]
pub struct SideCapture<B> {
    pub victim: Square,
    pub path: Path<B>,
}

impl<B: Bitboard> SideCapture<B> {
    /// Whether the piece on `from` could make it, were there an enemy to capture on its way.
    pub fn is_open(&self, from: Square, occupied: B, enemies: B) -> bool {
        let Path { target, moves, captures, .. } = self.path;
        self.path.is_open(occupied)
            && (moves && (target == from || !occupied.has(target))
                || captures && enemies.has(target))
    }
}

/// The targets of one piece's quiet moves from one square on an empty board, ignoring its mobility
/// region. They tell double steps, and moves that cannot be taken back.
#[derive(Clone, Copy, Default)]
pub struct QuietMoves<B> {
    pub usual: B,
    /// The targets of initial moves, such as a pawn's double step.
    pub initial: B,
}

/// The moves of every piece from every square, and their reverse: where attacks on a square can
/// come from.
pub struct ReachTables<B> {
    /// Indexed by [`cell`], and long enough for any piece and square, so that no bounds check is
    /// needed.
    reach: Box<[Reach<B>; Piece::LIMIT * Board::MAX_SQUARES]>,
    paths: Vec<Vec<Path<B>>>,
    /// The squares on which some path or side capture could capture.
    path_victims: Vec<B>,
    /// Each list is sorted by the victim's square.
    side_captures: Vec<Vec<SideCapture<B>>>,
    quiet_moves: Vec<QuietMoves<B>>,
    /// For each side and square, the squares from which some kind attacks it by a leap.
    leap_sources: BySide<Vec<B>>,
    /// For each side and square, the squares from which some kind attacks it by a slide.
    slide_sources: BySide<Vec<B>>,
}

/// The index of a piece on a square in the tables.
#[inline(always)]
fn cell<B: Bitboard>(piece: Piece, square: Square) -> usize {
    piece.index() * B::CAPACITY + square.index() % B::CAPACITY
}

impl<B: Bitboard> ReachTables<B> {
    pub fn new(def: &Definition, kinds: &[KindInfo]) -> Self {
        let board = def.board();
        let cells = 2 * kinds.len() * B::CAPACITY;
        let no_sources = || BySide::new(|_| vec![B::EMPTY; board.area()]);
        let mut tables = Self {
            reach: super::boxed_table(),
            paths: vec![Vec::new(); cells],
            path_victims: Vec::new(),
            side_captures: vec![Vec::new(); cells],
            quiet_moves: vec![QuietMoves::default(); cells],
            leap_sources: no_sources(),
            slide_sources: no_sources(),
        };
        for (index, kind) in kinds.iter().enumerate() {
            for side in Color::BOTH {
                let mover = Mover::new(def, kind, Piece::new(side, Kind::new(index)));
                for from in board.squares() {
                    for leg in mover.legs(from) {
                        tables.add(&mover, from, leg, mover.region);
                    }
                    for route in kind
                        .routes
                        .iter()
                        .filter(|route| !route.initial || mover.double_step.has(from))
                    {
                        tables.add_route(&mover, from, route);
                    }
                    for leg in mover.diagonal_legs(from) {
                        tables.add(&mover, from, leg, mover.region & mover.diagonal_lines);
                    }
                }
            }
        }
        tables.side_captures.iter_mut().for_each(|ways| ways.sort_by_key(|way| way.victim));
        let victims = |(paths, aside): (&Vec<Path<B>>, &Vec<SideCapture<B>>)| {
            let ends =
                paths.iter().chain(aside.iter().map(|way| &way.path)).filter(|path| path.captures);
            B::from_squares(ends.map(|path| path.target).chain(aside.iter().map(|way| way.victim)))
        };
        tables.path_victims = tables.paths.iter().zip(&tables.side_captures).map(victims).collect();
        tables
    }

    /// Adds a move of several legs, if it stays on the board.
    fn add_route(&mut self, mover: &Mover<B>, from: Square, route: &Route) -> Option<()> {
        let (side, cell) = (mover.piece.color(), cell::<B>(mover.piece, from));
        let square = |&(right, up): &(i8, i8)| {
            let step = side.pick((right, up), (-right, -up));
            mover.board.offset_around(from, step, route.wraps || mover.wraps)
        };
        let squares = |steps: &[(i8, i8)]| {
            steps.iter().try_fold(B::EMPTY, |set, step| Some(set | B::of(square(step)?)))
        };
        let target = square(&route.end).filter(|&target| mover.region.has(target))?;
        let (clear, screen) = (squares(&route.clear)? & !B::of(from), squares(&route.over)?);
        let path = Path {
            target,
            clear,
            screen,
            hops: false,
            moves: route.moves,
            captures: route.captures,
        };
        match route.victim.as_ref().map(square) {
            // Round a cylinder, a route may meet its own squares again.
            _ if screen.has(from) => {}
            Some(victim) => {
                let victim = victim.filter(|victim| ![from, target].contains(victim))?;
                self.side_captures[cell].push(SideCapture { victim, path });
            }
            None if target == from => {}
            None => {
                self.note_quiet_move(
                    cell,
                    B::from_squares(route.moves.then_some(target)),
                    route.initial,
                );
                self.paths[cell].push(path);
            }
        }
        Some(())
    }

    fn note_quiet_move(&mut self, cell: usize, targets: B, is_initial: bool) {
        let quiet_moves = &mut self.quiet_moves[cell];
        *(if is_initial { &mut quiet_moves.initial } else { &mut quiet_moves.usual }) |= targets;
    }

    /// Adds the moves of a leg that end in `region`.
    fn add(&mut self, mover: &Mover<B>, from: Square, leg: Leg, region: B) {
        let (side, cell) = (mover.piece.color(), cell::<B>(mover.piece, from));
        let (right, up) = leg.step;
        let step = side.pick((right, up), (-right, -up));
        let in_line = right == 0 || up == 0 || right.abs() == up.abs();
        // A rider of longer leaps jumps the squares between them.
        let slides = in_line && (leg.gait == Gait::Lame || right.abs().max(up.abs()) == 1);
        let mut passed = B::EMPTY;
        let mut previous = B::EMPTY;
        let (board, wraps) = (mover.board, leg.wraps || mover.wraps);
        let next =
            |&square: &Square| board.offset_around(square, step, wraps).filter(|&to| to != from);
        let unwrapped = board.ray(from, step).count();
        for (nth, target) in
            std::iter::successors(next(&from), next).take(leg.range.into()).enumerate()
        {
            let (clear, screen) = match leg.gait {
                Gait::Leap | Gait::Ride | Gait::Route => (passed, B::EMPTY),
                Gait::Lame => (lame_path::<B>(board, from, step, wraps) & !B::of(from), B::EMPTY),
                Gait::Hop => (B::EMPTY, passed),
                Gait::Grasshop => (passed ^ previous, previous),
            };
            previous = B::of(target);
            passed |= previous;
            if leg.moves {
                self.note_quiet_move(cell, previous, leg.initial);
            }
            let hops = matches!(leg.gait, Gait::Hop | Gait::Grasshop);
            if !mover.may_cross(clear) || !region.has(target) || hops && screen.is_empty() {
                continue;
            }
            let reach = &mut self.reach[cell];
            let (quiet, capture, sources) = if clear.is_empty() && !hops {
                (&mut reach.leap_quiet, &mut reach.leap_capture, &mut self.leap_sources)
            } else if slides && !hops && nth < unwrapped {
                (&mut reach.slide_quiet, &mut reach.slide_capture, &mut self.slide_sources)
            } else {
                let (moves, captures) = (leg.moves, leg.captures);
                self.paths[cell].push(Path { target, clear, screen, hops, moves, captures });
                continue;
            };
            if leg.moves {
                *quiet |= B::of(target);
            }
            if leg.captures {
                *capture |= B::of(target);
                sources[side][target.index()] |= B::of(from);
            }
        }
    }

    #[inline(always)]
    pub fn of(&self, piece: Piece, square: Square) -> &Reach<B> {
        &self.reach[cell::<B>(piece, square)]
    }

    #[inline(always)]
    pub fn paths(&self, piece: Piece, square: Square) -> &[Path<B>] {
        &self.paths[cell::<B>(piece, square)]
    }

    #[inline(always)]
    pub fn path_victims(&self, piece: Piece, square: Square) -> B {
        self.path_victims[cell::<B>(piece, square)]
    }

    pub fn side_captures(&self, piece: Piece, square: Square) -> &[SideCapture<B>] {
        &self.side_captures[cell::<B>(piece, square)]
    }

    #[inline(always)]
    pub fn quiet_moves(&self, piece: Piece, square: Square) -> &QuietMoves<B> {
        &self.quiet_moves[cell::<B>(piece, square)]
    }

    #[inline(always)]
    pub fn leap_sources(&self, side: Color, target: Square) -> B {
        self.leap_sources[side][target.index()]
    }

    #[inline(always)]
    pub fn slide_sources(&self, side: Color, target: Square) -> B {
        self.slide_sources[side][target.index()]
    }

    /// The squares that a piece could move to, and capture on, if nothing were in the way.
    pub fn unblocked(&self, piece: Piece, square: Square) -> (B, B) {
        let reach = self.of(piece, square);
        let quiet_paths = self.paths(piece, square).iter().filter(|path| path.moves);
        (
            reach.leap_quiet
                | reach.slide_quiet
                | B::from_squares(quiet_paths.map(|path| path.target)),
            reach.leap_capture | reach.slide_capture | self.path_victims(piece, square),
        )
    }
}

/// The squares that must be empty for a lame leap, which goes straight first and then diagonally.
fn lame_path<B: Bitboard>(board: Board, from: Square, (right, up): (i8, i8), wraps: bool) -> B {
    let length = right.abs().max(up.abs());
    let gone = |whole: i8, steps: i8| whole.signum() * (steps - length + whole.abs()).max(0);
    B::from_squares(
        (1..length).filter_map(|n| board.offset_around(from, (gone(right, n), gone(up, n)), wraps)),
    )
}

/// One side's piece, with the regions that bear on its moves.
struct Mover<'a, B> {
    board: Board,
    kind: &'a KindInfo,
    piece: Piece,
    region: B,
    double_step: B,
    triple_step: B,
    /// The squares on which a soldier has gained its side step.
    promoted_soldiers: B,
    diagonal_lines: B,
    /// Whether every move goes round a cylinder.
    wraps: bool,
}

impl<'a, B: Bitboard> Mover<'a, B> {
    fn new(def: &Definition, kind: &'a KindInfo, piece: Piece) -> Self {
        let (board, side) = (def.board(), piece.color());
        let crossed = Region::own_ranks(board, side, |rank| rank >= def.soldier_promotion_rank);
        Self {
            board,
            kind,
            piece,
            region: def.mobility.get(&(kind.slot, side)).map_or(B::ALL, |region| region.on(board)),
            double_step: if def.double_step {
                def.double_step_region[side].on(board)
            } else {
                B::EMPTY
            },
            triple_step: def.triple_step_region[side].on(board),
            promoted_soldiers: crossed.on(board),
            diagonal_lines: def.diagonal_lines.on(board),
            wraps: def.cylinder,
        }
    }

    fn legs(&self, from: Square) -> Vec<Leg> {
        let is_free =
            |leg: &&Leg| leg.gait != Gait::Route && (!leg.initial || self.double_step.has(from));
        let mut legs: Vec<Leg> = self.kind.legs.iter().filter(is_free).copied().collect();
        if self.kind.slot == Slot::SOLDIER && !self.promoted_soldiers.has(from) {
            legs.retain(|leg| leg.step.0 == 0);
        }
        if self.kind.slot == Slot::PAWN {
            legs.extend(self.double_step.has(from).then(|| Leg::pawn_push(2)));
            legs.extend(self.triple_step.has(from).then(|| Leg::pawn_push(3)));
        }
        legs
    }

    /// The moves that some pieces gain along the diagonals of janggi's palace.
    fn diagonal_legs(&self, from: Square) -> Vec<Leg> {
        let moves = match self.kind.slot {
            _ if !self.diagonal_lines.has(from) => "",
            Slot::KING if self.kind.moves_as("W") => "F",
            Slot::WAZIR => "F",
            Slot::SOLDIER => "fF",
            Slot::ROOK => "B",
            Slot::JANGGI_CANNON => "pB",
            _ => "",
        };
        betza::parse(moves).unwrap_or_default()
    }

    /// Whether a move may pass over these squares. A `pawn` must stay in its mobility region all
    /// the way; other pieces need only land in it.
    fn may_cross(&self, squares: B) -> bool {
        self.kind.slot != Slot::PAWN || (squares & !self.region).is_empty()
    }
}
