//! One game for people at a page. The server and the WebAssembly module both host it, so it uses
//! no files and no threads, and reads the clock only if it is given a time limit.

mod card;
mod game;
mod messages;

pub use card::card;
pub use game::HostedGame;
pub use messages::{Action, Ending, GameSettings, SeatLabel, SeatView, seats};
