//! Games, positions, rules, books and commands as people and other programs write them.

use serde::Deserialize;
use serde_json::Value;

use crate::common::Sandbox;

/// A line of `data/as-typed.jsonl`.
#[derive(Deserialize)]
struct Case {
    name: String,
    kind: String,
    #[serde(default)]
    variant: String,
    input: String,
    /// A word of the message, if the input may be refused.
    refusal: Option<String>,
    /// The moves of a game, and the variant that they are played in if it is another.
    moves: Option<String>,
    #[serde(rename = "as")]
    played_in: Option<String>,
    /// The result and the reason that `inspect` gives a game.
    ends: Option<String>,
    /// The position, written in full.
    same_as: Option<String>,
    /// A position of the rules, and its legal moves.
    fen: Option<String>,
    legal: Option<String>,
    /// Patterns for what the engine answers.
    says: Option<String>,
    never: Option<String>,
    /// A book's ending, and a text in each pair of games.
    suffix: Option<String>,
    #[serde(default)]
    opens: Vec<String>,
}

fn cases(kind: &str) -> Vec<Case> {
    let all = include_str!("data/as-typed.jsonl").lines();
    let mut cases: Vec<Case> = all.map(|line| serde_json::from_str(line).unwrap()).collect();
    cases.retain(|case| case.kind == kind);
    assert!(!cases.is_empty());
    cases
}

impl Case {
    /// What `inspect` sees, or nothing after a refusal that the case allows.
    fn inspect(&self, sandbox: &Sandbox, arguments: &[&str]) -> Option<Value> {
        let output = sandbox.command("inspect --json").args(arguments).output().unwrap();
        if output.status.success() {
            return serde_json::from_slice(&output.stdout).ok();
        }
        let message = String::from_utf8_lossy(&output.stderr);
        let is_allowed = self.refusal.as_ref().is_some_and(|word| message.contains(word));
        assert!(is_allowed && output.status.code() == Some(2), "{}: {message}", self.name);
        None
    }
}

#[test]
fn games() {
    let sandbox = Sandbox::new();
    for case in cases("pgn") {
        sandbox.write("game.pgn", &case.input);
        let Some(read) = case.inspect(&sandbox, &[&case.variant, "--pgn", "game.pgn"]) else {
            continue;
        };
        let (variant, moves) =
            (case.played_in.as_ref().unwrap_or(&case.variant), case.moves.as_ref());
        let played = case.inspect(&sandbox, &[variant, "--moves", moves.expect(&case.name)]);
        assert_eq!(read["fen"], played.unwrap()["fen"], "{}", case.name);
        if let Some((result, reason)) = case.ends.as_ref().and_then(|ends| ends.split_once(' ')) {
            assert_eq!([&read["result"], &read["reason"]], [result, reason], "{}", case.name);
        }
    }
}

#[test]
fn positions() {
    let sandbox = Sandbox::new();
    for case in cases("fen") {
        if let Some(read) = case.inspect(&sandbox, &[&case.variant, "--fen", &case.input]) {
            assert_eq!(read["fen"].as_str(), case.same_as.as_deref(), "{}", case.name);
        }
    }
}

#[test]
fn rules() {
    let sandbox = Sandbox::new();
    for case in cases("ini") {
        sandbox.write("mine.ini", &case.input);
        let fen = case.fen.as_deref().unwrap();
        if let Some(read) = case.inspect(&sandbox, &["mine.ini", "--fen", fen]) {
            let moves: Vec<String> = serde_json::from_value(read["moves"].clone()).unwrap();
            assert_eq!(Some(moves.join(" ")), case.legal, "{}", case.name);
        }
    }
}

#[test]
fn commands_to_the_engine() {
    for case in cases("uci") {
        let said = Sandbox::new().typed(&format!("engine {}", case.variant), &case.input);
        let matches = |pattern: &str| regex::Regex::new(pattern).unwrap().is_match(&said);
        assert!(matches(&case.says.unwrap()), "{}: {said}", case.name);
        assert!(case.never.is_none_or(|never| !matches(&never)), "{}: {said}", case.name);
    }
}

#[test]
fn books() {
    let sandbox = Sandbox::new();
    for case in cases("book") {
        let book = format!("book.{}", case.suffix.unwrap());
        sandbox.write(&book, &case.input);
        let (variant, count) = (case.variant, 2 * case.opens.len());
        let games = sandbox.ok(&format!(
            "match random --against random --variant {variant} --openings {book} --games {count} --pgn - --seed 1"
        ));
        let games: Vec<&str> = games.split("[Event ").skip(1).collect();
        assert_eq!(games.len(), count, "{}", case.name);
        for (pair, text) in games.chunks(2).zip(&case.opens) {
            assert!(pair.iter().all(|game| game.contains(text)), "{}: {pair:?}", case.name);
        }
    }
}
