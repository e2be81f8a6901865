//! Games with officers or contacts, through the commands.

use crate::common::Sandbox;
use serde_json::Value;

#[test]
fn the_greedy_team_beats_the_random_one() {
    for variant in ["staff", "tolstoy", "contacts"] {
        let result = Sandbox::new().json(&format!(
            "match greedy --against random --variant {variant} --games 400 --seed 1 --json"
        ));
        assert!(result["score"].as_f64().unwrap() >= 0.85, "{variant}: {result}");
    }
}

#[test]
fn a_team_learns_and_is_rated_with_its_chain_of_command() {
    let sandbox = Sandbox::new();
    sandbox.ok("train tolstoy --games 600 --out run --threads 1 --seed 1");
    let result = sandbox.json("match run --against untrained --games 200 --seed 1 --json");
    assert!(result["score"].as_f64().unwrap() > 0.65, "{result}");
    assert!(
        sandbox.ok("report run --games 40 --seed 1").contains("What does the chain of command do?")
    );
    let verdict: Value = serde_json::from_str(&sandbox.read("run/verdict.json")).unwrap();
    let share = |key: &str| verdict["command"][key]["value"].as_f64().unwrap();
    assert!(
        0.0 < share("invented_claims")
            && share("invented_claims") <= share("false_claims")
            && share("false_claims") <= share("claims")
    );
    assert!(share("largest_command") > 1.0 / 3.0 && share("enemy_pieces_misplaced") > 0.0);
    for source in ["--games 1", "--games 1 --training"] {
        let game = sandbox.json(&format!("export run {source} --out - --format jsonl"));
        assert_eq!(
            game["staff"].as_array().unwrap().len(),
            game["moves"].as_array().unwrap().len()
        );
    }
    assert!(sandbox.ok("export run --games 1 --out -").contains("{Moved by "));
    sandbox.ok("train run --games 5");
    sandbox.refuses("play run", "agoge serve");
    sandbox.refuses("engine run", "in the fog");
    sandbox.refuses("match run --against belief", "`random` and `greedy`");
}

#[test]
fn officers_and_contacts_combine_with_other_rules() {
    let sandbox = Sandbox::new();
    for (nth, rules) in [
        "[x:dark]\nofficers = West:a-d East:e-h\nreportDelay = 0",
        "[x:spartan-fog]\ncontacts = true",
        "[x:capablanca]\nsight = fog\nofficers = A:a-e B:f-j\nclaims = true\nadvancement = true",
        "[x:nocheckatomic]\nsight = fog\nofficers = All:a-h\npass = true\ncontacts = true",
    ]
    .iter()
    .enumerate()
    {
        sandbox.write("x.ini", rules);
        sandbox.ok(&format!("train x.ini --games 30 --out run{nth} --seed 1"));
        let result =
            sandbox.json(&format!("match run{nth} --against greedy --games 20 --seed 1 --json"));
        assert_eq!((&result["games"], &result["forfeits"]), (&20.into(), &0.into()));
    }
}
