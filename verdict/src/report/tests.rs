//! The pages of stored verdicts, with and without the keys that replicates brought.

use std::fs;
use std::path::Path;

use agoge_engine::language::RulesFile;
use agoge_engine::with_rules;
use serde_json::{Value, json};

use super::*;
use crate::atlas::{Entry, index};

const NEWER_KEYS: [&str; 5] = ["sides", "gap_in_pawns", "army_totals", "replicates", "trend"];

/// The verdict of a run in the repository, as a file from before replicates has it.
fn older(run: &str) -> Value {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(run).join(crate::VERDICT_FILE);
    let mut keys: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    keys.as_object_mut().unwrap().retain(|key, _| !NEWER_KEYS.contains(&key.as_str()));
    keys["answers"][0]["evidence"] = json!("strong");
    keys
}

/// The report, the atlas's table and the atlas's page.
fn pages(keys: &Value) -> [String; 3] {
    let verdict: Verdict = serde_json::from_value(keys.clone()).unwrap();
    let variant = RulesFile::new("", verdict.rules.as_bytes()).unwrap().variant(None).unwrap();
    let entry = Entry::new(serde_json::from_value(keys.clone()).unwrap()).unwrap();
    let page = entry.page(false, false).unwrap();
    [with_rules!(variant, |rules| html(&verdict, rules)).unwrap(), index(&[entry]).unwrap(), page]
}

#[test]
fn an_older_verdict_renders_and_says_that_it_leaves_out_the_seed() {
    let stored = ["fog", "spartan", "tolstoy"].map(|name| format!("tests/stored/{name}"));
    let shipped = ["chess", "dark", "fog", "spartan", "staff", "tolstoy"];
    for run in stored.into_iter().chain(shipped.map(|name| format!("shipped/{name}"))) {
        let [report, table, page] = pages(&older(&run));
        assert!(table.contains("(one seed)") && !report.contains("The replicates"), "{run}");
        for page in [report, page] {
            assert!(page.contains("leave out the seed") && !page.contains("<b>strong"), "{run}");
        }
    }
}

#[test]
fn replicates_the_trend_and_the_armies_are_shown() {
    let near = |value: f64| json!({"value": value, "low": value - 0.01, "high": value + 0.01});
    let replicate = |games: u64, score| {
        let training = json!({"games": games, "core_seconds": 20.0});
        json!({"training": training, "games": 90, "white_score": score})
    };
    let mut keys = older("tests/stored/spartan");
    keys["variant"] = json!("<i>mine</i>");
    keys["replicates"] = json!([replicate(1234, near(0.617)), replicate(2345, Value::Null)]);
    keys["trend"] =
        json!({"search": {"factor": 4.0, "white_score": near(-0.083), "draw_rate": near(0.0)}});
    keys["army_totals"] = json!({"white": near(38.5), "black": near(36.2)});
    keys["draws"]["levels"][0]["white_score"] = near(0.432);
    let [report, table, page] = pages(&keys);
    let shown = ["2: 2,345 games", "60.7% to 62.7%", "4 times the search", "-9.3 to -7.3"];
    for words in shown.into_iter().chain(["38.5 pawns", "<b>36.2", "42.2% to 44.2%", "<b>strong"]) {
        assert!(report.contains(words), "{words}");
    }
    assert!(!table.contains("(one seed)") && page.contains("among 2 replicates"));
    assert!([report, table, page].iter().all(|page| !page.contains("<i>mine")));
}
