//! `match`: its openings and statistics, and outside engines that behave well and badly.

use crate::common::Sandbox;
use agoge_engine::notation::pgn;
use agoge_engine::{language::built_in, with_rules};

/// The only legal move is always a step up the a-file, and Black is the first to have none.
const RACE: &str = "[race]\nmaxRank = 7\nmaxFile = 1\ncustomPiece1 = p:mfW\nstalemateValue = loss\n\
                    castling = false\ndoubleStep = false\nstartFen = p/1/1/1/1/1/P w - - 0 1\n";

/// Plays `race`, unless its argument is a way to go wrong at its second move.
const ENGINE: &str = r#"
fault=$1
think() {
    [ "$plies" -ge 2 ] && case $fault in
        crash) exit 1 ;;
        hang) return ;;
        illegal) echo "$1 a1a7"; return ;;
        claim) echo "1/2-1/2 {bored}"; return ;;
        resign) echo resign; return ;;
    esac
    set -- "$1" a1a2 a7a6 a2a3 a6a5 a3a4
    word=$1; shift $((plies + 1)); plies=$((plies + 1))
    echo "$word $1"
}
while read -r line; do
    echo "$line" >> heard
    set -- $line
    case $1 in
        uci) echo "option name UCI_Variant type combo default chess var chess var race"
             echo "option name VariantPath type string default <empty>"
             echo "option name Skill Level type spin default 1"; echo uciok ;;
        isready) echo readyok ;;
        position) plies=$(($# > 2 ? $# - 3 : 0)) ;;
        protover) echo 'feature myname="a = b" variants="normal,race" ping=1 usermove=1 done=1' ;;
        ping) echo "pong $2" ;;
        new) plies=0 ;;
        usermove) plies=$((plies + 1)) ;;
        go) if [ $# -gt 1 ]; then echo "info depth 1 nodes 7"; think bestmove; else echo "1 0 0 7 a1a2"; think move; fi ;;
        quit) exit ;;
    esac
done
"#;

fn race() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("race.ini", RACE);
    sandbox.write("engine.sh", ENGINE);
    sandbox
}

fn against(engine: &str) -> String {
    format!(
        "match random --variant race.ini --against {engine} --movetime 10 --games 4 --threads 4"
    )
}

#[test]
fn engines_play_whole_games_over_both_protocols() {
    for (protocol, heard) in
        [("uci", "position startpos moves a1a2 a7a6\ngo movetime 10"), ("xboard", "variant race")]
    {
        let sandbox = race();
        let command =
            against(&format!("{protocol}:sh_engine.sh")).replace("threads 4", "threads 1");
        let result = sandbox.json(&format!("{command} --json"));
        assert_eq!([&result["wins"], &result["losses"], &result["forfeits"]], [2, 2, 0]);
        assert_eq!([&result["opponent"]["moves"], &result["opponent"]["nodes"]], [10, 70]);
        assert!(sandbox.read("heard").contains(heard));
    }
}

#[test]
fn a_fault_forfeits_the_game_and_is_left_out_of_the_score() {
    let faults = [
        ("uci", "crash", "crashed or quit"),
        ("uci", "illegal", "illegal move `a1a7`"),
        ("uci", "hang", "hung"),
        ("xboard", "crash", "crashed or quit"),
        ("xboard", "illegal", "illegal move `a1a7`"),
        ("xboard", "claim", "false claim"),
    ];
    for (protocol, fault, cause) in faults {
        let sandbox = race();
        let command =
            against(&format!("{protocol}:sh_engine.sh_{fault}")) + " --json --pgn games.pgn";
        let output = sandbox.command(&command).output().unwrap();
        let result: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(
            [&result["forfeits"], &result["opponent"]["forfeits"], &result["wins"]],
            [4, 4, 0]
        );
        assert!(
            result["score"].is_null() && String::from_utf8_lossy(&output.stderr).contains(cause)
        );
        assert_eq!(sandbox.read("games.pgn").matches("rules infraction").count(), 4);
    }
}

