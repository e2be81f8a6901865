//! A run directory through interruptions and damage.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::common::Sandbox;
use agoge_engine::random::seeded;
use agoge_store::Run;
use rand::RngExt;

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
fn training_names_each_file_that_is_damaged_or_gone() {
    let sandbox = Sandbox::trained("gardner");
    (0..3).for_each(|_| assert_resumes(&sandbox));
    let warnings = || {
        let output = sandbox.command("train run --games 1").output().unwrap();
        assert!(output.status.success(), "{output:?}");
        let said = String::from_utf8(output.stderr).unwrap();
        said.lines().filter(|line| line.starts_with("warning")).collect::<String>()
    };
    assert_eq!(warnings(), "");
    let assert_names = |path: &Path| {
        let (warnings, name) = (warnings(), path.file_name().unwrap().to_string_lossy());
        assert!(warnings.contains(&*name), "{name}: {warnings}");
    };
    let net = sandbox.list("run/nets").pop().unwrap();
    fs::write(&net, "").unwrap();
    assert_names(&net);
    let shards = sandbox.list("run/games");
    fs::write(&shards[0], &fs::read(&shards[0]).unwrap()[..50]).unwrap();
    assert_names(&shards[0]);
    for gone in [&shards[2], &sandbox.path("run/settings.toml")] {
        fs::remove_file(gone).unwrap();
        assert_names(gone);
    }
}

#[test]
fn a_file_of_a_run_is_not_taken_for_rules() {
    let sandbox = Sandbox::trained("gardner");
    sandbox.refuses("play run/nets/000000020.net", "is one net of a run");
    sandbox.refuses("train run/games/000000000.shard", "give the run");
}

