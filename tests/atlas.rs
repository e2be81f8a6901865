//! `atlas`, and verdicts in their small form.

use std::fs;

use crate::common::Sandbox;

fn rated() -> Sandbox {
    let sandbox = Sandbox::new();
    for (run, seed) in [("a", 1), ("b", 2)] {
        sandbox.ok(&format!("train gardner --games 10 --out {run} --threads 1 --seed {seed}"));
        sandbox.ok(&format!("report {run} --games 40 --nodes 10 --threads 1 --seed {seed}"));
    }
    sandbox
}

#[test]
fn an_atlas_is_added_to_and_rebuilt_from_its_small_verdicts() {
    let sandbox = rated();
    sandbox.ok("atlas a --out site");
    assert!(sandbox.ok("atlas b a a/verdict.json --out site").contains("in the atlas: 2."));
    let folders: Vec<_> = sandbox.list("site").into_iter().filter(|path| path.is_dir()).collect();
    assert_eq!(folders.len(), 2);
    for (folder, copy) in folders.iter().zip(["x.json", "y.json"]) {
        assert!(fs::read_to_string(folder.join("index.html")).unwrap().contains("report.html"));
        assert!(folder.join("report.html").is_file());
        let small = fs::read_to_string(folder.join("verdict.json")).unwrap();
        assert!(small.len() < 8000);
        sandbox.write(copy, format!("\u{feff}{}", small.replace('\n', "\r\n")));
    }
    sandbox.ok("atlas y.json x.json --out again");
    assert_eq!(sandbox.read("again/index.html"), sandbox.read("site/index.html"));

    let draws = |compared: &str| {
        let measures = sandbox.json(&format!("compare {compared} --json"))["measures"].clone();
        let values = measures[3]["values"].as_array().unwrap().clone();
        values.iter().map(|estimate| estimate["high"].as_f64().unwrap()).sum::<f64>()
    };
    assert!((draws("a b") - draws("x.json y.json")).abs() < 1e-4);

    let edited = folders[0].join("verdict.json");
    fs::write(&edited, sandbox.read("x.json").replace("\"gardner\"", "\"Renamed\"")).unwrap();
    assert!(sandbox.ok("atlas a b --out site").contains("in the atlas: 2."));
    assert!(sandbox.read("site/index.html").contains("Renamed"));

    fs::remove_dir_all(&folders[0]).unwrap();
    assert!(sandbox.ok("atlas --out site").contains("in the atlas: 1."));
}

#[test]
fn a_refused_atlas_changes_nothing() {
    let sandbox = rated();
    let verdict = sandbox.read("a/verdict.json");
    sandbox.write("cut.json", &verdict[..300]);
    sandbox.write("new.json", r#"{"format": 99}"#);
    sandbox.write("odd.json", verdict.replace("maxRank = 5", "maxRank = 50"));
    let mut wrong: serde_json::Value = serde_json::from_str(&verdict).unwrap();
    wrong["draw_rate"]["high"] = 25.into();
    sandbox.write("wrong.json", wrong.to_string());
    sandbox.refuses("atlas wrong.json --out site", "`draw_rate` cannot be true");
    sandbox.refuses("atlas a --out a", "is a run");
    sandbox.refuses("atlas a cut.json --out site", "cut.json is damaged");
    sandbox.refuses("atlas new.json --out site", "newer Agoge");
    sandbox.refuses("atlas odd.json --out site", "odd.json cannot be read");
    sandbox.refuses("atlas --out site", "no verdicts yet");
    sandbox.refuses("atlas a --out cut.json", "cannot use cut.json");
    sandbox.refuses("atlas a --out .", "is a run");
    fs::create_dir(sandbox.path("home")).unwrap();
    sandbox.write("home/index.html", "mine");
    sandbox.refuses("atlas a --out home", "would be lost");
}

#[test]
fn the_published_verdicts_make_an_atlas() {
    let sandbox = Sandbox::new();
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/verdicts");
    let files: Vec<_> = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    assert!(sandbox.command("atlas --out site").args(&files).output().unwrap().status.success());
    assert_eq!(sandbox.list("site").len(), files.len() + 1);
}