#[test]
fn what_an_engine_without_ping_says_after_a_game_does_not_spoil_the_next() {
    let sandbox = race();
    let boasts = ENGINE
        .replace("ping=1", "")
        .replace("think move;", "think move; [ $plies -lt 5 ] || echo 1-0;");
    sandbox.write("engine.sh", boasts);
    let command = against("xboard:sh_engine.sh").replace("threads 4", "threads 1");
    assert_eq!(sandbox.json(&(command + " --json"))["forfeits"], 0);
}

#[test]
fn a_loss_on_time_counts_in_the_score() {
    let sandbox = race();
    let command = against("uci:sh_engine.sh_hang").replace("movetime 10", "clock 0.5");
    let result = sandbox.json(&(command + " --json --pgn games.pgn"));
    let counts = [&result["wins"], &result["opponent"]["time_losses"], &result["forfeits"]];
    assert_eq!((counts, &result["score"]), ([&4.into(), &4.into(), &0.into()], &1.0.into()));
    assert_eq!(sandbox.read("games.pgn").matches("[Termination \"time forfeit\"]").count(), 4);
}

#[test]
fn an_old_xboard_engine_is_understood_and_started_afresh_for_each_game() {
    let sandbox = race();
    let old = ENGINE.replace("ping=1", "ping=1 reuse=0").replace("think move;", "think '1. ...';");
    sandbox.write("engine.sh", old);
    let command = against("xboard:sh_engine.sh").replace("threads 4", "threads 1");
    let result = sandbox.json(&(command + " --json"));
    assert_eq!([&result["wins"], &result["losses"], &result["forfeits"]], [2, 2, 0]);
    let heard = sandbox.read("heard");
    assert!(heard.split("protover").all(|life| life.matches("\nnew\n").count() <= 1), "{heard}");
}

#[test]
fn a_resignation_is_a_loss_like_any_other() {
    let result = race().json(&(against("xboard:sh_engine.sh_resign") + " --json"));
    assert_eq!([&result["wins"], &result["forfeits"]], [4, 0]);
}

#[test]
fn an_engine_that_cannot_play_is_refused_before_the_first_game() {
    let sandbox = race();
    sandbox.write("engine.sh", ENGINE.replace(">> heard", "> /dev/null"));
    sandbox.write("book.epd", "p/1/1/1/1/P/1 b - -\n");
    let (uci, xboard) = (against("uci:sh_engine.sh"), against("xboard:sh_engine.sh"));
    for (command, cause) in [
        (against("uci:./nothing") + " --pgn games.pgn", "could not be started"),
        (against("uci:true"), "crashed or quit"),
        (against("xboard:"), "needs a command"),
        (uci.replace("race.ini", "spartan"), "does not play `spartan`"),
        (xboard.replace("race.ini", "spartan"), "does not play `spartan`"),
        (
            uci.replace("race.ini", "spartan") + " --engine-option VariantPath=wrong.ini",
            "no such section in `wrong.ini`",
        ),
        (uci.replace("race.ini", "fog"), "in the fog"),
        (uci.clone() + " --engine-option Hash=1", "no option `Hash`"),
        (xboard.replace("movetime", "nodes"), "cannot count nodes"),
        (xboard.clone() + " --openings book.epd", "no `setboard`"),
        (uci.clone() + " --pgn race.ini", "already exists"),
    ] {
        sandbox.refuses(&command, cause);
    }
    sandbox.ok(&(uci + " --engine-option Skill_Level=3 --against-nodes 5"));
}

#[test]
fn each_opening_is_played_with_both_colours() {
    let sandbox = Sandbox::trained("gardner");
    let command = "match run --against untrained --games 6 --nodes 8 --seed 1";
    sandbox.ok(&format!("{command} --pgn one.pgn --threads 1"));
    sandbox.ok(&format!("{command} --pgn two.pgn --threads 3"));
    assert_eq!(sandbox.read("one.pgn"), sandbox.read("two.pgn"));
    let records = pgn::read(&sandbox.read("one.pgn")).unwrap();
    let whites: Vec<_> = records.iter().map(|record| record.tag("White").unwrap()).collect();
    assert_eq!(whites, ["run", "untrained"].repeat(3));
    with_rules!(built_in("gardner").unwrap(), |rules| {
        let opening = |n: usize| records[n].replay(rules).unwrap().moves()[..4].to_vec();
        assert!(opening(0) == opening(1) && opening(2) == opening(3) && opening(1) != opening(2));
    });
}

