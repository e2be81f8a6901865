//! The rules of chess variants. No I/O and no nets.
//!
//! Text in the rule [`language`] becomes a [`Variant`], whose [`Rules`] are tables compiled once.
//! A [`Position`] is a plain value that those tables move forward; a [`Game`] adds its history.
//!
//! ```
//! use agoge_engine::{language, perft, with_rules};
//!
//! let variant = language::built_in("spartan").unwrap();
//! let leaves = with_rules!(variant, |rules| perft(rules, rules.start(), 2));
//! assert_eq!(leaves, 640);
//! ```

mod attacks;
mod bitboard;
mod board;
pub mod command;
mod counting;
mod ending;
pub mod fog;
mod game;
pub mod language;
mod make;
mod movegen;
mod moves;
pub mod notation;
mod outcome;
mod piece;
mod position;
mod rules;
mod start;
mod variant;

pub use bitboard::Bitboard;
pub use board::{Board, Square};
pub use game::{Game, History};
pub use movegen::perft;
pub use moves::{Move, MoveKind};
pub use outcome::{Outcome, Payoff, Reason};
pub use piece::{BySide, Color, Kind, KindSet, Piece};
pub use position::Position;
pub use rules::{KindInfo, Orientation, Rules};
pub use variant::{AnyRules, Variant};
