//! `analyse`, `share` and `--search`.

use serde_json::json;

use crate::common::Sandbox;

#[test]
fn analyse_gives_the_best_lines_for_white() {
    let sandbox = Sandbox::new();
    for search in ["mcts", "alphabeta"] {
        let fen = "r5k1/5ppp/8/8/8/8/5PPP/6K1_b_-_-_0_30";
        let found = sandbox
            .json(&format!("analyse chess --fen {fen} --search {search} --nodes 5000 --json"));
        let best = &found["lines"][0];
        assert_eq!((&best["san"], &best["mate"]), (&json!(["30... Ra1#"]), &json!(-1)), "{search}");
        assert!(best["white_score"].as_f64().unwrap() < 0.001);
    }
    let opening = sandbox.json("analyse spartan --search alphabeta --nodes 9000 --lines 4 --json");
    assert_eq!(opening["lines"].as_array().unwrap().len(), 4);
    let over = sandbox.json("analyse chess --fen 7k/5Q2/6K1/8/8/8/8/8_b --json");
    assert_eq!((&over["result"], &over["lines"]), (&json!("1/2-1/2"), &json!([])));
    assert_eq!(
        sandbox.json("analyse fog --nodes 200 --json")["lines"].as_array().unwrap().len(),
        1
    );
}

#[test]
fn analyse_finds_the_blunder_of_a_game() {
    let sandbox = Sandbox::new();
    sandbox.write("game.pgn", "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n");
    let review =
        sandbox.json("analyse chess --pgn game.pgn --search alphabeta --nodes 5000 --json");
    assert_eq!(review["moves"].as_array().unwrap().len(), 7);
    let worst = &review["mistakes"][0];
    assert_eq!((&worst["ply"], &worst["side"]), (&json!(6), &json!("black")));
    assert!(worst["loss"].as_f64().unwrap() > 0.3);
    assert!(sandbox.ok("analyse chess --pgn game.pgn --nodes 2000").contains("3... Nf6"));
}

#[test]
fn what_cannot_be_searched_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("game.pgn", "1. e4 e5 *\n");
    sandbox.refuses("analyse fog --pgn game.pgn", "in the fog");
    sandbox.refuses("analyse staff", "nobody searches");
    sandbox.refuses("analyse spartan --fen 4k3/8/8/8/8/8/8/H3K3_w", "never has");
    sandbox.refuses("match fog --against random --search alphabeta", "whole board");
    sandbox.refuses("export spartan --games 1 --out x.pgn --level 1 --search mcts", "--search");
}

#[test]
fn a_count_means_mcts_unless_alpha_beta_is_asked_for() {
    let sandbox = Sandbox::new();
    let games = |flags: &str| {
        let pgn =
            sandbox.ok(&format!("export chess --games 2 --nodes 300 --seed 1 --out -{flags}"));
        pgn.lines().filter(|line| !line.starts_with('[')).collect::<String>()
    };
    assert_eq!(games(""), games(" --search mcts"));
    assert_eq!(games(" --search alphabeta"), games(" --search alphabeta --threads 1"));
    assert_ne!(games(""), games(" --search alphabeta"));
    let said = sandbox.typed("engine chess --search alphabeta", "uci\ngo depth 6\n");
    assert!(said.contains("default alphabeta") && said.contains("info depth 6 "), "{said}");
}

#[test]
fn share_keeps_a_file_that_is_there_and_needs_no_verdict() {
    let sandbox = Sandbox::new();
    sandbox.write("odd.ini", "[</script><b>:gardner]\ndescription = </script><!--\n");
    sandbox.ok("train odd.ini --games 20 --out run --threads 1");
    sandbox.ok("share run --out page.html");
    let page = sandbox.read("page.html");
    assert_eq!(page.matches("<script").count(), page.matches("</script>").count());
    assert!(!page.contains("<b>") && !page.contains("<iframe"));
    sandbox.refuses("share run --out page.html", "--force");
}