#[test]
fn a_book_is_read_as_people_save_it_and_its_faults_have_a_place() {
    let sandbox = Sandbox::new();
    let command = "match greedy --against random --variant chess --games 2 --openings";
    sandbox.write(
        "a.epd",
        "\u{feff}# mate in one\r\n\r\n6k1/5ppp/8/8/8/8/8/R6K w - - bm Ra8#; id \"x\";\r\n",
    );
    assert!(sandbox.ok(&format!("{command} a.epd --pgn -")).contains("1. Ra8#"));
    sandbox.write("a.pgn", "1. f3 e5 2. g4 *");
    assert!(sandbox.ok(&format!("{command} a.pgn --pgn -")).contains("1. f3 e5 2. g4 Qh4#"));
    let cut = sandbox.ok(&format!("{command} a.pgn --opening-plies 1 --seed 1 --pgn -"));
    assert!(cut.matches("1. f3 ").count() == 2 && !cut.contains("2. g4 Qh4#"), "{cut}");
    for (name, text, cause) in [
        ("atomic.pgn", "[Variant \"Atomic\"]\n\n1. e4 *", "game 1: its Variant tag says `atomic`"),
        ("b.epd", "\nk7/8/8 w - -", "b.epd: line 2"),
        ("b.pgn", "1. e4 *\n1. e5 *", "b.pgn: game 2: line 2"),
        ("c.pgn", "1. f3 e5 2. g4 Qh4#", "already over"),
        ("c.epd", "", "no opening"),
    ] {
        sandbox.write(name, text);
        sandbox.refuses(&format!("{command} {name}"), cause);
    }
}

#[test]
fn a_sequential_test_stops_once_it_is_sure() {
    let sandbox = Sandbox::new();
    for (players, accepted) in
        [("greedy --against random", "H1"), ("random --against greedy", "H0")]
    {
        let result =
            sandbox.json(&format!("match {players} --variant gardner --sprt 0,50 --seed 1 --json"));
        assert_eq!(result["sprt"]["accepted"], accepted);
        assert!(result["games"].as_u64().unwrap() < 200);
        assert_eq!(result["elo"]["low"].as_f64().is_some_and(|low| low > 0.0), accepted == "H1");
    }
    let stuck = race().json("match random --against random --variant race.ini --sprt 0,50 --json");
    assert_eq!((&stuck["games"], stuck["sprt"]["accepted"].is_null()), (&52.into(), true));
    sandbox.refuses("match random --against greedy --variant chess --sprt 5,0", "the lower first");
}

#[test]
fn any_net_of_a_run_can_play() {
    let sandbox = Sandbox::trained("gardner");
    let command = "match run/nets/000000020.net --against run --games 4 --nodes 8 --json";
    assert_eq!(sandbox.json(command)["score"], 0.5);
    sandbox.refuses(&command.replace("20.net", "21.net"), "is not a net");
}

#[test]
fn a_sparse_net_meets_a_residual_net() {
    let sandbox = Sandbox::trained("gardner");
    sandbox.write("small.toml", "resnet_blocks = 1\nresnet_channels = 16\nsimulations = 8");
    sandbox.ok("train gardner --net resnet --config small.toml --games 4 --out resnet --threads 1 --seed 1");
    let play = |players: &str, file: &str| {
        let result = sandbox
            .json(&format!("match {players} --games 6 --nodes 8 --seed 1 --pgn {file} --json"));
        assert_eq!((&result["games"], &result["forfeits"]), (&6.into(), &0.into()));
        assert!(
            result["nodes"].as_u64() > Some(0) && result["opponent"]["nodes"].as_u64() > Some(0)
        );
        let pgn = sandbox.read(file);
        pgn.lines().filter(|line| !line.starts_with('[')).collect::<String>()
    };
    let mixed = play("run --against resnet", "mixed.pgn");
    assert_ne!(mixed, play("run --against run", "sparse.pgn"));
    assert_ne!(mixed, play("resnet --against resnet", "residual.pgn"));
}
