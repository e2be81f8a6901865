//! Counts, move lists and results that other programs agree on.

use std::fs;
use std::path::Path;

use agoge_engine::language::{RulesFile, built_in};
use agoge_engine::notation::{fen, pgn, uci};
use agoge_engine::{Game, Outcome, perft, with_rules};

fn data(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)).unwrap()
}

fn rows(text: &str) -> impl Iterator<Item = Vec<&str>> {
    text.lines().map(|line| line.split('\t').collect())
}

#[test]
fn every_perft_count_matches() {
    let invented = RulesFile::new("invented.ini", data("invented.ini").as_bytes()).unwrap();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/perft");
    let mut counts = 0;
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let variant = built_in(name).or_else(|_| invented.variant(Some(name))).unwrap();
        for line in fs::read_to_string(&path).unwrap().lines() {
            let mut fields = line.split(" ;D");
            let text = fields.next().unwrap();
            with_rules!(variant, |rules| {
                let position =
                    fen::parse(rules, text).unwrap_or_else(|e| panic!("{name} {text}: {e}"));
                for field in fields {
                    let (depth, count) = field.trim().split_once(' ').unwrap();
                    let found = perft(rules, &position, depth.parse().unwrap());
                    assert_eq!(found.to_string(), count, "{name} {text} depth {depth}");
                    counts += 1;
                }
            });
        }
    }
    assert!(counts > 1000, "only {counts} counts were checked");
}

#[test]
fn spartan_move_lists_match() {
    with_rules!(built_in("spartan").unwrap(), |rules| {
        for row in rows(&data("spartan-moves.tsv")) {
            let position = fen::parse(rules, row[0]).unwrap();
            let legal = position.legal_moves(rules);
            let mut moves: Vec<_> =
                legal.iter().map(|&mv| uci::write(rules, &position, mv)).collect();
            moves.sort();
            assert_eq!(moves.join(" "), row[1], "{}", row[2]);
        }
    });
}

#[test]
fn spartan_results_match() {
    with_rules!(built_in("spartan").unwrap(), |rules| {
        for row in rows(&data("spartan-terminal.tsv")) {
            let game = Game::from_position(rules, fen::parse(rules, row[0]).unwrap());
            let result = game.outcome().map_or("*", Outcome::result);
            assert_eq!((result, game.state()), (row[1], row[2]), "{}", row[0]);
        }
    });
}

#[test]
fn games_written_by_xboard_replay_to_their_result() {
    let records = pgn::read(&data("spartan-xboard.pgn")).unwrap();
    assert_eq!(records.len(), 2);
    with_rules!(built_in("spartan").unwrap(), |rules| {
        for record in &records {
            let game = record.replay(rules).unwrap();
            assert!(game.moves().len() > 60);
            assert_eq!(game.outcome().map(Outcome::result), record.tag("result"));
        }
    });
}
