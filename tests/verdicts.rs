//! Games whose true verdict is known, and `compare`.

use crate::common::Sandbox;
use serde_json::{Value, json};

const CALIBRATION: &str = include_str!("../engine/tests/data/calibration.ini");

fn rate(sandbox: &Sandbox, variant: &str, games: u32, run: &str) -> Value {
    sandbox.write("known.ini", CALIBRATION);
    sandbox.ok(&format!("train {variant} --games {games} --out {run} --threads 1 --seed 1"));
    // Which older nets were saved depends on the clock, and a panel of two makes every interval wide.
    sandbox
        .list(&format!("{run}/nets"))
        .iter()
        .rev()
        .skip(1)
        .for_each(|net| std::fs::remove_file(net).unwrap());
    sandbox.ok(&format!("report {run} --games 200 --nodes 50 --seed 1"));
    serde_json::from_str(&sandbox.read(&format!("{run}/verdict.json"))).unwrap()
}

/// The finding's text, once its game has been replayed to its result.
fn finding(sandbox: &Sandbox, variant: &str, verdict: &Value, flag: &str) -> String {
    assert!(verdict["flags"].as_array().unwrap().contains(&flag.into()), "{}", verdict["flags"]);
    let finding = verdict["findings"]
        .as_array()
        .unwrap()
        .iter()
        .find(|finding| finding["flag"] == flag)
        .unwrap();
    let moves: Vec<_> =
        finding["game"]["moves"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
    let end = sandbox.json(&format!("inspect {variant} --json --moves {}", moves.join("_")));
    assert_eq!(end["result"], finding["game"]["result"]);
    finding["text"].as_str().unwrap().to_owned()
}

#[test]
fn a_forced_win_is_proved_with_its_line() {
    let sandbox = Sandbox::new();
    for (name, result) in
        [("hexapawn", "0-1"), ("pawns4x4", "1-0"), ("pawns5x4", "0-1"), ("ambush", "1-0")]
    {
        let variant = format!("known.ini:{name}");
        let verdict = rate(&sandbox, &variant, 200, name);
        assert_eq!(verdict["forced"]["result"], result, "{name}");
        assert_eq!(verdict["forced"]["line"], verdict["findings"][0]["game"]["moves"]);
        assert!(finding(&sandbox, &variant, &verdict, "forced-win").contains("can force a win"));
    }
}

#[test]
fn mirroring_is_caught() {
    let sandbox = Sandbox::new();
    let verdict = rate(&sandbox, "known.ini:standoff", 3000, "run");
    let text = finding(&sandbox, "known.ini:standoff", &verdict, "trivial-strategy");
    assert!(text.starts_with("Black scores 100.0%") && text.contains("rotation"), "{text}");
}

#[test]
fn a_missing_queen_is_put_down_to_the_army() {
    let sandbox = Sandbox::new();
    let verdict = rate(&sandbox, "known.ini:queenodds", 3000, "run");
    assert!(
        finding(&sandbox, "known.ini:queenodds", &verdict, "lopsided")
            .contains("from the army, not")
    );
    assert!(
        verdict["army"]["low"].as_f64() > Some(0.25)
            && verdict["first_move"]["high"].as_f64() < Some(0.1)
    );
}

#[test]
fn a_game_that_nobody_can_win_dies_of_draws() {
    let sandbox = Sandbox::new();
    let verdict = rate(&sandbox, "known.ini:truce", 400, "run");
    assert!(
        finding(&sandbox, "known.ini:truce", &verdict, "draw-death").contains("Nobody can win")
    );
    assert_eq!(
        (&verdict["flags"], &verdict["draws"]["cause"]),
        (&json!(["draw-death"]), &json!("nobody-can-win"))
    );
}

#[test]
fn chess_raises_no_flag_and_its_pieces_come_out_in_order() {
    let verdict = rate(&Sandbox::new(), "chess", 4000, "run");
    assert_eq!(verdict["flags"], json!([]));
    let [p, n, b, r, q] = ["P", "N", "B", "R", "Q"]
        .map(|piece| verdict["piece_values"][piece]["value"].as_f64().unwrap());
    assert!(p == 1.0 && p < n.min(b) && n.max(b) < r && r < q, "{}", verdict["piece_values"]);
    assert!(
        verdict["piece_values"].get("K").is_none()
            && verdict["piece_values"]["q"] == verdict["piece_values"]["Q"]
    );
    assert!((20.0..40.0).contains(&verdict["branching"].as_f64().unwrap()));
    assert!(verdict["openings"][0]["games"].as_u64() >= verdict["openings"][1]["games"].as_u64());
}

#[test]
fn compare_tells_a_change_of_rule_from_noise() {
    let sandbox = Sandbox::trained("gardner");
    sandbox.write("odds.ini", "[odds:gardner]\nstartFen = 4k/ppppp/5/PPPPP/RNBQK w");
    sandbox.refuses("compare run run", "has no verdict yet");
    rate(&sandbox, "gardner", 200, "run");
    rate(&sandbox, "odds.ini", 1500, "odds");
    let text = sandbox.ok("compare run odds");
    assert!(
        text.contains("White's score: B less A is +") && text.contains("B: odds (odds; "),
        "{text}"
    );
    assert!(sandbox.ok("compare run run").contains("No difference is larger than the noise"));

    let mut verdict: Value = serde_json::from_str(&sandbox.read("odds/verdict.json")).unwrap();
    verdict["budget"]["core_seconds"] = json!(1e6);
    sandbox.write("odds/verdict.json", verdict.to_string());
    let compared = sandbox.json("compare run odds --json");
    assert!(compared["warnings"][0].as_str().unwrap().contains("budgets differ"));
    assert_eq!(compared["measures"][0]["differences"][0]["significant"], true);
    let warns_of_depth = |runs: &str| {
        let compared = sandbox.json(&format!("compare {runs} --json"));
        compared["warnings"].to_string().contains("depth varies from run to run")
    };
    verdict["depth"]["elo_range"] = json!({"value": 9000.0, "low": 8900.0, "high": 9100.0});
    sandbox.write("odds/verdict.json", verdict.to_string());
    assert!(warns_of_depth("run odds") && !warns_of_depth("odds odds"));
    sandbox.write("odds/verdict.json", "{\n\"format\": ");
    sandbox.refuses("compare run odds", "line 2");
}
