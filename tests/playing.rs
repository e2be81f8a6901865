//! Levels, databases, and the engine's side of the two protocols.

use std::collections::HashSet;

use crate::common::Sandbox;
use serde_json::Value;

#[test]
fn each_level_beats_the_one_below_in_fresh_games_and_more_training_renews_them() {
    let sandbox = Sandbox::new();
    sandbox.ok("train losalamos --games 400 --out run --threads 1 --seed 1");
    let ladder = sandbox.json("levels run --up-to 3 --json");
    let elo = |nth: usize| ladder["levels"][nth]["elo"]["value"].as_f64().unwrap();
    assert!(elo(0) == 0.0 && elo(1) > 100.0 && elo(2) > elo(1) + 100.0, "{ladder}");
    for level in [2, 3] {
        let result = sandbox.json(&format!("match run --level {level} --against run --against-level {} --games 300 --seed 9 --json", level - 1));
        assert!(result["score"].as_f64().unwrap() > 0.62, "{result}");
    }
    let games = sandbox.ok("export run --games 2 --level 1,3 --out -");
    assert!(
        games.contains("[White \"Agoge level 1\"]") && games.contains("[White \"Agoge level 3\"]")
    );
    sandbox.refuses("export run --games 1 --level 99 --out games.pgn", "no level 99");
    sandbox.refuses("match random --level 1 --against run", "only a run has levels");
    sandbox.ok("train run --games 5");
    assert_eq!(sandbox.json("levels run --up-to 1 --json")["levels"].as_array().unwrap().len(), 1);
}

