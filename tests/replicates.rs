//! `rate` with several players from different seeds.

use std::collections::HashSet;
use std::time::Duration;

use agoge_store::Run;
use serde_json::Value;

use crate::common::Sandbox;

fn verdict(sandbox: &Sandbox, run: &str) -> Value {
    serde_json::from_str(&sandbox.read(&format!("{run}/verdict.json"))).unwrap()
}

fn trainings(verdict: &Value) -> Vec<u64> {
    let replicates = verdict["replicates"].as_array().unwrap();
    replicates.iter().map(|replicate| replicate["training"]["games"].as_u64().unwrap()).collect()
}

fn stored_games(sandbox: &Sandbox, run: &str) -> Vec<String> {
    let lines = sandbox.ok(&format!("export {run} --training --no-evals --out - --format jsonl"));
    let moves = |line| serde_json::from_str::<Value>(line).unwrap()["moves"].to_string();
    lines.lines().map(moves).collect()
}

#[test]
fn replicates_share_the_budget_and_the_run_gets_each_of_their_games_once() {
    let sandbox = Sandbox::new();
    let said =
        sandbox.ok("rate losalamos --games 200 --nodes 10 --replicates 3 --out run --seed 1");
    assert!(said.contains("Are the sides equal?") && said.contains("3 replicates"), "{said}");
    assert_eq!(trainings(&verdict(&sandbox, "run")), [67, 66, 67]);

    // More training goes first to the replicate that is behind.
    sandbox.ok("rate losalamos --games 100 --nodes 10 --out run --seed 1");
    let resumed = verdict(&sandbox, "run");
    assert_eq!(resumed["budget"]["simulations"], 10);
    assert_eq!((trainings(&resumed), &resumed["games"]["training"]), (vec![100; 3], &300.into()));

    let mut own: Vec<String> = (1..=3)
        .flat_map(|number| stored_games(&sandbox, &format!("run/replicates/{number}")))
        .collect();
    let mut pooled = stored_games(&sandbox, "run");
    own.sort();
    pooled.sort();
    assert_eq!(own, pooled);
    assert!(own.iter().collect::<HashSet<_>>().len() > 290, "the seeds differ");
    sandbox.refuses("rate losalamos --games 10 --replicates 4 --out run", "--replicates 3");
}

#[test]
fn a_run_of_one_player_says_that_it_leaves_out_the_seed() {
    let sandbox = Sandbox::trained("gardner");
    let said = sandbox.ok("report run --games 40 --nodes 10 --seed 1");
    assert!(said.replace('\n', " ").contains("leave out the seed"), "{said}");
    assert_eq!(trainings(&verdict(&sandbox, "run")).len(), 1);
    sandbox.refuses("rate gardner --games 10 --replicates 2 --out run", "--replicates 1");
}

#[test]
fn a_replicate_that_was_never_trained_is_left_out_with_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.ok("rate gardner --games 90 --nodes 10 --replicates 3 --out run --seed 1");
    for net in sandbox.list("run/replicates/3/nets") {
        std::fs::remove_file(sandbox.path("run/replicates/3/nets").join(net)).unwrap();
    }
    let output = sandbox.command("report run --games 20 --nodes 10").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("behind the other replicates"));
    assert_eq!(trainings(&verdict(&sandbox, "run")), [30, 30]);
}

#[test]
fn the_fog_and_officers_have_replicates_too() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "small.ini",
        "[mist:gardner]\nsight = fog\nnMoveRule = 2\n[army:mist]\nofficers = A:a-b B:c-e",
    );
    for name in ["mist", "army"] {
        sandbox.ok(&format!(
            "rate small.ini:{name} --games 40 --nodes 10 --replicates 2 --out {name} --seed 1"
        ));
        assert_eq!(trainings(&verdict(&sandbox, name)), [20, 20]);
    }
    // No seat searches, so a count of simulations adds no rungs.
    sandbox.ok("report army --games 20 --nodes 100 --seed 1");
    let army = verdict(&sandbox, "army");
    assert_eq!(army["depth"]["search"].as_array().unwrap().len(), 1);
    assert!(army["command"]["claims"]["high"].as_f64() <= Some(1.0));
}

#[test]
fn only_a_long_game_between_unlike_sides_is_played_wide() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "all.ini",
        "[odds:losalamos]\nstartFen = rnqknr/ppppp1/6/6/PPPPPP/RNQKNR w - - 0 1\n\
         [short:breakthrough]\nstartFen = pppppp2/8/8/8/8/8/8/PPPPPPPP w - - 0 1\n",
    );
    for (variant, plies) in [("all.ini:odds", 24), ("all.ini:short", 8), ("losalamos", 8)] {
        let run = variant.trim_start_matches("all.ini:");
        sandbox.ok(&format!(
            "rate {variant} --games 4 --nodes 10 --replicates 2 --out {run} --seed 1"
        ));
        let settings = sandbox.read(&format!("{run}/settings.toml"));
        assert!(settings.contains(&format!("random_plies = {plies}\n")), "{variant}");
    }
}

#[test]
fn a_worker_plays_for_the_replicate_that_is_being_trained_and_for_no_other() {
    let sandbox = Sandbox::new();
    sandbox.ok("rate gardner --games 60 --nodes 10 --replicates 3 --out job/run --seed 1");
    sandbox.write("job/terms.json", "{}");
    let replicates = Run::open(&sandbox.path("job/run")).unwrap().replicates().unwrap();
    let waiting = |run: &Run| -> usize {
        let inbox = run.inbox();
        inbox.arrivals().into_iter().map(|arrival| inbox.read(arrival).unwrap().len()).sum()
    };
    assert!(sandbox.ok("worker job/run --time 1s").contains("added 0 games"));
    // The second directory stands for that of `balance`.
    for (nth, employer) in [(1, "job/run"), (2, "job")] {
        let _call = replicates[nth].call_for_games().unwrap();
        assert!(sandbox.ok(&format!("worker {employer} --games 7")).contains("added 7 games"));
    }
    assert_eq!(Vec::from_iter(replicates.iter().map(waiting)), [0, 7, 7]);

    let _calls = [0, 1].map(|nth| replicates[nth].call_for_games().unwrap());
    let mut worker = sandbox.command("worker job/run --time 2m --threads 1").spawn().unwrap();
    while waiting(&replicates[0]) == 0 || waiting(&replicates[1]) == 7 {
        assert!(worker.try_wait().unwrap().is_none(), "both should have had a turn");
        std::thread::sleep(Duration::from_millis(200));
    }
    worker.kill().unwrap();
    worker.wait().unwrap();
}

#[test]
fn a_trainer_calls_for_games_until_it_is_killed() {
    let sandbox = Sandbox::new();
    let command = "rate gardner --time 5m --replicates 2 --threads 2 --out run";
    let mut trainer = sandbox.command(command).spawn().unwrap();
    let second = sandbox.path("run/replicates/2");
    while !Run::calls_for_games(&second) {
        assert!(trainer.try_wait().unwrap().is_none(), "it ended without calling");
        std::thread::sleep(Duration::from_millis(50));
    }
    trainer.kill().unwrap();
    trainer.wait().unwrap();
    assert!(!Run::calls_for_games(&second));
}
