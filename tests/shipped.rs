//! The nets inside the program.

use std::collections::HashSet;
use std::fs;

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
        let result = sandbox
            .json(&format!("match {name} --against random --games 20 --nodes 50 --seed 1 --json"));
        assert!(result["score"].as_f64().unwrap() >= 0.85, "{name}: {result}");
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
