//! The rules of chess variants. No I/O and no nets.
//!
//! Text in the rule [`language`] becomes a [`Variant`], whose [`Rules`] are tables compiled once.
//! A [`Position`] is a plain value that those tables move forward; a [`Game`] adds its history.
//! A [`session`] runs a game for its seats, and shows each only what it may know.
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
mod chase;
mod connection;
mod counting;
mod definition;
pub mod describe;
mod enclosure;
mod ending;
pub mod fog;
mod game;
mod game_type;
mod history;
pub mod language;
mod load;
mod make;
mod movegen;
mod moves;
pub mod notation;
pub mod officers;
mod outcome;
pub mod picture;
mod piece;
mod position;
pub mod random;
pub mod ranks;
mod rules;
pub mod session;
mod shuffle;
mod side_effects;
mod start;
pub mod text;
mod u320;
mod variant;
mod walls;
pub mod widths;

pub use bitboard::Bitboard;
pub use board::{Board, Square};
pub use game::Game;
pub use game_type::{GameKind, GameType};
pub use history::History;
pub use movegen::perft;
pub use moves::{Move, MoveKind};
pub use outcome::{Outcome, Payoff, Reason};
pub use piece::{BySide, Color, Kind, KindSet, Piece};
pub use position::Position;
pub use rules::{KindInfo, Orientation, Rules};
pub use u320::U320;
pub use variant::{AnyRules, Variant};
