//! Seeded mutations of sound input: whatever comes of them is read or refused, and never panics.
//!
//! `AGOGE_FUZZ_ROUNDS=10000 cargo test -p agoge-engine fuzz` makes a longer run.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use crate::common::{
    HEADER, Random, assert_reloads, assert_round_trips, catalogue, random_game, seeded,
};
use agoge_engine::language::{betza, built_in, decode, known_keys};
use agoge_engine::notation::{fen, parse_move, pgn, san, uci};
use agoge_engine::{Game, Outcome, Variant, with_rules};
use rand::RngExt;
use rand::seq::IndexedRandom;

const HANG: Duration = Duration::from_secs(10);
const FRAGMENTS: &str = "0 1 9 10 255 65536 99999999999 - + * / [ ] : = ~ @ # ; { } ( ) \" \\ \
                         k K p P q x w b e4 a10 l1 \u{e9} \u{feff} \u{1f600} \0";
const VALUES: &str = "true true true true false win loss draw none 0 1 2 3 8 a h - * p k q n pk \
                      nr *1 *4 *8 e* d4 p:q n:r q:1 k:KN p:fWifD x:gQ makruk unweighted \
                      cambodian janggi axf past reversi ataxx anyside K";

fn pick<'a>(words: &'a str, rng: &mut Random) -> &'a str {
    words.split(' ').collect::<Vec<_>>().choose(rng).unwrap()
}

fn mutate(text: &str, rng: &mut Random) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..rng.random_range(1..=3) {
        let at = rng.random_range(0..=bytes.len());
        let end = bytes.len().min(at + rng.random_range(0..4));
        let from = rng.random_range(0..=bytes.len());
        let new: Vec<u8> = match rng.random_range(0..6) {
            0 => vec![],
            1 => vec![rng.random()],
            2 => vec![rng.random_range(b' '..=b'~')],
            3 => bytes[from..].iter().take(end - at).copied().collect(),
            4 => bytes[from..].iter().take(20).copied().collect(),
            _ => pick(FRAGMENTS, rng).into(),
        };
        bytes.splice(at..end, new);
    }
    bytes
}

/// Feeds `read` with `each` inputs from `make` for every round. `read` says whether it accepted the
/// input, and must neither panic nor hang.
fn fuzz(
    each: u64,
    make: impl Fn(u64, &mut Random) -> Vec<u8>,
    read: impl Fn(u64, &[u8], &mut Random) -> bool,
) {
    let rounds = std::env::var("AGOGE_FUZZ_ROUNDS").map_or(400, |text| text.parse().unwrap());
    let mut accepted = 0;
    for round in 0..rounds * each {
        let mut rng = seeded(round);
        let input = make(round, &mut rng);
        let started = Instant::now();
        let survived = catch_unwind(AssertUnwindSafe(|| read(round, &input, &mut rng)));
        let shown = String::from_utf8_lossy(&input);
        accepted += u64::from(survived.unwrap_or_else(|_| panic!("round {round}:\n{shown}")));
        assert!(started.elapsed() < HANG, "round {round} is slow:\n{shown}");
    }
    println!("{accepted} of {} inputs accepted", rounds * each);
    assert!(accepted > 0 && accepted < rounds * each, "the mutations test only one side");
}

fn load_and_play(_: u64, bytes: &[u8], rng: &mut Random) -> bool {
    let Ok(variant) = crate::common::try_load(bytes) else { return false };
    assert_reloads(&variant);
    with_rules!(variant, |rules| assert_round_trips(&random_game(rules, 150, rng)));
    true
}

fn samples() -> Vec<Variant> {
    let names = "chess spartan berolina 3check atomic crazyhouse kyotoshogi makruk grand shogi \
 seirawan fischerandom petrified";
    names.split(' ').map(|name| built_in(name).unwrap()).collect()
}

fn in_turn<T>(items: &[T], round: u64) -> &T {
    &items[round as usize % items.len()]
}

