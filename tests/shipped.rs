//! The nets inside the program.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use agoge_engine::with_rules;
use agoge_store::Run;
use agoge_verdict::{VERDICT_FILE, Verdict};
use serde_json::Value;

use crate::common::Sandbox;

#[test]
fn each_plays_at_once_has_its_levels_and_leaves_no_files() {
    let sandbox = Sandbox::new();
    let mut bytes = 0;
    for folder in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/shipped")).unwrap().flatten() {
        let Ok(nets) = fs::read_dir(folder.path().join("nets")) else { continue };
        let files = nets.chain(fs::read_dir(folder.path()).unwrap());
        bytes += files.map(|file| file.unwrap().metadata().unwrap().len()).sum::<u64>();
        let name = folder.file_name().into_string().unwrap();
        let score = |players: &str, games: u32| {
            let command = format!("match {players} --games {games} --nodes 50 --seed 1 --json");
            sandbox.json(&command)["score"].as_f64().unwrap()
        };
        // The search alone beats `random` in the fog, so only `greedy` shows what a net has learned.
        let scores = [
            score(&format!("{name} --against random"), 20),
            score(&format!("{name} --against greedy"), 40),
            score(&format!("untrained --against greedy --variant {name}"), 20),
        ];
        assert!(scores[0] >= 0.85 && scores[1] >= 0.75 && scores[2] < 0.5, "{name}: {scores:?}");
        let stored = fs::read_to_string(folder.path().join("levels.json")).unwrap();
        assert!(stored.contains(r#""untried": []"#), "{name}");
        assert_eq!(sandbox.json(&format!("levels {name} --json"))["complete"], true);
    }
    assert!((1..15_000_000).contains(&bytes));
    assert!(sandbox.list(".").is_empty());
}

#[test]
fn the_users_own_run_comes_first_and_the_command_says_which() {
    let sandbox = Sandbox::new();
    let said = || {
        let output =
            sandbox.command("export spartan --games 1 --level 1 --out -").output().unwrap();
        assert!(output.status.success());
        String::from_utf8(output.stderr).unwrap()
    };
    assert!(said().contains("Using the shipped net for spartan"));
    for writer in
        ["report spartan", "worker spartan --games 1", "export spartan --training --out -"]
    {
        sandbox.refuses(writer, "has no run");
    }
    sandbox.ok("train spartan --games 5 --seed 1");
    assert!(said().contains("Using the run runs/spartan-"));
    let result = sandbox
        .json("match shipped:spartan --against spartan --games 4 --nodes 50 --seed 1 --json");
    assert_eq!(result["wins"], 4);
    sandbox.refuses("play shipped:gardner", "no net is shipped");
    sandbox.refuses("report shipped:spartan", "a run of your own");
}

#[test]
fn a_net_with_few_openings_still_exports_distinct_games() {
    let sandbox = Sandbox::new();
    let export = "export spartan --games 3000 --level 3 --seed 1 --out - --format jsonl";
    let text = sandbox.ok(export);
    let mut lines = HashSet::new();
    for (number, line) in (1..).zip(text.lines()) {
        let game: Value = serde_json::from_str(line).unwrap();
        assert_eq!(game["game"], number);
        lines.insert(game["moves"].to_string());
    }
    assert_eq!(lines.len(), 3000);
    assert!(text == sandbox.ok(&format!("{export} --threads 1")));
}

#[test]
fn every_shipped_and_stored_verdict_is_read_and_rendered() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    for (folder, fewest) in [("shipped", 6), ("tests/stored", 3)] {
        let runs = fs::read_dir(root.join(folder)).unwrap().map(|entry| entry.unwrap().path());
        let rated: Vec<_> = runs.filter(|run| run.join(VERDICT_FILE).exists()).collect();
        assert!(rated.len() >= fewest, "{rated:?}");
        for path in rated {
            let text = fs::read_to_string(path.join(VERDICT_FILE)).unwrap();
            let verdict: Verdict =
                serde_json::from_str(&text).unwrap_or_else(|error| panic!("{path:?}: {error}"));
            let run = Run::open(&path).unwrap();
            let html =
                with_rules!(run.variant(), |rules| agoge_verdict::html(&verdict, rules)).unwrap();
            let score = format!("{:.1}%", 100.0 * verdict.white_score.value);
            assert!(html.contains(&format!("{}</h1>", verdict.variant)), "{path:?}");
            assert!(html.contains(&score) && !html.contains("NaN"), "{path:?}");
        }
    }
}