#[test]
fn a_closed_standard_output_is_a_failure() {
    let script = ["-c", "exec \"$0\" variants >&-", env!("CARGO_BIN_EXE_agoge")];
    assert_eq!(Command::new("sh").args(script).status().unwrap().code(), Some(141));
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

/// Each finished shard's bytes, with how often they occur among the games and in the inbox.
fn shards(sandbox: &Sandbox) -> BTreeMap<Vec<u8>, usize> {
    let mut counts = BTreeMap::new();
    for path in ["run/games", "run/inbox"].into_iter().flat_map(|folder| sandbox.list(folder)) {
        *counts.entry(fs::read(path).unwrap()).or_default() += 1;
    }
    counts
}

#[test]
fn fifty_kills_at_random_moments_lose_no_shard_and_count_none_twice() {
    let (sandbox, mut rng) = (Sandbox::trained("gardner"), seeded(1, 0));
    let mut finished = shards(&sandbox);
    for round in 0..50 {
        sandbox.ok("worker run --games 3 --threads 1");
        // A short budget ends in a save, so that kills fall in every part of a run's life.
        let commands = [
            format!("{TRAIN} --threads 1 --games {}", [30, 100_000][round % 2]),
            "worker run --threads 1 --games 30".to_owned(),
        ];
        let mut children = commands.map(|arguments| {
            sandbox.command(&arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
        });
        std::thread::sleep(Duration::from_millis(rng.random_range(0..1500)));
        for child in &mut children {
            child.kill().unwrap();
            let status = child.wait().unwrap();
            assert!(status.code().is_none_or(|code| code == 0), "round {round}: {status}");
        }
        let now = shards(&sandbox);
        assert!(
            finished.keys().all(|shard| now.contains_key(shard))
                && now.values().all(|&count| count == 1)
        );
        finished = now;
    }
    sandbox.ok(&format!("{TRAIN} --games 1"));
    assert!(sandbox.list("run/inbox").is_empty());
    assert_resumes(&sandbox);
}

#[test]
fn workers_with_one_seed_play_different_games_and_a_damaged_delivery_is_set_aside() {
    let sandbox = Sandbox::trained("chess");
    for _ in 0..4 {
        assert!(sandbox.ok("worker run --games 5 --seed 1 --threads 1").contains("added 5 games"));
    }
    let spoiled = sandbox.list("run/inbox").pop().unwrap();
    let inbox = Run::open(&sandbox.path("run")).unwrap().inbox();
    let lost = inbox.arrivals().into_iter().find(|&arrival| inbox.path(arrival) == spoiled);
    let lost = inbox.read(lost.unwrap()).unwrap().len() as u64;
    fs::write(&spoiled, &fs::read(&spoiled).unwrap()[..100]).unwrap();
    let output = sandbox.command("train run --games 1 --threads 1").output().unwrap();
    assert!(
        output.status.success() && String::from_utf8_lossy(&output.stderr).contains("set aside")
    );
    let games = sandbox.ok("export run --training --no-evals --out - --format jsonl");
    let distinct: HashSet<_> = games.lines().map(|line| line.split("moves").nth(1)).collect();
    assert_eq!((stored_games(&sandbox), distinct.len() as u64), (40 - lost, 40 - lost));
}

#[test]
fn a_full_disk_stops_the_run_cleanly_and_leaves_an_export_whole() {
    let sandbox = Sandbox::trained("gardner");
    // To a program, a limit on the size of a file is a disk that fills up in the middle of a write.
    let with_room_for = |blocks: u32, arguments: &str| {
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {arguments}");
        let mut shell = Command::new("sh");
        let output = shell
            .args(["-c", &script, env!("CARGO_BIN_EXE_agoge")])
            .current_dir(sandbox.path(""))
            .output()
            .unwrap();
        let message = String::from_utf8_lossy(&output.stderr).into_owned();
        assert!(
            output.status.code() == Some(1)
                && message.contains("too large")
                && !message.contains("panic"),
            "{message}"
        );
    };
    with_room_for(64, &format!("{TRAIN} --games 10"));
    assert_eq!(
        (stored_games(&sandbox), fs::read_dir(sandbox.path("run/checkpoints")).unwrap().count()),
        (30, sandbox.list("run/checkpoints").len())
    );
    assert_resumes(&sandbox);
    with_room_for(64, "export run --games 1000 --nodes 2 --out games.jsonl");
    assert!(sandbox.read("games.jsonl").ends_with("}\n"));
    for name in ["none.pgn.zst", "none.pgn", "none.parquet"] {
        with_room_for(0, &format!("export run --games 10 --nodes 2 --out {name}"));
        assert!(!sandbox.path(name).exists(), "{name}");
    }
}

#[test]
fn a_newer_format_and_an_absurd_length_are_refused() {
    let sandbox = Sandbox::trained("gardner");
    let net = sandbox.list("run/nets").pop().unwrap();
    let sound = fs::read(&net).unwrap();
    let mut absurd = sound.clone();
    absurd[20..28].fill(0x7f);
    fs::write(&net, absurd).unwrap();
    sandbox.refuses("match run --against random", "not as long as it says");
    let mut newer = sound;
    newer[8] = 200;
    let checksum = crc32fast::hash(&[&newer[..28], &newer[32..]].concat());
    newer[28..32].copy_from_slice(&checksum.to_le_bytes());
    fs::write(&net, newer).unwrap();
    sandbox.refuses("worker run --games 1", "format 200, which needs a newer Agoge");
}

#[test]
fn a_run_keeps_its_design_of_net() {
    let sandbox = Sandbox::trained("gardner");
    sandbox.refuses("train run --games 1 --net resnet", "another design of net");
    sandbox.refuses("train fog --games 1 --net resnet", "only open games");
    sandbox.write(
        "tiny.toml",
        "resnet_blocks = 1\nresnet_channels = 8\nleaf_batch = 4\nsimulations = 4",
    );
    sandbox.ok("train gardner --games 12 --net resnet --device cpu --config tiny.toml --out deep");
    sandbox.ok("worker deep --games 3");
    sandbox.ok("train deep --games 1");
    sandbox.ok("report deep --games 2 --nodes 2");
    sandbox.refuses("train deep --games 1 --net sparse", "--net differs");
}

/// These are in format 1. They are never made again: a change of format needs a
/// migration that opens them.
#[test]
fn stored_runs_of_every_kind_still_open() {
    fn copy(from: &Path, to: &Path) {
        if from.is_file() {
            return fs::copy(from, to).map(drop).unwrap();
        }
        fs::create_dir_all(to).unwrap();
        fs::read_dir(from)
            .unwrap()
            .flatten()
            .for_each(|entry| copy(&entry.path(), &to.join(entry.file_name())));
    }
    for (name, wins_at_least) in [("sparse", 0.7), ("resnet", 0.7), ("officers", 0.6)] {
        let sandbox = Sandbox::new();
        copy(
            &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(name),
            &sandbox.path("run"),
        );
        let games = sandbox.ok("export run --training --games 3 --out - --format jsonl");
        assert_eq!(games, sandbox.read("run/last-games.jsonl"), "{name}");
        let score = sandbox.json(
            "match run --against untrained --games 200 --nodes 1 --opening-plies 0 --seed 1 --json",
        )["score"]
            .as_f64();
        assert!(score >= Some(wins_at_least), "{name}: {score:?}");
        // One sparse net's checkpoint stands for both, since it is most of a run's size.
        if name == "officers" {
            continue;
        }
        let before = stored_games(&sandbox);
        sandbox.ok("train run --games 5");
        assert_eq!(
            Run::open(&sandbox.path("run")).unwrap().newest_net_number().unwrap(),
            before + 5
        );
        if name == "sparse" {
            sandbox.ok("train run/rules.ini --from run --out heir --games 5");
        }
    }
}
