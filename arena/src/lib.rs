//! Games between players: the one game loop, the players of each kind of game, outside engines,
//! matches on many threads, levels, and the statistics of results.
//!
//! A [`PlayerSpec`] describes a player. With its net loaded it is an [`Entrant`], which makes a
//! [`Contestant`] for each game. [`play_out`] is the loop that asks them in turn.

mod arena;
pub mod book;
mod entrant;
pub mod external;
mod game_loop;
pub mod games;
pub mod levels;
pub mod openings;
mod player;
mod script;
mod set_up;
mod spec;
pub mod statistics;

pub use arena::{Arena, Fixture, Played, Spent, first_players_side};
pub use entrant::{CannotPlay, Contestant, Entrant};
pub use game_loop::{Halt, ending, play_out};
pub use player::{Decision, Player, Withdrawal};
pub use script::Script;
pub use set_up::{Arrangement, suggest_set_up};
pub use spec::{Baseline, NetId, NetPlay, PlayerSpec};
