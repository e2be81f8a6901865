//! The commands that need no run.

use crate::common::Sandbox;

#[test]
fn perft_prints_the_count_alone_on_the_last_line() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.ok("perft spartan --depth 3"), "14244\n");
    let divided = sandbox.ok("perft spartan --depth 2 --divide --fen k6R/7R/8/8/8/8/1h6/7K_b");
    assert_eq!(divided, "b2a1k 22\nb2c1k 22\n44\n");
}

#[test]
fn inspect_follows_moves_to_the_result() {
    let moves = "c2c4_a7c5_b3_Hxc4_bxc4_e7c5_d3_Lf6_Na3_Le5_Nf3_Lc3";
    let seen = Sandbox::new().json(&format!("inspect spartan --json --moves {moves}"));
    assert_eq!(
        (seen["result"].as_str(), seen["reason"].as_str()),
        (Some("0-1"), Some("checkmate"))
    );
    assert_eq!(seen["moves"], serde_json::json!([]));
    assert_eq!(seen["fen"], "lgkcckw1/1hhh1hhh/8/2h5/2P5/N1lP1N2/P3PPPP/R1BQKB1R w KQ - 5 7");
}

#[test]
fn variants_lists_each_with_a_summary() {
    let listing = Sandbox::new().ok("variants");
    assert!(listing.lines().any(|line| line.starts_with("spartan ") && line.contains("two kings")));
    assert!(listing.lines().all(|line| line.split_whitespace().count() > 2));
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let sandbox = Sandbox::new();
    sandbox.write("typo.toml", "\u{feff}simulatons = 8\r\n");
    for (arguments, cause) in [
        ("rate spartn", "Did you mean `spartan`?"),
        ("rate missing.ini", "cannot read missing.ini"),
        ("rate spartan --time soon", "a number and its unit"),
        ("rate spartan --time -5m", "a number and its unit"),
        ("rate spartan --time 1m --games 5", "cannot be used with"),
        ("train spartan --threads 0", "--threads"),
        (
            "train spartan --config typo.toml",
            "typo.toml:1: unknown setting `simulatons`. Did you mean `simulations`?",
        ),
        ("inspect spartan --moves e2e4_e7e5", "`e7e5` is not a legal move"),
        ("inspect spartan --fen 8/8/8_w", "8 ranks"),
        ("inspect spartan --fen kkk5/8/8/8/8/8/8/K7_w", "3 kings"),
        ("perft chess --depth 1 --fen k6R/8/8/8/8/8/8/K7_w", "Black is in check"),
        ("play gardner", "has no run"),
        ("report runs/nothing", "no such directory"),
        ("match random --against greedy", "--variant"),
        ("match random --against nobody --variant chess", "unknown player `nobody`"),
    ] {
        sandbox.refuses(arguments, cause);
    }
}
