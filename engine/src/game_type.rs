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
    /// Two players, who see where every enemy piece is and not what it is.
    Ranks,
}

/// The properties of a kind of game, for code that serves every kind. It is modelled on OpenSpiel's
/// type of the same name.
#[derive(Clone, Copy, Debug)]
pub struct GameType {
    pub kind: GameKind,
    /// The words that follow "is played".
    pub setting: &'static str,
    /// Whether every seat sees the whole game. Proofs, outside engines and take-backs need that.
    pub perfect_information: bool,
    /// Whether a king is taken like any piece, instead of being checkmated.
    pub captures_kings: bool,
    /// Whether one seat sees all that its side does, and so could copy the enemy's moves.
    pub has_whole_view: bool,
    /// Whether a turn is a piece's move and then a wall, which a search takes as two decisions.
    pub splits_turns: bool,
    /// Whether the players arrange their pieces in secret, so that no position or opening is known to both.
    pub has_secret_set_up: bool,
    /// Whether a net learns only from its own newest games, and so cannot be given those of replicates.
    pub learns_on_policy: bool,
    /// The length cap of every game but a training game. One still going after this many plies is unfinished.
    pub max_plies: usize,
    /// The simulations that do the work of one in an open game, or `None` if no seat searches.
    search_factor: Option<u32>,
    /// The preset in `configs/` that a new run's settings start from.
    pub preset: &'static str,
}

const OPEN: GameType = GameType {
    kind: GameKind::Open,
    setting: "in the open",
    perfect_information: true,
    captures_kings: false,
    has_whole_view: true,
    splits_turns: false,
    has_secret_set_up: false,
    learns_on_policy: false,
    max_plies: 1000,
    search_factor: Some(1),
    preset: "default",
};

const FOG: GameType = GameType {
    kind: GameKind::Fog,
    setting: "in the fog",
    perfect_information: false,
    captures_kings: true,
    // The simulations are spread over the many positions that fit what has been seen.
    search_factor: Some(5),
    preset: "fog",
    ..OPEN
};

const OFFICERS: GameType = GameType {
    kind: GameKind::Officers,
    has_whole_view: false,
    search_factor: None,
    preset: "command",
    ..FOG
};

const RANKS: GameType = GameType {
    kind: GameKind::Ranks,
    setting: "with hidden ranks",
    perfect_information: false,
    has_whole_view: false,
    has_secret_set_up: true,
    learns_on_policy: true,
    // Dozens of pieces cross the board a step at a time.
    max_plies: 4000,
    preset: "ranks",
    ..OPEN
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
            _ if self.hidden_ranks => RANKS,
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
