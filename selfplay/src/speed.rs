//! How fast one thread generates moves and searches.

use std::time::{Duration, Instant};

use agoge_engine::{Bitboard, BySide, Game, Rules, perft};

use crate::net::{Encoder, Net};
use crate::player::Style;
use crate::search::{Effort, SearchOptions};
use crate::seeded;

/// Leaves a second, from the start position, at the first depth that takes a fifth of `time`.
pub fn perft_rate<B: Bitboard>(rules: &Rules<B>, time: Duration) -> f64 {
    let mut best = (0, Duration::from_nanos(1));
    for depth in 1..=64 {
        let began = Instant::now();
        let leaves = perft(rules, rules.start(), depth);
        if leaves == 0 {
            break;
        }
        best = (leaves, began.elapsed());
        if best.1 >= time / 5 {
            break;
        }
    }
    best.0 as f64 / best.1.as_secs_f64()
}

/// Simulations a second in play, at 800 a move. Games are cut off after 60 plies, because the
/// emptier boards that follow are faster and would flatter the figure.
pub fn simulation_rate<B: Bitboard>(encoder: &Encoder<B>, net: &Net, time: Duration) -> f64 {
    let style = Style::Search(net, SearchOptions::for_play(Effort::Simulations(800)));
    let (began, mut rng, mut simulations) = (Instant::now(), seeded(0, 0), 0);
    while began.elapsed() < time {
        let (mut game, mut players) =
            (Game::new(encoder.rules()), BySide::new(|_| style.player(encoder)));
        while game.outcome().is_none()
            && game.moves().len() < 60
            && let Ok(decision) = players[game.position().side_to_move()].decide(&game, &mut rng)
        {
            simulations += decision.simulations;
            game.play(decision.mv);
        }
    }
    simulations as f64 / began.elapsed().as_secs_f64()
}
