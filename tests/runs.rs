//! A run directory through interruptions and damage.

mod common;

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use agoge_selfplay::run::Run;
use common::Sandbox;

const TRAIN: &str = "train gardner --out run --config quick";

/// Starts a long training, and waits until it has saved a net and some games after it.
fn start_training(sandbox: &Sandbox) -> Child {
    let mut command = sandbox.command(&format!("{TRAIN} --time 1h"));
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    while sandbox.list("run/nets").is_empty() || sandbox.list("run/games").len() < 2 {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(20));
    }
    child
}

fn stored_games(sandbox: &Sandbox) -> u64 {
    let shards = Run::open(&sandbox.path("run")).unwrap().shards();
    shards.numbers().unwrap().iter().map(|&number| shards.read(number).unwrap().len() as u64).sum()
}

/// Adds ten games, and asserts that the run then counts just the games that it stores.
fn assert_resumes(sandbox: &Sandbox) {
    let before = stored_games(sandbox);
    sandbox.ok(&format!("{TRAIN} --games 10"));
    let nets = Run::open(&sandbox.path("run")).unwrap().nets();
    assert_eq!(
        (stored_games(sandbox), nets.numbers().unwrap().pop()),
        (before + 10, Some(before + 10))
    );
}

fn flip_a_bit(path: &Path) {
    let mut bytes = fs::read(path).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    fs::write(path, bytes).unwrap();
}

#[test]
fn ctrl_c_saves_and_the_run_goes_on() {
    let sandbox = Sandbox::new();
    let child = start_training(&sandbox);
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    let saved = agoge_verdict::text::count(stored_games(&sandbox));
    assert!(String::from_utf8_lossy(&output.stderr).contains(&format!("now has {saved}.")));
    assert_resumes(&sandbox);
}

#[test]
fn a_held_run_is_refused_until_its_trainer_is_killed() {
    let sandbox = Sandbox::new();
    let mut child = start_training(&sandbox);
    let second = sandbox.command(&format!("{TRAIN} --games 1")).output().unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(second.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&second.stderr).contains("another trainer holds it"));
    assert_resumes(&sandbox);
}

#[test]
fn a_directory_that_is_not_this_run_is_left_alone() {
    let sandbox = Sandbox::trained("gardner");
    sandbox.refuses("train chess --games 1 --out run", "other rules");
    sandbox.refuses("report chess --games 1 --out run", "other rules");
    sandbox.refuses("train gardner --games 1 --out .", "is not a run");
    sandbox.refuses("train gardner --games 1 --out run/rules.ini", "not a directory");
    let rules = sandbox.read("run/rules.ini");
    sandbox.write("run/rules.ini", rules.clone() + "nMoveRule = 10\n");
    sandbox.refuses("report run", "the rules have been changed");
    sandbox.write("run/rules.ini", rules.replace("format 1", "format 2"));
    sandbox.refuses("report run", "newer Agoge");
}

#[test]
fn damage_is_named_and_never_read_as_data() {
    let sandbox = Sandbox::trained("gardner");
    let net = sandbox.list("run/nets").pop().unwrap();
    flip_a_bit(&net);
    sandbox.refuses("match run --against random", "checksum is wrong");
    fs::write(&net, b"AGOGENET").unwrap();
    sandbox.refuses("export run --games 1 --out games.pgn", "cut short");
    sandbox.list("run/checkpoints").iter().for_each(|path| flip_a_bit(path));
    sandbox.refuses(&format!("{TRAIN} --games 1"), "checkpoint is damaged");
}

#[test]
fn training_steps_back_over_a_damaged_checkpoint_and_shard() {
    let sandbox = Sandbox::trained("gardner");
    assert_resumes(&sandbox);
    flip_a_bit(&sandbox.list("run/checkpoints").pop().unwrap());
    assert_resumes(&sandbox);
    flip_a_bit(&sandbox.list("run/games")[0]);
    let output = sandbox.command(&format!("{TRAIN} --games 1")).output().unwrap();
    assert!(
        output.status.success() && String::from_utf8_lossy(&output.stderr).contains("set aside")
    );
    assert!(sandbox.path("run/games/000000000.shard.damaged-1").exists());
}

#[test]
fn a_report_does_without_a_damaged_older_net_but_not_without_games() {
    let sandbox = Sandbox::trained("gardner");
    assert_resumes(&sandbox);
    flip_a_bit(&sandbox.list("run/nets")[0]);
    let output = sandbox.command("report run --games 2 --nodes 5").output().unwrap();
    assert!(
        output.status.success()
            && String::from_utf8_lossy(&output.stderr).contains("goes without it")
    );
    sandbox.refuses("report run --time 1s --nodes 10000000", "give more time");
}
