//! What every kind of game offers the lobby.

use agoge_engine::notation::pgn;
use agoge_engine::{Bitboard, BySide, Color, Game, Outcome, Variant};
use agoge_selfplay::arena::MAX_PLIES;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::picture::SeatView;

#[derive(Clone, Serialize)]
pub struct Seat {
    pub id: String,
    pub label: String,
    pub is_black: bool,
}

/// Everything that names a seat by number means its place in this list.
pub fn seats(_variant: &Variant) -> Vec<Seat> {
    let seat = |side: Color| {
        let label = side.to_string();
        Seat { id: label.to_lowercase(), label, is_black: side == Color::Black }
    };
    Color::BOTH.map(seat).into()
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
pub enum Action {
    Move {
        #[serde(rename = "move")]
        uci: String,
    },
    Undo,
    Resign,
    /// A hint, and an evaluation.
    Advice,
    Pgn,
}

impl Action {
    pub fn takes_a_search(&self) -> bool {
        matches!(self, Self::Advice)
    }
}

/// What was agreed before the game.
pub struct Terms {
    pub variant: String,
    /// For each seat, whether a person has it.
    pub people: Vec<bool>,
    pub allows_advice: bool,
    /// What PGN calls the net.
    pub machine: String,
    pub seed: u64,
}

pub trait Table {
    /// Nothing that the seat may not know.
    fn view(&mut self, seat: usize) -> SeatView;
    /// A refusal leaves the game as it was.
    fn act(&mut self, seat: usize, action: Action) -> Result<Value, &'static str>;
    fn awaits_a_machine(&self) -> bool;
    /// Takes the one decision that is awaited.
    fn run_machine(&mut self);
}

pub const IS_OVER: &str = "The game is over.";
pub const NOT_YOUR_TURN: &str = "It is not your turn.";

/// A game, and how it ended if the rules did not end it.
pub struct Sitting<'r, B: Bitboard> {
    pub game: Game<'r, B>,
    pub resignation: Option<Outcome>,
}

impl<B: Bitboard> Sitting<'_, B> {
    pub fn outcome(&self) -> Option<Outcome> {
        let cap = (self.game.moves().len() >= MAX_PLIES).then_some(Outcome::UNFINISHED);
        self.resignation.or_else(|| self.game.outcome()).or(cap)
    }

    pub fn resign(&mut self, side: Color) -> Result<(), &'static str> {
        if self.outcome().is_some() {
            return Err(IS_OVER);
        }
        let reason = agoge_engine::Reason::Resignation;
        self.resignation = Some(Outcome { winner: Some(!side), reason });
        Ok(())
    }

    pub fn pgn(&self, terms: &Terms) -> Result<Value, &'static str> {
        if self.game.rules().has_fog() && self.outcome().is_none() {
            return Err("A game in the fog can be saved once it is over.");
        }
        let BySide([white, black]) = BySide::new(|side| {
            let seats = terms.people.chunks(terms.people.len() / 2).nth(side.index());
            if seats.is_some_and(|seats| seats.contains(&true)) { "Human" } else { &terms.machine }
        });
        let (date, variant) = (&crate::today(), &terms.variant);
        let header = pgn::Header { event: "Casual game", date, round: 1, white, black, variant };
        Ok(pgn::write(&header, &self.game, self.outcome().unwrap_or(Outcome::UNFINISHED)).into())
    }
}
