//! The commands, with hidden ranks.

use serde_json::Value;

use crate::common::Sandbox;

/// A small sea battle, with a bomb.
const SKIRMISH: &str = "[skirmish:seabattle]\nmaxFile = e\nmaxRank = 6\nstartFen = 5/5/5/5/5/5[FADTSNfadtsn] w\n\
                        dropRegionWhite = *1 *2\ndropRegionBlack = *5 *6\nblastReach = 1\nnMoveRule = 15";

const TRAINING: &str = "--config brisk.toml --threads 1 --seed 1";

fn trained(games: u32) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("skirmish.ini", SKIRMISH);
    sandbox.write("brisk.toml", "batch = 64");
    sandbox.ok(&format!("train skirmish.ini --games {games} --out run {TRAINING}"));
    sandbox
}

fn score(sandbox: &Sandbox, players: &str) -> f64 {
    sandbox.json(&format!("match {players} --seed 1 --json"))["score"].as_f64().unwrap()
}

#[test]
fn each_baseline_beats_the_one_before() {
    for pair in ["greedy --against random", "belief --against greedy"] {
        assert!(
            score(&Sandbox::new(), &format!("{pair} --variant seabattle --games 100")) > 0.75,
            "{pair}"
        );
    }
}

#[test]
fn inspect_shows_each_side_only_its_own_ranks() {
    let sandbox = Sandbox::new();
    sandbox.write("skirmish.ini", SKIRMISH);
    let views = |arguments| {
        sandbox.json(&format!("inspect skirmish.ini --json {arguments}"))["views"].clone()
    };
    assert_eq!(views("--moves F@a1_F@e6")["white"], "5/5/5/5/5/F4");
    let seen = views("--fen f3t/5/s4/D4/5/F3T_w --moves a3xa4");
    assert_eq!(
        (&seen["white"], &seen["black"]),
        (&"?x3?x/5/5/D4/5/F3T".into(), &"f3t/5/5/?X4/5/?X3?X".into())
    );
    sandbox.refuses("inspect skirmish.ini --moves F@a6", "White may not place a fort on a6");
}

#[test]
fn a_net_learns_and_gets_a_verdict_on_its_bomb_and_an_exploiter_learns_against_it() {
    let sandbox = trained(5000);
    let [learned, untrained] = ["run", "untrained"].map(|who| {
        score(
            &sandbox,
            &format!("{who} --against belief --variant skirmish.ini --nodes 1 --games 600"),
        )
    });
    assert!(learned > untrained + 0.1, "{learned} after {untrained}");
    assert!(
        sandbox
            .ok("report run --games 100 --nodes 12 --seed 1")
            .contains("Does the atom bomb ruin it?")
    );
    let verdict: Value = serde_json::from_str(&sandbox.read("run/verdict.json")).unwrap();
    let forts = verdict["hidden_ranks"]["set_ups"]["F"].as_object().unwrap();
    assert!((forts.values().map(|share| share.as_f64().unwrap()).sum::<f64>() - 1.0).abs() < 0.01);
    let scripts = verdict["strategies"].to_string();
    assert!(
        scripts.contains("bomb-rush")
            && scripts.contains("waiting")
            && !scripts.contains("shuffle")
    );
    assert!(sandbox.read("run/report.html").contains("Where good set-ups put them"));

    sandbox.ok("train skirmish.ini --games 1 --out weak --threads 1 --seed 1");
    sandbox
        .ok(&format!("train skirmish.ini --against weak --games 3000 --out exploiter {TRAINING}"));
    let won = score(&sandbox, "exploiter --against weak --nodes 1 --games 400");
    assert!(won > 0.57, "{won}");
    sandbox.refuses(
        "train skirmish.ini --against run --out exploiter",
        "did not begin against that net",
    );
    sandbox.refuses("train chess --against run", "is for games with hidden ranks");
    sandbox.refuses("rate exploiter --games 1", "is an exploiter");
}

#[test]
fn a_verdict_has_the_score_of_the_longest_trained_exploiter_of_its_newest_net() {
    let sandbox = Sandbox::new();
    sandbox.write("tiny.ini", include_str!("data/tiny-ranks.ini"));
    let exploiter = |command: &str| {
        sandbox.ok(&format!("{command} --threads 1 --seed 1"));
        let verdict: Value = serde_json::from_str(&sandbox.read("run/verdict.json")).unwrap();
        verdict["exploiter"].clone()
    };
    let found = exploiter("rate tiny.ini --games 10000 --replicates 1 --nodes 1 --out run");
    assert_eq!(found["training"]["games"], 1000);
    let results = ["wins", "draws", "losses", "unfinished"].map(|key| found[key].as_u64().unwrap());
    assert_eq!(results.iter().sum::<u64>(), 500);
    assert!(sandbox.read("run/report.html").contains("An exploiter, trained against"));

    let report = "report run --games 20 --nodes 1";
    sandbox.ok("train tiny.ini --against run --games 1100 --out run/exploiters/mine --seed 1");
    assert_eq!(exploiter(report)["training"]["games"], 1100);
    sandbox.ok("train run --games 10 --seed 1");
    assert!(exploiter(report).is_null());
}

#[test]
fn a_run_is_exported_and_played_in_the_terminal() {
    let sandbox = trained(20);
    sandbox.ok("export run --games 2 --nodes 1 --views --out games.pgn --seed 1");
    assert!(sandbox.read("games.pgn").contains("White sees"));
    assert_ne!(sandbox.json("inspect skirmish.ini --pgn games.pgn --json")["result"], "*");
    sandbox.refuses("export run --games 1 --out book.epd", "no book of openings");
    sandbox.refuses("analyse run", "no analysis");
    sandbox.refuses("engine run", "is played with hidden ranks");

    let typed = "F@a1 A@a6\nF@a1\nA@b1 D@c2 T@d2 S@e2 N@e1\na1-a2\nc2-c3\nresign\n";
    let text = sandbox.typed("play run --side white --nodes 1 --seed 1", typed);
    let (before_the_end, _) = text.rsplit_once("White's move").unwrap();
    for part in ["may not place", "the fort on a1 never moves", "?x", "Agoge plays "] {
        assert!(before_the_end.contains(part), "`{part}` is missing from:\n{text}");
    }
    assert!(!before_the_end.contains("  f "), "{text}");
    assert!(
        sandbox
            .typed("play run --side black --nodes 1 --seed 1", "auto\nquit\n")
            .contains("Black's move")
    );
}
