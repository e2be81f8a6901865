//! Warm starts, and `balance`.

use agoge_engine::language::RulesFile;
use serde_json::{Value, json};

use crate::common::Sandbox;

const ODDS: &str =
    "# My note\n[odds:losalamos]\nstartFen = rn1knr/pppppp/6/6/PPPPPP/RNQKNR w - - 0 1\n";

#[test]
fn a_warm_start_plays_well_at_once_and_its_verdict_says_where_it_began() {
    let sandbox = Sandbox::new();
    sandbox.write("new.ini", "[new:spartan]\ncustomPiece1 = h:fmFfcW\n");
    let from = "--from shipped:spartan --seed 1";
    sandbox.ok(&format!("train new.ini --games 10 --out warm {from}"));
    sandbox.ok("train new.ini --games 10 --out cold --seed 1");
    let result = sandbox.json("match warm --against cold --games 20 --nodes 16 --seed 1 --json");
    assert!(result["score"].as_f64().unwrap() > 0.9, "{result}");
    sandbox.ok(&format!("train new.ini --games 2 --out warm {from}"));
    let said = sandbox.ok("report warm --games 4 --nodes 2").replace('\n', " ");
    assert!(said.contains("began from a net of spartan"), "{said}");
    let verdict: Value = serde_json::from_str(&sandbox.read("warm/verdict.json")).unwrap();
    assert_eq!(verdict["started_from"]["games"], json!(1_000_000));
    sandbox.refuses(&format!("train new.ini --games 2 --out cold {from}"), "did not begin from");
    sandbox
        .refuses(&format!("rate new.ini --games 2 --replicates 2 {from}"), "a parent of its own");
}

#[test]
fn each_replicate_starts_from_a_parent_of_its_own() {
    let sandbox = Sandbox::new();
    sandbox.write("odds.ini", ODDS);
    sandbox.ok("rate losalamos --games 40 --nodes 10 --replicates 2 --out parent --seed 1");
    sandbox.ok("rate odds.ini --time 2s --replicates 2 --from parent --out child --seed 1");
    let start = |number| {
        std::fs::read(sandbox.path(&format!("child/replicates/{number}/start/000000000.net")))
            .unwrap()
    };
    assert_ne!(start(1), start(2));
}

/// What is proposed in so short a time is a matter of luck, so this holds it only to its form.
#[test]
fn balance_keeps_to_its_locks_and_does_not_do_its_work_twice() {
    let sandbox = Sandbox::new();
    sandbox.write("odds.ini", ODDS.replace("rn1knr", "3k2"));
    let command = "balance odds.ini --time 15s --lock Q,endings --out work --json --seed 1";
    let outcome = sandbox.json(command);
    assert!(outcome["unchanged"]["white_score"]["value"].as_f64().unwrap() > 0.7, "{outcome}");
    for proposal in outcome["proposals"].as_array().unwrap() {
        assert!(proposal["white_score"]["low"].is_f64() && proposal["change"].is_string());
    }
    if outcome["summary"].as_str().unwrap().contains("not clearly unfair") {
        assert_eq!(outcome["proposals"], json!([]));
    } else {
        let shortlist: Vec<Value> =
            serde_json::from_str(&sandbox.read("work/shortlist.json")).unwrap();
        assert!(!shortlist.is_empty());
        for trial in shortlist {
            let (words, rules) = (trial["changes"].to_string(), trial["rules"].as_str().unwrap());
            assert!(!words.contains("queen") && !words.contains("stalemate"), "{words}");
            assert!(rules.starts_with("# My note"));
            RulesFile::new("", rules.as_bytes()).unwrap().variant(None).unwrap();
        }
    }
    assert_eq!(sandbox.json(&command.replace("15s", "1h")), outcome);
    sandbox.refuses("balance odds.ini --out work", "other locks");
    sandbox.refuses("balance odds.ini --lock z", "no piece");
    sandbox.refuses("balance odds.ini --lock kings", "castling");
    sandbox.refuses("balance odds.ini --out .", "in use");
}
