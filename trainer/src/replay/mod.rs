//! Replay buffers: the newest games, kept in the form in which each kind of game is learned.

mod buffer;
mod credit;
mod encoded;
mod fog;
mod officer_examples;
mod officers;
mod open;
mod ranks;
mod returns;
mod window;

use agoge_engine::{Bitboard, GameKind, Rules};
pub use buffer::ReplayBuffer;
pub use window::Window;

/// An empty replay buffer for the kind of game that these rules describe.
pub fn buffer_for<'r, B: Bitboard>(rules: &'r Rules<B>) -> Box<dyn ReplayBuffer<B> + 'r> {
    match rules.game_type().kind {
        GameKind::Open => Box::new(open::OpenBuffer(Window::new(rules))),
        GameKind::Fog => Box::new(fog::FogBuffer(Window::new(rules))),
        GameKind::Officers => Box::new(officers::OfficersBuffer::default()),
        GameKind::Ranks => Box::new(ranks::RanksBuffer::default()),
    }
}
