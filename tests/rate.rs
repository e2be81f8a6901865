//! From rules to a verdict, and the uses of the run.

use crate::common::Sandbox;
use agoge_store::Run;
use serde_json::Value;

fn verdict(sandbox: &Sandbox, run: &str) -> Value {
    serde_json::from_str(&sandbox.read(&format!("{run}/verdict.json"))).unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn rate_learns_spartan_chess_and_writes_its_verdict() {
    let sandbox = Sandbox::new();
    let printed = sandbox.ok("rate spartan --games 500 --threads 1 --seed 1 --config quick");
    assert!(printed.contains("Draw rate") && printed.contains("First-move advantage"));
    let run = sandbox.list("runs")[0].display().to_string();
    let verdict = verdict(&sandbox, &run);
    assert_eq!(
        (&verdict["variant"], &verdict["games"]["training"]),
        (&"spartan".into(), &500.into())
    );
    for key in ["white_score", "draw_rate", "unfinished_rate", "first_move", "army"] {
        let [low, value, high] = ["low", "value", "high"].map(|part| number(&verdict[key][part]));
        assert!(low <= value && value <= high && low < high, "{key}");
    }
    let endings =
        verdict["endings"].as_array().unwrap().iter().map(|ending| number(&ending["games"]));
    assert_eq!(endings.sum::<f64>(), number(&verdict["games"]["measured"]));
    let halves = number(&verdict["first_move"]["value"]) + number(&verdict["army"]["value"]) + 0.5;
    assert!((halves - number(&verdict["white_score"]["value"])).abs() < 1e-9);
    assert!(number(&verdict["depth"]["elo_range"]["low"]) > 191.0 && verdict["forced"].is_null());
    assert_eq!(verdict["flags"], serde_json::json!(["undertrained"]));
    let report = sandbox.read(&format!("{run}/report.html"));
    assert!(
        report.contains("<polyline")
            && !report.replace("http://www.w3.org/2000/svg", "").contains("http")
            && !report.contains("NaN")
    );

    let result =
        sandbox.json("match spartan --against untrained --games 20 --nodes 50 --seed 1 --json");
    assert!(number(&result["score"]) > 0.8, "{result}");
    assert_eq!(
        ["wins", "draws", "losses", "unfinished"]
            .map(|key| number(&result[key]))
            .iter()
            .sum::<f64>(),
        20.0
    );
}

#[test]
fn the_first_move_is_told_from_the_colour_and_the_army() {
    let sandbox = Sandbox::new();
    // A race of lone pawns. With equal distances the mover wins; from a rank nearer, always Black.
    let race =
        "maxFile = 3\nmaxRank = 5\nshogiPawn = p\nflagRegionWhite = *5\nflagRegionBlack = *1";
    for (position, white_score, first_move, army) in [
        ("2p/3/3/3/P2 w", 1.0, 0.5, 0.0),
        ("2p/3/3/3/P2 b", 0.0, 0.5, 0.0),
        ("3/2p/3/3/P2 b", 0.0, 0.0, -0.5),
    ] {
        sandbox.write("race.ini", format!("[<b>&race]\n{race}\nstartFen = {position}"));
        let _ = std::fs::remove_dir_all(sandbox.path("run"));
        sandbox.ok("rate race.ini --games 10 --out run");
        let verdict = verdict(&sandbox, "run");
        let found = ["white_score", "first_move", "army"].map(|key| number(&verdict[key]["value"]));
        assert_eq!(found, [white_score, first_move, army], "{position}");
        assert_eq!(verdict["games"]["distinct"], 1);
        let report = sandbox.read("run/report.html");
        assert!(report.contains("race</h1>") && !report.contains("<b>&"), "a name must stay text");
    }
}

#[test]
fn exported_games_replay_and_repeat_by_seed() {
    let sandbox = Sandbox::trained("spartan");
    sandbox.ok("export run --games 5 --nodes 10 --seed 7 --out games.jsonl --threads 1");
    sandbox.ok("export run --games 5 --nodes 10 --seed 7 --out games.pgn --threads 2");
    let lines = sandbox.read("games.jsonl");
    assert_eq!(
        sandbox.ok("export run --games 5 --nodes 10 --seed 7 --out - --format jsonl"),
        lines
    );
    assert_eq!(lines.lines().count(), 5);
    for (index, line) in lines.lines().enumerate() {
        let game: Value = serde_json::from_str(line).unwrap();
        let moves: Vec<_> =
            game["moves"].as_array().unwrap().iter().map(|mv| mv.as_str().unwrap()).collect();
        let end = sandbox.json(&format!("inspect spartan --json --moves {}", moves.join("_")));
        assert_eq!((&end["result"], &end["reason"]), (&game["result"], &game["reason"]));
        assert_eq!(
            sandbox.json(&format!("inspect spartan --json --pgn games.pgn --game {}", index + 1)),
            end
        );
    }
    sandbox.refuses("export run --games 1 --out games.pgn", "already exists");
    sandbox.refuses("export run --games 1 --out games.txt", "--format");
}

#[test]
fn a_person_can_play_and_make_mistakes() {
    let sandbox = Sandbox::trained("spartan");
    let shown = sandbox.typed("play run --nodes 10", "e5\r\ne4\nundo\nd2d4\nresign\n");
    assert!(
        shown.contains("`e5` is not a legal move") && shown.contains("Black wins by resignation")
    );
    assert!(shown.contains("\n1. d4 "), "{shown}");
    let shown =
        sandbox.typed("play run --nodes 2000 --side black --fen k7/7R/8/8/8/8/8/K5R1_w", "");
    assert!(shown.contains("Agoge plays Rg8#") && shown.contains("(1-0)"), "{shown}");
    assert!(sandbox.typed("play run --nodes 10", "").contains("Unfinished (*)"));
}

#[test]
fn a_match_needs_no_run_but_does_need_one_game() {
    let sandbox = Sandbox::trained("crazyhouse");
    let result =
        sandbox.json("match greedy --against random --variant spartan --games 40 --seed 1 --json");
    assert!(number(&result["score"]) > 0.85, "{result}");
    assert!(
        number(&sandbox.json("match run --against run --games 2 --nodes 5 --json")["nodes"]) > 0.0
    );
    sandbox.refuses("match run --against random --variant chess", "other rules");
}

#[test]
fn rate_shares_its_time_between_training_and_measuring() {
    let sandbox = Sandbox::new();
    let printed = sandbox.ok("rate gardner --time 5s --out run --threads 1 --seed 1");
    assert!(printed.contains("The verdict on gardner"), "{printed}");
    let games = &verdict(&sandbox, "run")["games"];
    assert!(number(&games["training"]) > 0.0 && number(&games["measured"]) > 0.0, "{games}");
    assert_eq!(
        games["training"],
        Run::open(&sandbox.path("run")).unwrap().games_learned().unwrap()
    );
    assert!(sandbox.read("run/report.html").contains("gardner</h1>"));
}
