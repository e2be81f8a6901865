//! Hidden ranks: the sea battle line by line, the keys that vary it, and what a side can know.

mod knowledge;
mod plain;
mod rules;

use std::collections::BTreeMap;

use agoge_engine::notation::{fen, parse_move};
use agoge_engine::{AnyRules, Game, Rules, U320};

use crate::common::load;

/// Each side's first fort, which keeps a test's game going from well out of the way.
const FORTS: &str = "Fa1 fq16";

/// The sea battle with some keys changed.
fn sea(keys: &str) -> Box<Rules<U320>> {
    let AnyRules::Widest(rules) = load(format!("[x:seabattle]\n{keys}")).rules else {
        panic!("it is 17x16")
    };
    rules
}

/// The game from pieces such as `Bi8 ci9`, with this side to move.
fn game_of<'r>(rules: &'r Rules<U320>, pieces: &str, side: char) -> Game<'r, U320> {
    let on: BTreeMap<&str, &str> =
        pieces.split_whitespace().map(|word| (&word[1..], &word[..1])).collect();
    let rank = |rank| {
        let cells: Vec<_> =
            ('a'..='q').map(|file| on.get(format!("{file}{rank}").as_str())).collect();
        let runs = cells.chunk_by(|a, b| a.is_none() && b.is_none());
        runs.map(|run| run[0].map_or(run.len().to_string(), |letter| letter.to_string()))
            .collect::<String>()
    };
    let board = (1..=16).rev().map(rank).collect::<Vec<_>>().join("/");
    Game::from_position(rules, fen::parse(rules, &format!("{board}[] {side} - - 0 39")).unwrap())
}

/// The game from these pieces and the [`FORTS`], after White's turn and any others.
fn played<'r>(rules: &'r Rules<U320>, pieces: &str, turns: &str) -> Game<'r, U320> {
    let mut game = game_of(rules, &format!("{FORTS} {pieces}"), 'w');
    for text in turns.split_whitespace() {
        game.play(parse_move(rules, game.position(), text).unwrap());
    }
    game
}

/// The pieces but for the [`FORTS`], from a1 upwards.
fn left(game: &Game<U320>) -> String {
    let rules = game.rules();
    let all = game
        .position()
        .pieces()
        .map(|(square, piece)| rules.symbol(piece) + &rules.board().name(square));
    all.filter(|piece| !FORTS.split(' ').any(|fort| fort == piece)).collect::<Vec<_>>().join(" ")
}
