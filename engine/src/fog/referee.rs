//! The referee, and a player's view of the game.

use super::Snapshot;
use crate::{Bitboard, Color, Game, Move, Position, Rules};

/// What a side learns from one ply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Observation<B: Bitboard> {
    /// The move played, or `None` if it was the enemy's.
    pub own_move: Option<Move>,
    pub snapshot: Snapshot<B>,
}

/// All that a player in the fog knows: the start, what it has seen after each ply, and its legal
/// moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FogView<B: Bitboard> {
    start: Position<B>,
    opening: Snapshot<B>,
    plies: Vec<Observation<B>>,
    moves: Vec<Move>,
}

impl<B: Bitboard> FogView<B> {
    pub fn side(&self) -> Color {
        self.opening.side()
    }

    /// The start position, which both sides know, with its clocks cleared.
    pub fn start(&self) -> &Position<B> {
        &self.start
    }

    pub fn plies(&self) -> &[Observation<B>] {
        &self.plies
    }

    /// The snapshot after the first `plies` plies.
    pub fn snapshot(&self, plies: usize) -> &Snapshot<B> {
        plies.checked_sub(1).map_or(&self.opening, |last| &self.plies[last].snapshot)
    }

    pub fn now(&self) -> &Snapshot<B> {
        self.snapshot(self.plies.len())
    }

    /// The legal moves; none when it is the enemy's turn.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }
}

/// Keeps the true position of a game in the fog, and one side's [`FogView`] of it.
pub struct Referee<'r, B: Bitboard> {
    rules: &'r Rules<B>,
    board: Position<B>,
    view: FogView<B>,
}

impl<'r, B: Bitboard> Referee<'r, B> {
    /// A referee who reports to `side`, in a game that starts from `board`.
    pub fn new(rules: &'r Rules<B>, board: Position<B>, side: Color) -> Self {
        let mut start = board;
        (start.clock, start.count) = (0, None);
        let view =
            FogView { start, opening: board.snapshot(rules, side), plies: vec![], moves: vec![] };
        Self { rules, board, view }
    }

    /// The view as of the last report.
    pub fn view(&self) -> &FogView<B> {
        &self.view
    }

    /// Brings the view up to date with the game, which must only have grown since the last call.
    pub fn report(&mut self, game: &Game<B>) -> &FogView<B> {
        let side = self.view.side();
        for &mv in &game.moves()[self.view.plies.len()..] {
            let own_move = (self.board.side == side).then_some(mv);
            self.board.play(self.rules, mv);
            let snapshot = self.board.snapshot(self.rules, side);
            self.view.plies.push(Observation { own_move, snapshot });
        }
        self.view.moves.clear();
        if self.board.side == side {
            self.board.fill_legal_moves(self.rules, &mut self.view.moves);
        }
        &self.view
    }
}
