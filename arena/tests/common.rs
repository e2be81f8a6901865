//! What several of the tests need.

use std::sync::Arc;

use agoge_arena::{CannotPlay, Contestant, Entrant, NetId, PlayerSpec};
use agoge_engine::{Bitboard, Game, Move, Rules, session};
use agoge_net::Net;
use agoge_search::Stop;

/// The entrant of a player that needs no run.
pub fn entrant<'r, B: Bitboard>(rules: &'r Rules<B>, spec: &PlayerSpec) -> Entrant<'r, B> {
    let load = |id: &NetId| {
        let NetId::Untrained { seed } = *id else { panic!("there are no runs here") };
        Ok::<_, CannotPlay>(Arc::new(Net::untrained(rules, seed)))
    };
    Entrant::new(spec, (rules, "test"), &Stop::default(), load).unwrap()
}

/// The player's next move in a game without officers.
pub fn move_of<B: Bitboard>(player: &mut Contestant<B>, game: &Game<B>) -> Move {
    player.decide(&*session::start(game.clone())).unwrap().step.as_move().unwrap()
}