#[test]
fn damaged_rules_files() {
    let texts: Vec<String> = catalogue().map(|variant| variant.to_ini()).collect();
    fuzz(1, |round, rng| mutate(in_turn(&texts, round).as_str(), rng), load_and_play);
}

#[test]
fn keys_in_odd_company() {
    let parents: Vec<String> = catalogue().map(|variant| variant.name).collect();
    let is_common = |key: &&String| !key.starts_with("mobility") && !key.starts_with("custom");
    let keys: Vec<&String> = known_keys().iter().filter(is_common).collect();
    let lines: Vec<String> = (keys.iter())
        .flat_map(|key| VALUES.split(' ').map(move |value| format!("{key} = {value}\n")))
        .filter(|line| !line.starts_with("startFen"))
        .collect();
    let make = |round, rng: &mut Random| {
        let mut text = format!("[g:{}]\n", in_turn(&parents, round));
        // Most values do not fit most keys, so keep the lines that do.
        for line in lines.sample(rng, 15) {
            let longer = text.clone() + line;
            if crate::common::try_load(&longer).is_ok() || rng.random_ratio(1, 100) {
                text = longer;
            }
        }
        text.into_bytes()
    };
    fuzz(1, make, load_and_play);
}

#[test]
fn damaged_betza() {
    let sound = ["fmWfceFifmnD", "mRcpR", "gQ", "NN", "fhNbsW2", "KnZ", "rlbfB3hrC"];
    let make = |round, rng: &mut Random| mutate(sound[round as usize % sound.len()], rng);
    fuzz(2, make, |round, bytes, rng| {
        let moves = decode(bytes);
        let key = in_turn(&["customPiece1 = p", "customPiece1 = n", "king = k"], round);
        betza::parse(&moves).is_ok()
            && load_and_play(round, format!("[g:chess]\n{key}:{moves}").as_bytes(), rng)
    });
}

#[test]
fn damaged_fens() {
    let variants = samples();
    let make = |round, rng: &mut Random| {
        with_rules!(in_turn(&variants, round), |rules| {
            let game = random_game(rules, rng.random_range(0..80), rng);
            mutate(&fen::write(rules, game.position()), rng)
        })
    };
    fuzz(10, make, |round, bytes, rng| {
        with_rules!(in_turn(&variants, round), |rules| {
            let Ok(start) = fen::parse(rules, &decode(bytes)) else { return false };
            let mut game = Game::from_position(rules, start);
            while game.outcome().is_none() && game.moves().len() < 30 {
                game.play(*game.legal_moves().choose(rng).unwrap());
            }
            !pgn::write(&HEADER, &game, Outcome::UNFINISHED).is_empty()
        })
    });
}

#[test]
fn damaged_moves() {
    let variants = samples();
    let make = |round, rng: &mut Random| {
        with_rules!(in_turn(&variants, round), |rules| {
            let game = random_game(rules, 40, &mut seeded(round));
            let (position, mv) = game.replay().last().unwrap();
            let write = if rng.random() { san::write } else { uci::write };
            mutate(&write(rules, &position, mv), rng)
        })
    };
    fuzz(10, make, |round, bytes, _| {
        with_rules!(in_turn(&variants, round), |rules| {
            let (position, _) = random_game(rules, 40, &mut seeded(round)).replay().last().unwrap();
            let read = parse_move(rules, &position, &decode(bytes));
            assert!(read.iter().all(|mv| position.legal_moves(rules).contains(mv)));
            read.is_ok()
        })
    });
}

#[test]
fn damaged_pgn() {
    let variants = samples();
    let make = |round, rng: &mut Random| {
        with_rules!(in_turn(&variants, round), |rules| {
            mutate(&pgn::write(&HEADER, &random_game(rules, 30, rng), Outcome::UNFINISHED), rng)
        })
    };
    fuzz(5, make, |round, bytes, _| {
        let Ok(records) = pgn::read(&decode(bytes)) else { return false };
        with_rules!(in_turn(&variants, round), |rules| {
            records.iter().all(|record| record.replay(rules).is_ok())
        })
    });
}
