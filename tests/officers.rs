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
    assert!(sandbox.typed("play run --seed 1", "").contains("White general's order 1> "));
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

/// The part of a terminal game before its first prompt that starts so, and the part from there on.
fn at_prompt<'a>(shown: &'a str, prompt: &str) -> (&'a str, &'a str) {
    shown.split_at(shown.find(prompt).unwrap_or_else(|| panic!("no `{prompt}` in:\n{shown}")))
}

#[test]
fn a_person_plays_a_general_in_the_terminal() {
    let sandbox = Sandbox::new();
    for variant in ["staff", "tolstoy"] {
        let command = format!("play {variant} --seat white-general --seed 1");
        let shown = sandbox.typed(&command, "moves\ne4\nleft\nundo\nfen\nhint\nresign\n");
        let (first, second) = at_prompt(&shown, "White general's order 2> ");
        assert!(first.starts_with("You play White general.") && !shown.contains("Agoge plays"));
        assert!(first.contains("order 1> Centre Left Right\n"), "{shown}");
        assert!(first.contains("`e4` is not one of your orders"), "{shown}");
        // No report has arrived yet, so the map still shows the start.
        assert!(second.contains("> rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR\n"), "{shown}");
        assert!(second.contains("cannot be taken back") && second.contains("Try calling "));
        assert!(second.contains("Black wins by resignation"), "{shown}");
        let moved = second.split_once("\n1. ").unwrap().1.trim_start_matches('N');
        assert!(moved.starts_with(['a', 'b', 'c']), "the left officer must have moved: {shown}");
    }
    sandbox.refuses("play staff --seat white-cook", "the seats are white-general, black-general");
}

#[test]
fn a_person_plays_an_officer_in_the_terminal() {
    let sandbox = Sandbox::new();
    for variant in ["staff", "tolstoy"] {
        // Only this officer has a piece, so the general has nobody else to call.
        let command =
            format!("play {variant} --seat white-centre --seed 1 --fen k7/p7/8/8/8/8/4P3/4K3_w");
        let shown = sandbox.typed(&command, "moves\na4\ne2e4\nmoves\n1\nquit\n");
        let (moving, reporting) = at_prompt(&shown, "White Centre's report 1> ");
        assert!(moving.contains("move 1> Kd1 Kd2 Kf1 Kf2 e3 e4\n"), "{shown}");
        assert!(moving.contains("`a4` is not one of your moves"), "{shown}");
        assert!(moving.contains("Your pieces:\n  e1 e4\n") && !moving.contains(" k "), "{shown}");
        assert!(moving.contains("1. Moved a pawn from e2 to e4"), "{shown}");
        assert_eq!(reporting.contains(" q@e4 "), variant == "tolstoy", "{shown}");
        assert!(reporting.contains("White Centre's move 2> "), "{shown}");
        assert!(reporting.contains(" k ") && reporting.contains("\n1. e4 "), "{shown}");
    }
}

#[test]
fn a_person_plays_with_contacts_in_the_terminal() {
    let sandbox = Sandbox::trained("contacts");
    let shown = sandbox.typed("play run --seed 1", "a3\nhint\nresign\n");
    let (first, second) = at_prompt(&shown, "White's move 2> ");
    assert!(first.contains("Agoge has moved.") && !first.contains(" k "), "{shown}");
    assert!(second.contains("Try ") && second.contains("\n1. a3 "), "{shown}");
}

#[test]
fn each_seat_is_shown_the_same_in_two_games_that_look_the_same() {
    let sandbox = Sandbox::new();
    // What White's seats are shown in their second turn, with a person in every seat.
    let second_turn = |variant: &str, lines: String| {
        let typed: String = lines.split(' ').map(|line| format!("\n{line}\n")).collect();
        let shown = sandbox.typed(&format!("play {variant} --side both"), &typed);
        let turns = shown.split("press Enter").filter(|turn| turn.contains(" 2> "));
        let seen: Vec<_> = turns.map(str::to_owned).collect();
        assert_eq!(seen.len(), if variant == "contacts" { 1 } else { 2 }, "{shown}");
        seen
    };
    for variant in ["staff", "tolstoy"] {
        let [one, other, in_sight] = ["Left c5", "Right Nf6", "Centre e5"].map(|reply| {
            second_turn(variant, format!("Centre e4 none 1 none {reply} none none none Centre d3"))
        });
        assert_eq!(one, other);
        // The general learns nothing in time, but the officer sees the pawn that blocks his own.
        assert!(one[0] == in_sight[0] && one[1] != in_sight[1], "{variant}");
    }
    let [one, other, in_sight] =
        ["c5", "Nf6", "e5"].map(|reply| second_turn("contacts", format!("e4 {reply} d3")));
    assert!(one == other && one != in_sight);
}

#[test]
fn exports_give_every_seats_view_after_every_ply() {
    let sandbox = Sandbox::trained("contacts");
    let officers = [
        "White general",
        "Black general",
        "White Left",
        "Black Left",
        "White Centre",
        "Black Centre",
        "White Right",
        "Black Right",
    ];
    for (run, seats) in
        [("staff", &officers[..]), ("tolstoy", &officers), ("run", &["White", "Black"])]
    {
        let export = format!("export {run} --games 1 --views --seed 1 --out -");
        let game = sandbox.json(&format!("{export} --format jsonl"));
        let views = game["views"].as_array().unwrap();
        assert_eq!(views.len(), game["moves"].as_array().unwrap().len() + 1);
        assert!(views.iter().all(|view| view.as_object().unwrap().len() == seats.len()));
        let board = |view: &Value, seat: &str| {
            view[seat.to_lowercase().replace(' ', "-")].as_str().unwrap().to_owned()
        };
        let expected: Vec<_> = views[1..]
            .iter()
            .flat_map(|view| {
                seats.iter().map(move |seat| format!("{seat} sees {}", board(view, seat)))
            })
            .collect();
        let pgn = sandbox.ok(&export).replace('\n', " ");
        let comments = pgn.split(['{', '}']).filter(|comment| comment.contains(" sees "));
        assert_eq!(comments.collect::<Vec<_>>(), expected, "{run}");

        for seat in seats {
            let first = board(&views[0], seat);
            if seat.ends_with("general") {
                assert_eq!(first, "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR");
                assert_eq!(board(&views[1], seat), first, "a general does not see the first move");
            } else {
                let enemy =
                    if seat.starts_with("White") { char::is_lowercase } else { char::is_uppercase };
                assert!(first.contains('*') && !first.contains(enemy), "{seat} of {run}: {first}");
                assert!(views.iter().any(|view| board(view, seat) != first), "{seat} of {run}");
            }
        }
    }
}
