//! What several of the tests need.

use agoge_engine::language::{RulesError, RulesFile, built_in, built_in_names};
use agoge_engine::notation::{fen, parse_move, pgn, san, uci};
use agoge_engine::{Bitboard, Game, Outcome, Rules, Variant, with_rules};
use rand::SeedableRng;
use rand::seq::IndexedRandom;

pub type Random = rand::rngs::Xoshiro256PlusPlus;

pub fn seeded(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

pub fn try_load(bytes: impl AsRef<[u8]>) -> Result<Variant, RulesError> {
    RulesFile::new("game.ini", bytes.as_ref())?.variant(None)
}

pub fn load(bytes: impl AsRef<[u8]>) -> Variant {
    try_load(bytes).unwrap_or_else(|error| panic!("{error}"))
}

pub fn error(text: impl AsRef<[u8]>) -> String {
    try_load(text).err().expect("these rules must be refused").to_string()
}

pub fn catalogue() -> impl Iterator<Item = Variant> {
    built_in_names().map(|name| built_in(name).unwrap_or_else(|error| panic!("{error}")))
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is missing from:\n{text}");
    }
}

/// The game after some moves, from a FEN or, if that is empty, from the start.
pub fn game<'r, B: Bitboard>(rules: &'r Rules<B>, start: &str, moves: &str) -> Game<'r, B> {
    let start = if start.is_empty() { *rules.start() } else { fen::parse(rules, start).unwrap() };
    let mut game = Game::from_position(rules, start);
    for text in moves.split_whitespace() {
        game.play(parse_move(rules, game.position(), text).unwrap());
    }
    game
}

/// The legal moves in coordinates, sorted.
pub fn legal<B: Bitboard>(game: &Game<B>) -> Vec<String> {
    let spell = |mv| uci::write(game.rules(), game.position(), mv);
    let mut moves: Vec<_> = game.legal_moves().into_iter().map(spell).collect();
    moves.sort();
    moves
}

pub fn random_game<'r, B: Bitboard>(
    rules: &'r Rules<B>,
    plies: usize,
    rng: &mut Random,
) -> Game<'r, B> {
    let mut game = Game::new(rules);
    while game.outcome().is_none() && game.moves().len() < plies {
        game.play(*game.legal_moves().choose(rng).expect("a game that goes on has a move"));
    }
    game
}

pub const HEADER: pgn::Header = pgn::Header {
    event: "Test",
    date: "2020.01.01",
    round: 1,
    white: "A",
    black: "B",
    variant: "test",
};

/// Asserts that every position and move of a game, and the game itself, is read back as it was
/// written.
pub fn assert_round_trips<B: Bitboard>(game: &Game<B>) {
    let rules = game.rules();
    let context = |text: &str| format!("{text}\n{}", rules.definition().canonical());
    for (position, mv) in game.replay() {
        for spelling in [uci::write(rules, &position, mv), san::write(rules, &position, mv)] {
            let read = parse_move(rules, &position, &spelling);
            assert_eq!(read, Ok(mv), "{spelling} in {}", context(&fen::write(rules, &position)));
        }
        let next = position.after(rules, mv);
        let text = fen::write(rules, &next);
        let read = fen::parse(rules, &text).unwrap_or_else(|e| panic!("{e}: {}", context(&text)));
        assert_eq!(fen::write(rules, &read), text, "{}", context(&text));
        assert_eq!(read.key(), next.key(), "a fresh key differs: {}", context(&text));
        // FEN does not record passes, so it cannot show that two have ended the game.
        if next.outcome(rules).is_none() {
            assert_eq!(read.legal_moves(rules), next.legal_moves(rules), "{}", context(&text));
        }
    }
    let text = pgn::write(&HEADER, game, game.outcome().unwrap_or(Outcome::UNFINISHED));
    let replayed = pgn::read(&text).unwrap()[0].replay(rules);
    let replayed = replayed.unwrap_or_else(|error| panic!("{error}: {}", context(&text)));
    assert_eq!(replayed.moves(), game.moves(), "{}", context(&text));
}

/// Asserts that `to_ini` gives rules with the same hash, under which a seeded game goes the same
/// way.
pub fn assert_reloads(variant: &Variant) {
    let text = variant.to_ini();
    let copy = try_load(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert_eq!(copy.to_ini(), text);
    assert_eq!(copy.hash(), variant.hash(), "{text}");
    let story = |variant: &Variant| {
        with_rules!(variant, |rules| {
            let game = random_game(rules, 200, &mut seeded(1));
            (game.moves().to_vec(), fen::write(rules, game.position()), game.outcome())
        })
    };
    assert_eq!(story(&copy), story(variant), "{text}");
}
