//! What every kind of game offers its host.

use agoge_engine::notation::pgn;
use agoge_engine::{Bitboard, Color, Game, Outcome, Reason, Variant};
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

/// In the order of their numbers: White's and Black's in turn, the generals first.
pub fn seats(variant: &Variant) -> Vec<Seat> {
    let officers = variant.definition().officers.iter().map(|officer| format!(" {}", officer.name));
    let first = if variant.definition().officers.is_empty() { "" } else { " general" };
    let seat = |side: Color, post: &str| {
        let label = format!("{side}{post}");
        Seat { id: label.to_lowercase().replace(' ', "-"), label, is_black: side == Color::Black }
    };
    [first.to_owned()]
        .into_iter()
        .chain(officers)
        .flat_map(|post| Color::BOTH.map(|side| seat(side, &post)))
        .collect()
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
pub enum Action {
    Move {
        #[serde(rename = "move")]
        uci: String,
    },
    /// The general's. Officers count from 0.
    Order {
        officer: u8,
    },
    /// An officer's: an item of his notebook, from 0; a claim; or nothing.
    Report {
        item: usize,
    },
    Claim {
        square: String,
        piece: String,
    },
    Silence,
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
pub const NO_HINTS: &str = "This game is played without hints.";
pub const NO_UNDO: &str = "There is no move that you may take back.";
pub const NOT_YOUR_TURN: &str = "It is not your turn.";

/// By the rules, or by the length cap.
pub fn outcome<B: Bitboard>(game: &Game<B>) -> Option<Outcome> {
    game.outcome().or((game.moves().len() >= MAX_PLIES).then_some(Outcome::UNFINISHED))
}

pub fn resignation(side: Color, so_far: Option<Outcome>) -> Result<Outcome, &'static str> {
    so_far
        .map_or(Ok(Outcome { winner: Some(!side), reason: Reason::Resignation }), |_| Err(IS_OVER))
}

impl Terms {
    pub fn pgn<B: Bitboard>(
        &self,
        game: &Game<B>,
        outcome: Option<Outcome>,
    ) -> Result<Value, &'static str> {
        if game.rules().has_fog() && outcome.is_none() {
            return Err("A game in the fog can be saved once it is over.");
        }
        let [white, black] = Color::BOTH.map(|side| {
            let has_a_person =
                self.people.iter().skip(side.index()).step_by(2).any(|&is_taken| is_taken);
            if has_a_person { "Human" } else { &self.machine }
        });
        let (date, variant) = (&crate::today(), &self.variant);
        let header = pgn::Header { event: "Casual game", date, round: 1, white, black, variant };
        Ok(pgn::write(&header, game, outcome.unwrap_or(Outcome::UNFINISHED)).into())
    }
}
