//! `agoge check`, through the real binary.

use assert_cmd::cargo::cargo_bin_cmd;

struct Answer {
    status: i32,
    /// Standard output, then standard error.
    text: String,
}

impl Answer {
    #[track_caller]
    fn assert(&self, status: i32, parts: &[&str]) {
        assert_eq!(self.status, status, "{}", self.text);
        for part in parts {
            assert!(self.text.contains(part), "`{part}` is missing from:\n{}", self.text);
        }
    }
}

/// Runs in a folder that holds `rules` as `game.ini`.
fn check_with(rules: &str, argument: &str) -> Answer {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("game.ini"), rules).unwrap();
    let output =
        cargo_bin_cmd!("agoge").current_dir(&folder).args(["check", argument]).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    Answer { status: output.status.code().unwrap(), text }
}

fn check(rules: &str) -> Answer {
    check_with(rules, "game.ini")
}

#[test]
fn the_rules_are_shown_as_read() {
    check_with("", "spartan").assert(
        0,
        &[
            "8  l  g  k  c  c  k  w  l",
            "Spartan chess\nBy Steven Streetman",
            "h hoplite: fmFfcWimA",
            "K/k king: K",
            ".  o  x  o  .",
            "k (at most 2)",
            "check when all of them are attacked",
            "checkmated loses",
            "random games",
        ],
    );
    check_with("", "racingkings").assert(0, &["White wins by bringing a king (K) to rank 8"]);
    check_with("", "antichess").assert(0, &["loses its last piece wins", "can capture must"]);
    check_with("", "3check").assert(0, &["Black wins by giving 3 checks"]);
}

#[test]
fn sound_games_get_no_warning() {
    let names = "chess spartan shatranj makruk racingkings antichess minixiangqi manchu horde \
                 losalamos fox-and-hounds shogi grand ataxx seirawan sittuyin joust";
    let blocked = "[g:chess]\nstartFen = rnbqkbnr/8/8/pppppppp/PPPPPPPP/8/8/RNBQKBNR w KQkq - 0 1";
    for answer in names.split(' ').map(|name| check_with("", name)).chain([check(blocked)]) {
        answer.assert(0, &["\nok\n"]);
    }
}

#[test]
fn a_game_that_nobody_can_win_is_noticed() {
    check("[g]\nrook = r\nstartFen = r7/8/8/8/8/8/8/7R w").assert(0, &["warning: nobody can ever"]);
    check("[g:chess]\nalfil = b\nstartFen = 2b1k3/8/8/8/8/8/8/2B1K3 w")
        .assert(0, &["nobody can ever win"]);
}

#[test]
fn a_piece_that_cannot_move_is_noticed() {
    check("[g:chess]\ncustomPiece1 = n:bW").assert(0, &["White's custom piece (N) can never move"]);
    check("[g:chess]\nimmobile = x\nstartFen = 7k/8/8/8/8/X1X5/1X6/B6K w\ncustomPiece1 = k:mW")
        .assert(0, &["White's bishop (B) may never move"]);
}

#[test]
fn regions_off_the_board_are_noticed() {
    let small = "[g:chess]\nmaxRank = 6\nflagRegionWhite = *8\n\
                 startFen = rnbqkbnr/pppppppp/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
    check(small).assert(
        0,
        &[
            "promotionRegionWhite is `*8`, which is off the 8x6 board",
            "doubleStepRegionBlack is `*7`, which is off",
            "flagRegionWhite is `*8`, which is off",
            "ok, with 3 warnings",
        ],
    );
    let tall = "[g:chess]\nmaxRank = 9\nstartFen = 4k3/pppppppp/8/8/8/8/8/PPPPPPPP/4K3 w";
    check(tall).assert(0, &["promotionRegionWhite is still", "doubleStepRegionBlack is still"]);
}

#[test]
fn pawns_with_nothing_to_become_are_noticed() {
    check("[g:chess]\npromotionPieceTypesBlack = -")
        .assert(0, &["Black's pawns have nothing to promote to", "ok, with 1 warning"]);
}

#[test]
fn a_piece_that_is_lopsided_by_accident_is_noticed() {
    for moves in ["fhNrlbK", "frlRrlbK"] {
        check(&format!("[g:chess]\ncustomPiece1 = n:{moves}"))
            .assert(0, &["is lopsided", "with 1 warning"]);
    }
    for moves in ["rhN", "frlR", "fRrbBlbF"] {
        check(&format!("[g:chess]\ncustomPiece1 = n:{moves}")).assert(0, &["\nok\n"]);
    }
}

#[test]
fn lines_that_fairy_stockfish_would_misread_are_noticed() {
    let rules = "[g:chess]\nmustCapture = True\ndoubleStep = false \n  castling = false\n\
                 stalemateValue = win # bold\nnMoveRule = 30 # short\ntitle = Mine #2\n";
    check(rules).assert(
        0,
        &["lower case", "space at the end", "indented", "a comment", "Mine #2", "4 warnings"],
    );
}

#[test]
fn the_loaders_warnings_are_shown() {
    check("[g:chess]\nstartFen = r3k3/8/8/8/8/8/8/R3K3 w KQ")
        .assert(0, &["game.ini:2", "castling right `K` cannot be used"]);
}

#[test]
fn a_game_that_is_over_at_the_start_is_refused() {
    check("[g:chess]\nstartFen = 7k/5Q2/6K1/8/8/8/8/8 b")
        .assert(2, &["over at the start: Drawn by stalemate"]);
}

#[test]
fn endless_slow_games_are_cut_short() {
    let rules = "[g:chess]\nmaxFile = 12\nmaxRank = 10\nnMoveRule = 0\nnFoldRule = 0\n\
                 customPiece1 = x:mQmNNcgQ\nchecking = false\n\
                 startFen = kxxxxxxxxxxx/12/12/12/12/12/12/12/12/1XXXXXXXXXXK w";
    let started = std::time::Instant::now();
    check(rules).assert(0, &["unfinished"]);
    assert!(started.elapsed().as_secs() < 10);
}

#[test]
fn faults_exit_with_2() {
    check("[g:chess]\ndoubleStep: false\ntwoBoards = true")
        .assert(2, &["game.ini:2", "game.ini:3", "`twoBoards`"]);
    check_with("", "missing.ini").assert(2, &["cannot read missing.ini"]);
    check_with("", "sparton").assert(2, &["Did you mean `spartan`?"]);
}

#[test]
fn each_section_of_a_file_is_checked_on_its_own() {
    let sound = "[good:chess]\n[odd:chess]\npromotionPieceTypesWhite = -\n";
    check(sound).assert(0, &["good  ok\n", "odd   ok, with 1 warning", "warning: odd: White's"]);
    let mixed = format!("[bad:chess]\ntwoBoards = true\n{sound}");
    check(&mixed).assert(2, &["bad   refused", "good  ok\n", "`twoBoards`", "1 of 3 variants"]);
    check_with(&mixed, "game.ini:good").assert(0, &["knight: N"]);
}

#[test]
fn the_guides_example_is_sound() {
    let guide = include_str!("../docs/your-variant.md");
    let example = guide.split("```ini\n").nth(1).unwrap().split("```").next().unwrap();
    check(example).assert(0, &["\nok\n"]);
}