#[test]
fn training_games_and_books_are_exported() {
    let sandbox = Sandbox::trained("gardner");
    sandbox.ok("train run --games 7");
    let lines = |arguments: &str| -> Vec<Value> {
        sandbox.ok(arguments).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    let (all, last) = (
        lines("export run --training --out - --format jsonl"),
        lines("export run --training --games 9 --out - --format jsonl"),
    );
    assert_eq!((all.len(), last.len(), &all[18]["moves"]), (27, 9, &last[0]["moves"]));
    sandbox.ok("export run --games 200 --nodes 2 --plies 2 --out book.epd --seed 1");
    let book = sandbox.read("book.epd");
    let positions: HashSet<_> = book.lines().map(|line| line.split(" hmvc").next()).collect();
    assert!(
        positions.len() == book.lines().count() && (5..100).contains(&positions.len()),
        "{book}"
    );
    sandbox.ok("match run --against random --games 4 --nodes 2 --openings book.epd");
    sandbox.refuses("export run --games 1 --out games.parquet.zst", "compresses itself");
    sandbox.refuses("export run --games 1 --plies 4 --out games.pgn", "EPD");
}

#[test]
fn uci_survives_nonsense() {
    let sandbox = Sandbox::trained("chess");
    let long = format!("position startpos moves {}", "g1f3 g8f6 f3g1 f6g8 ".repeat(4000));
    let said = sandbox.typed(
        "engine run",
        &format!(
            "uci\r\nnonsense\n\u{0}\u{ff}\njoho isready\nsetoption name MultiPV value 0\nsetoption name UCI_ShowWDL value true\n\
             position startpos moves e2e5\nposition fen 8/8 w\n{long}\nposition fen 7k/8/6K1/8/8/8/8/R7 w - - 0 1\n\
             go nodes 50\nposition startpos moves f2f3 e7e5 g2g4 d8h4\ngo movetime 1\n\
             position startpos moves f2f3 e7e5 g2g4\ngo nodes 300 searchmoves a7a6\ngo wtime -5 btime 0 movestogo 0\ngo infinite\n"
        ),
    );
    let best: Vec<&str> = said.lines().filter_map(|line| line.strip_prefix("bestmove ")).collect();
    assert_eq!((&best[..3], best.len()), (&["a1a8", "(none)", "a7a6"][..], 5), "{said}");
    assert!(said.contains("readyok") && said.contains("score mate 1 wdl 1000 0 0"), "{said}");
    assert!(
        said.lines().any(|line| line.contains(" nodes 300 ") && line.contains(" pv a7a6 ")),
        "{said}"
    );
    assert_eq!(said.matches("info string error").count(), 4, "{said}");
}

#[test]
fn xboard_is_taught_a_custom_variant_and_not_its_own() {
    let sandbox = Sandbox::trained("gardner");
    for variant in ["spartan", "shako"] {
        sandbox.ok(&format!("train {variant} --games 1 --out {variant} --config quick"));
    }
    let talk = |commands: &str| {
        sandbox.typed("engine spartan run shako", &format!("xboard\nprotover 2\nnew\n{commands}"))
    };
    let said = talk(
        "variant spartan\nforce\nsetboard lgkcckwl/8/8/8/8/8/8/4K2R w K - 0 1\nusermove e1e3\nO-O\nfrob\nsd 1\ngo\nping 7\n",
    );
    assert!(
        said.contains("variants=\"spartan,gardner,shako\"") && !said.contains("setup"),
        "{said}"
    );
    assert_eq!(said.matches("Illegal move").count(), 1);
    assert!(
        said.contains("Error (unknown command): frob\nmove ") && said.ends_with("pong 7\n"),
        "{said}"
    );
    let said = talk("variant gardner\n");
    assert!(
        said.contains(") 5x5+0_fairy rnbqk/ppppp/5/PPPPP/RNBQK w")
            && said.contains("piece P& fmWflcFfrcF\n"),
        "{said}"
    );
    let said =
        talk("variant gardner\nforce\nsetboard rnbqk/ppppp/5/PPPPP/RNBQK w 0 1\nusermove a2a3\n");
    assert!(!said.contains("Illegal") && !said.contains("telluser"), "{said}");
    let said = talk("variant shako\nforce\nusermove e2e4\nanalyze\n.\nundo\nexit\nping 1\n");
    assert!(
        !said.contains("Illegal") && said.ends_with("pong 1\n"),
        "ten ranks count from 0: {said}"
    );
}

#[test]
fn with_no_arguments_on_a_pipe_it_is_an_engine_that_begins_with_chess() {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_agoge"));
    let output =
        command.write_stdin("uci\nposition startpos moves e2e4 e7e5\ngo nodes 9\n").unwrap();
    let said = String::from_utf8(output.stdout).unwrap();
    assert!(said.contains("default chess var") && said.contains(" var spartan"), "{said}");
    assert!(!said.contains("error") && !said.contains("(none)") && said.contains("bestmove"));
}

#[test]
fn agoge_plays_itself_over_both_protocols() {
    let sandbox = Sandbox::trained("minishogi");
    let mut command =
        sandbox.command("match --variant minishogi --games 2 --nodes 20 --seed 1 --json");
    let engine = shlex::try_join([env!("CARGO_BIN_EXE_agoge"), "engine", "run"]).unwrap();
    let output = command
        .args([&format!("uci:{engine}"), "--against", &format!("xboard:{engine}")])
        .output()
        .unwrap();
    let result: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((&result["games"], &result["forfeits"]), (&2.into(), &0.into()), "{output:?}");
}

#[test]
fn doctor_and_completions_answer() {
    let sandbox = Sandbox::new();
    let findings = sandbox.json("doctor --json");
    assert!(
        ["libtorch", "devices", "simd", "cores", "disk"]
            .iter()
            .all(|key| findings[key]["ok"] == true),
        "{findings}"
    );
    sandbox.write("file", "");
    let output = sandbox.command("doctor file").output().unwrap();
    assert!(
        output.status.code() == Some(1)
            && String::from_utf8_lossy(&output.stdout).contains("pass --out")
    );
    assert!(sandbox.ok("completions bash").contains("--movetime"));
    if findings["devices"]["found"] == "cpu" {
        sandbox.refuses("train gardner --device cuda", "--device cuda: ");
    }
}

#[test]
fn a_variant_with_few_games_is_exported_in_full_with_a_warning() {
    let sandbox = Sandbox::new();
    let rules = "[tiny:chess]\nmaxRank = 3\nmaxFile = 3\nking = -\ncastling = false\n\
                 doubleStep = false\nstartFen = p2/3/P2 w - - 0 1\n";
    sandbox.write("tiny.ini", rules);
    sandbox.ok("train tiny.ini --games 5 --seed 1 --out run");
    let output =
        sandbox.command("export run --games 30 --nodes 2 --out - --format jsonl").output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap().lines().count(), 30);
    assert!(String::from_utf8(output.stderr).unwrap().contains("29 of the games repeat"));
}
