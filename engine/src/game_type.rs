//! The kinds of game, and the properties by which other code adapts to them.

use crate::definition::Definition;
use crate::{Bitboard, Rules};

/// A way in which a game hides information. Each has its own session, players and training.
///
/// Only the few functions that choose among those match on it, so the compiler lists all that a new
/// kind needs. Other code reads a property of the [`GameType`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameKind {
    /// Two players who see everything.
    Open,
    /// Two players, each of whom sees only what its pieces do.
    Fog,
    /// The fog with a chain of command, with unidentified contacts, or with both.
    Officers,
}

/// The properties of a kind of game, for code that serves every kind. It is modelled on OpenSpiel's
/// type of the same name.
#[derive(Clone, Copy, Debug)]
pub struct GameType {
    pub kind: GameKind,
    /// Whether every seat sees the whole game. Proofs, outside engines and take-backs need that.
    pub perfect_information: bool,
    /// Whether a king is taken like any piece, instead of being checkmated.
    pub captures_kings: bool,
    /// Whether one seat sees all that its side does, and so could copy the enemy's moves.
    pub has_whole_view: bool,
    /// Whether a turn is a piece's move and then a wall, which a search takes as two decisions.
    pub splits_turns: bool,
    /// The simulations that do the work of one in an open game, or `None` if no seat searches.
    search_factor: Option<u32>,
    /// The preset in `configs/` that a new run's settings start from.
    pub preset: &'static str,
}

const OPEN: GameType = GameType {
    kind: GameKind::Open,
    perfect_information: true,
    captures_kings: false,
    has_whole_view: true,
    splits_turns: false,
    search_factor: Some(1),
    preset: "default",
};

const FOG: GameType = GameType {
    kind: GameKind::Fog,
    perfect_information: false,
    captures_kings: true,
    has_whole_view: true,
    splits_turns: false,
    // The simulations are spread over the many positions that fit what has been seen.
    search_factor: Some(5),
    preset: "fog",
};

const OFFICERS: GameType = GameType {
    kind: GameKind::Officers,
    has_whole_view: false,
    search_factor: None,
    preset: "command",
    ..FOG
};

impl GameType {
    /// Whether a net's play improves with more simulations.
    pub fn searches(self) -> bool {
        self.search_factor.is_some()
    }

    /// The simulations that do the same work in this game as `in_the_open` do in an open one.
    pub fn simulations(self, in_the_open: u32) -> u32 {
        self.search_factor.map_or(1, |factor| factor * in_the_open)
    }
}

impl Definition {
    pub fn game_type(&self) -> GameType {
        match self.sight {
            None => GameType { splits_turns: self.places_walls() && !self.wall_or_move, ..OPEN },
            Some(_) if self.contacts || !self.officers.is_empty() => OFFICERS,
            Some(_) => FOG,
        }
    }
}

impl<B: Bitboard> Rules<B> {
    pub fn game_type(&self) -> GameType {
        self.def.game_type()
    }
}
