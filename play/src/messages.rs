//! What the page and a game send each other.

use std::collections::BTreeMap;
use std::time::Duration;

use agoge_engine::picture::{LegalMove, Story};
use agoge_engine::session::Seat;
use agoge_engine::{Color, Outcome, Variant};
use serde::{Deserialize, Serialize};

/// A seat as the lobby offers it.
#[derive(Clone, Serialize)]
pub struct SeatLabel {
    pub id: String,
    pub label: String,
    pub is_black: bool,
}

/// A variant's seats, in the order of their numbers.
pub fn seats(variant: &Variant) -> Vec<SeatLabel> {
    let rules = variant.definition();
    let label = |seat: Seat| SeatLabel {
        id: seat.id(rules),
        label: seat.label(rules),
        is_black: seat.side() == Color::Black,
    };
    Seat::all(rules).map(label).collect()
}

/// What a person asks of a game.
#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
pub enum Action {
    Move {
        #[serde(rename = "move")]
        uci: String,
    },
    /// A move as a person types it: in SAN, or in coordinates.
    Type {
        text: String,
    },
    /// The general's order that an officer is to move. Officers count from 0.
    Order {
        officer: u8,
    },
    /// An officer's report of an item in his notebook. Items count from 0.
    Report {
        item: usize,
    },
    /// An officer's claim to have captured a piece on a square.
    Claim {
        square: String,
        piece: String,
    },
    /// An officer's choice to report nothing.
    Silence,
    /// A whole secret set-up, as in `F@a1 B@b1`.
    SetUp {
        placements: String,
    },
    /// A request for a set-up that the net would choose.
    SuggestSetUp,
    Undo,
    Resign,
    /// A request for a hint and an evaluation.
    Advice,
    /// A request for the evaluation after this many plies of an open game.
    Evaluate {
        plies: usize,
    },
    Pgn,
}

impl Action {
    pub fn takes_a_search(&self) -> bool {
        matches!(self, Self::Advice | Self::Evaluate { .. } | Self::SuggestSetUp)
    }
}

/// The choices that were made before the game.
#[derive(Deserialize)]
pub struct GameSettings {
    pub variant: String,
    /// Whether a person has each seat, by the seat's number.
    pub people: Vec<bool>,
    pub allows_advice: bool,
    /// What PGN calls the net.
    pub machine: String,
    pub seed: u64,
    /// The day of the game, as PGN writes one.
    pub date: String,
    /// The limit on one search.
    pub longest_search: Option<Duration>,
}

impl GameSettings {
    pub fn has_a_person(&self, side: Color) -> bool {
        self.people
            .iter()
            .enumerate()
            .any(|(seat, &is_taken)| is_taken && Seat(seat).side() == side)
    }
}

/// How a game ended.
#[derive(Serialize)]
pub struct Ending {
    result: &'static str,
    reason: &'static str,
    sentence: String,
}

impl From<Outcome> for Ending {
    fn from(outcome: Outcome) -> Self {
        Self {
            result: outcome.result(),
            reason: outcome.reason.key(),
            sentence: outcome.sentence(),
        }
    }
}

/// What a seat is sent. The page knows no rules, so this holds all that it draws.
#[derive(Serialize)]
pub struct SeatView {
    /// What the seat is asked for: a `move`, an `order`, a `report`, a `set-up` or nothing.
    pub asked: Option<&'static str>,
    pub moves: Vec<LegalMove>,
    /// While a set-up is asked for, the squares on which each of the seat's pieces may stand.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub set_up_squares: Option<BTreeMap<String, Vec<usize>>>,
    /// Whether Black made the first move.
    pub black_began: bool,
    #[serde(flatten)]
    pub story: Story,
    pub ending: Option<Ending>,
    pub may_undo: bool,
    pub may_ask_advice: bool,
}
