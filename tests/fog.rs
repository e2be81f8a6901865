//! The commands, in the fog.

use crate::common::Sandbox;
use serde_json::Value;

#[test]
fn inspect_gives_each_sides_sight() {
    let seen = Sandbox::new().json("inspect fog --json --moves e4_e5");
    assert_eq!(
        (&seen["sight"]["white"], &seen["sight"]["black"]),
        (&"000001baffffffff".into(), &"ffffffffba010000".into())
    );
    assert!(Sandbox::new().json("inspect chess --json").get("sight").is_none());
}

#[test]
fn each_baseline_beats_the_one_before() {
    let sandbox = Sandbox::new();
    for (pair, games) in [("greedy --against random", 400), ("belief --against greedy", 60)] {
        for variant in ["fog", "dark"] {
            let result = sandbox
                .json(&format!("match {pair} --variant {variant} --games {games} --seed 1 --json"));
            assert!(result["score"].as_f64().unwrap() >= 0.9, "{pair} in {variant}: {result}");
        }
    }
    sandbox.refuses("match belief --against random --variant chess", "only in the fog");
}

#[test]
fn a_fog_run_is_rated_exported_and_played() {
    let sandbox = Sandbox::new();
    sandbox.ok("train dark --games 30 --out run --config quick --threads 1 --seed 1");
    assert!(sandbox.ok("report run --games 4 --nodes 50").contains("hidden"));
    let game = sandbox.json("export run --games 1 --nodes 50 --views --out - --format jsonl");
    let (moves, views) = (game["moves"].as_array().unwrap(), game["views"].as_array().unwrap());
    assert_eq!(views.len(), moves.len() + 1);
    assert_eq!(views[0]["white"], "********/********/********/********/8/8/PPPPPPPP/RNBQKBNR");
    let moves: Vec<_> = moves.iter().filter_map(Value::as_str).collect();
    let end = sandbox.json(&format!("inspect dark --json --moves {}", moves.join("_")));
    assert_eq!((&end["views"], &end["result"]), (&views[moves.len()], &game["result"]));

    let shown = sandbox.typed("play run --nodes 50", "a3\nundo\nfen\nresign\n");
    let (during, after) = shown.split_once("White's move 2> ********").unwrap();
    assert!(
        during.contains("Agoge has moved.")
            && !during.contains("Agoge plays")
            && !during.contains(" k ")
    );
    assert!(after.contains(" k ") && after.contains("\n1. a3 "), "{shown}");
}

#[test]
fn a_person_is_shown_the_same_in_two_games_that_look_the_same() {
    let sandbox = Sandbox::new();
    let whites_second_turn = |reply: &str| {
        let shown = sandbox
            .typed("play fog --side both", &format!("\ne4\n\n{reply}\n\nmoves\nfen\nKe3\nNf3\n"));
        let turn = shown.split("press Enter").nth(3).unwrap().to_owned();
        assert!(turn.contains("`Ke3` is not a legal move"));
        turn
    };
    assert_eq!(whites_second_turn("c5"), whites_second_turn("Nf6"));
    assert!(whites_second_turn("e5").contains("Your pawn on e4 sees a black pawn on e5."));
}

#[test]
fn the_policy_and_the_value_are_both_learned_in_the_fog() {
    let sandbox = Sandbox::new();
    sandbox.write("small.ini", "[small:losalamos]\nsight = fog");
    sandbox.ok("train small.ini --games 300 --out run --threads 1 --seed 1");
    // One simulation leaves the move to the policy, and more leave it mostly to the value.
    for (nodes, games, least) in [(1, 300, 0.62), (50, 60, 0.85)] {
        let result = sandbox.json(&format!(
            "match run --against untrained --games {games} --nodes {nodes} --seed 1 --json"
        ));
        assert!(result["score"].as_f64().unwrap() > least, "{nodes} simulations: {result}");
    }
}
