//! The rule language: what authors write, what editors save, and what they are told.

use crate::common::{assert_mentions, assert_reloads, catalogue, error, game, legal, load};
use agoge_engine::describe::describe;
use agoge_engine::language::{MAX_FILE_BYTES, RulesFile, Slot, built_in, known_keys};
use agoge_engine::{Color, Variant, with_rules};

fn moves_from(rules: &str, start: &str, square: &str) -> Vec<String> {
    let mut moves = with_rules!(load(rules), |rules| legal(&game(rules, start, "")));
    moves.retain(|mv| mv.starts_with(square));
    moves
}

#[test]
fn a_colon_for_an_equals_sign_is_named() {
    let message = error("[g:chess]\ndoubleStep: false\n");
    assert_mentions(&message, &["game.ini:2", "colon", "write `doubleStep = false`"]);
}

#[test]
fn undefined_pieces_are_named_together() {
    let message = error("[g]\nking = k\nstartFen = rn2k3/8/8/8/8/8/8/RN2K3 w - - 0 1\n");
    assert_mentions(&message, &["game.ini:3", "`n`, `r`", "parent"]);
}

#[test]
fn castling_switched_off_overrides_the_fen() {
    let rules = "[g:chess]\ncastling = false\nstartFen = r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1";
    assert!(load(rules).warnings.is_empty());
    assert_eq!(moves_from(rules, "", "e1"), ["e1d1", "e1d2", "e1e2", "e1f1", "e1f2"]);
}

#[test]
fn a_half_plane_turns_with_the_side() {
    let rules = "[g:chess]\ncustomPiece1 = x:rhN";
    let white = moves_from(rules, "k7/8/8/8/3X4/8/8/K7 w", "d4");
    assert_eq!(white, ["d4e2", "d4e6", "d4f3", "d4f5"]);
    let black = moves_from(rules, "7k/8/8/8/3x4/8/8/K7 b", "d4");
    assert_eq!(black, ["d4b3", "d4b5", "d4c2", "d4c6"]);
}

#[test]
fn an_initial_move_works_on_nine_files() {
    let rules = "[g:chess]\nmaxFile = 9\ncustomPiece1 = x:fWifH\n\
                 startFen = k8/9/9/9/9/7X1/8X/K8 w - - 0 1";
    assert_eq!(moves_from(rules, "", "i2"), ["i2i3", "i2i5"]);
    assert_eq!(moves_from(rules, "", "h3"), ["h3h4"]);
}

#[test]
fn a_start_fen_may_stop_early() {
    let short = load("[g:chess]\nstartFen = k7/8/8/8/8/8/P7/K7 b");
    assert_eq!(short.definition().start_fen, "k7/8/8/8/8/8/P7/K7 b - - 0 1");
    assert!(short.warnings.is_empty());
    let shorter = load("[g:chess]\nstartFen = k7/8/8/8/8/8/P7/K7");
    assert_eq!(shorter.definition().start_fen, "k7/8/8/8/8/8/P7/K7 w - - 0 1");
    assert_mentions(&shorter.warnings[0], &["game.ini:2", "side to move"]);
}

#[test]
fn a_range_of_zero_is_unlimited() {
    let rules = "[g:chess]\ncustomPiece1 = x:W0";
    assert_eq!(moves_from(rules, "7k/8/8/8/8/8/1X6/K7 w", "b2").len(), 14);
}

#[test]
fn files_read_alike_however_they_were_saved() {
    let clean = "# Caf\u{e9}\n[g:chess]\ndoubleStep = false\ncustomPiece1 = n:NW\n";
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let marked = format!("\u{feff}{clean}");
    let forms: [(&str, Vec<u8>); 11] = [
        ("BOM", marked.clone().into()),
        ("CRLF", clean.replace('\n', "\r\n").into()),
        ("CR", clean.replace('\n', "\r").into()),
        ("UTF-16 LE", utf16(&marked, u16::to_le_bytes)),
        ("UTF-16 BE", utf16(&marked, u16::to_be_bytes)),
        ("UTF-16 with no BOM", utf16(clean, u16::to_le_bytes)),
        ("Latin-1", clean.chars().map(|c| c as u8).collect()),
        ("False", clean.replace("false", "False").into()),
        ("tabs", clean.replace(' ', "\t").into()),
        ("trailing spaces", clean.replace('\n', "  \n").into()),
        ("no final newline", clean.trim_end().into()),
    ];
    let expected = load(clean);
    assert!(!expected.definition().double_step);
    for (form, bytes) in forms {
        assert_eq!(load(bytes).to_ini(), expected.to_ini(), "{form}");
    }
}

#[test]
fn all_faults_come_at_once_with_their_lines() {
    let message = error(
        "[g:chess]\ndoubelStep = false\nmaxRank = 17\ntwoBoards = true\ncustomPiece1 = x:Y\n",
    );
    assert_mentions(&message, &["game.ini:2", "did you mean `doubleStep`?"]);
    assert_mentions(&message, &["game.ini:3", "from 1 to 16"]);
    assert_mentions(&message, &["game.ini:4", "`twoBoards` is not supported"]);
    assert_mentions(&message, &["game.ini:5", "`Y` is none of"]);
}

#[test]
fn an_empty_value_changes_nothing_and_is_noticed() {
    let variant = load("[g:chess]\npromotionPieceTypes =\nnMoveRule = \n");
    assert_eq!(variant.hash(), built_in("chess").unwrap().hash());
    assert_mentions(&variant.warnings.concat(), &["game.ini:2", "game.ini:3", "has no value"]);
}

#[test]
fn a_bad_parent_is_explained() {
    assert_mentions(&error("[g:spartn]"), &["game.ini:1", "did you mean `spartan`?"]);
    assert_mentions(&error("[g:bughouse]"), &["`twoBoards`"]);
    assert_mentions(&error("[g:g]"), &["inherits from itself"]);
}

#[test]
fn keys_that_make_no_game_together_are_refused() {
    let cases = [
        ("blastOnCapture = true", "cannot be blown up"),
        ("pieceDemotion = true", "pawns that promote"),
        ("mustDrop = true\nmustCapture = true\npieceDrops = true", "mustCapture"),
        ("promotionPieceTypes = k", "second `king`"),
        ("checkCounting = true\nchecking = false", "cannot be counted"),
        ("seirawanGating = true", "needs `gating = true`"),
        ("sight = fog\nchess960 = true", "does not combine with chess960"),
        ("shuffle = kr", "set `chess960 = true`"),
        ("flipEnclosedPieces = ataxx", "does not combine with a `king`"),
        ("wallingRule = duck", "could uncover a `king`"),
        ("wallOrMove = true", "needs a wallingRule"),
        ("otherStartFens = 3k3r/8/8/8/8/8/8/3K3R w Kk", "set `chess960 = true`"),
        ("customPiece1 = n:aaaK\ncustomPiece2 = b:aaaK\ncustomPiece3 = q:aaaK", "6000 ways in all"),
        ("kingType = dragon", "a key such as `knight`"),
        ("otherStartFens = 4k3/8/8/8/8/8/8/4K3 w", "FEN 1: the game is already over"),
        ("otherStartFens = 4k3/8/8/8/8/8/8/R3K3 w | 4k3/8", "FEN 2: the board has 8 ranks"),
        ("sight = fog\ncustomPiece1 = n:cabN", "captures before the last leg"),
    ];
    for (keys, cause) in cases {
        assert_mentions(&error(format!("[g:chess]\n{keys}")), &["game.ini:2", cause]);
    }
}

#[test]
fn an_unsupported_rule_may_be_switched_off() {
    assert_eq!(load("[g:chess]\ntwoBoards = false").hash(), built_in("chess").unwrap().hash());
    assert!(load("[g:bughouse]\ntwoBoards = false").definition().piece_drops);
}

#[test]
fn a_key_is_suggested_only_when_it_is_close() {
    assert!(!error("[g:chess]\ninspiration = 1").contains("did you mean"));
}

#[test]
fn labels_name_the_pieces_and_leave_the_hash_alone() {
    let rules = "[g:chess]\ncustomPiece1 = b:NN\ncustomPiece2 = q:WDH\ncustomPiece3 = r:KAD\n";
    let labels = "title = \"Mine\" #2; again\npieceNames = n:royal horse, q:Ægir r:rook's mate\npiecePictures = q:Amazon";
    let (plain, labelled) = (load(rules), load(format!("{rules}{labels}")));
    assert_eq!(plain.hash(), labelled.hash());
    assert_eq!(load(labelled.to_ini()).definition().labels, labelled.definition().labels);
    assert_eq!(labelled.definition().labels.title, "\"Mine\" #2; again");
    let names = |variant: &Variant| -> Vec<String> {
        with_rules!(variant, |rules| describe(rules))
            .pieces
            .into_iter()
            .map(|piece| piece.name)
            .collect()
    };
    assert_eq!(
        names(&plain),
        ["nightrider", "king", "knight", "pawn", "custom piece", "custom piece"]
    );
    assert_eq!(
        names(&labelled),
        ["nightrider", "king", "royal horse", "pawn", "Ægir", "rook's mate"]
    );
    let child = load("[g:spartan]\ncustomPiece3 = c:WA");
    assert!(child.definition().labels.author.is_empty());
    assert!(["hoplite", "phoenix"].iter().all(|name| names(&child).contains(&name.to_string())));
    assert_mentions(&error("[g:chess]\npieceNames = n:<b>"), &["game.ini:2", "is not a name"]);
    assert_mentions(&error("[g:chess]\npiecePictures = n:pony"), &["game.ini:2", "knight"]);
}

#[test]
fn a_fault_spoils_its_section_and_heirs_only() {
    let text = "[a:chess]\nnonsense\n[b:chess]\nmustCapture = true\n[c:a]\n[d:b]\n";
    let file = RulesFile::new("game.ini", text.as_bytes()).unwrap();
    let loads = ["a", "b", "c", "d"].map(|name| file.variant(Some(name)).is_ok());
    assert_eq!(loads, [false, true, false, true]);
    assert!(file.variant(Some("d")).unwrap().definition().must_capture);
}

#[test]
fn boards_run_from_1x2_to_20x16() {
    let tiny = "[g]\nmaxFile = 1\nmaxRank = 2\nwazir = w\nstartFen = w/W w";
    assert_eq!(moves_from(tiny, "", "a1"), ["a1a2"]);
    let huge = "[g]\nmaxFile = l\nmaxRank = 10\nrook = r\n\
                startFen = 11R/12/12/12/12/12/12/12/12/r11 w";
    assert_eq!(moves_from(huge, "", "l10").len(), 20);
    let largest = format!(
        "[g]\nmaxFile = t\nmaxRank = 16\nqueen = q\nstartFen = 19Q/{}q19 w",
        "20/".repeat(14)
    );
    assert_eq!(moves_from(&largest, "", "t16").len(), 19 + 15 + 15);
    assert_mentions(&error("[g:chess]\nmaxFile = 21"), &["from 1 to 20"]);
    assert_mentions(&error("[g:chess]\nmaxFile = 17"), &["both a file and a wing"]);
    assert_mentions(&error("[g]\nmaxFile = 1\nmaxRank = 1\nstartFen = 1 w"), &["two squares"]);
}

#[test]
fn input_has_limits() {
    assert_mentions(&error(vec![b'#'; MAX_FILE_BYTES + 1]), &["1 MiB"]);
    assert_mentions(&error(b"\x7fELF\x02\x01\x01\0\0\x01\x01[a]"), &["not a text file"]);
    assert_mentions(&error(""), &["no section"]);
    assert_mentions(&error(format!("[g:chess]\nking = k:{}", "W".repeat(201))), &["200"]);
    assert_mentions(&error("[g:chess]\nnMoveRule = 10001"), &["0 to 10000"]);
    assert_mentions(&error(format!("[g:chess]\n{}", "x\n".repeat(60))), &["and 10 more"]);
    let chain: String = (1..80).map(|n| format!("[v{n}:v{}]\n", n - 1)).collect();
    let file = RulesFile::new("game.ini", format!("[v0:chess]\n{chain}").as_bytes()).unwrap();
    assert_mentions(&file.variant(Some("v79")).err().unwrap().to_string(), &["64 ancestors"]);
}

/// Run directories are named by these hashes, so a change would orphan stored runs.
#[test]
fn hashes_never_change() {
    let hash = |name| format!("{:016x}", built_in(name).unwrap().hash());
    assert_eq!([hash("chess"), hash("spartan")], ["8223f6b6ca3f7aff", "49d6f539956e6b88"]);
}

#[test]
fn the_hash_follows_the_rules_and_not_the_text() {
    let hash = load("[a:chess]\nmustCapture = true\npromotionPieceTypes = qn").hash();
    let same = "# Note\n[b:chess]\npromotionPieceTypes = nq\nnMoveRule = 50\n; Note\n\
                pocketSize = 3\nmustCapture = true";
    assert_eq!(load(same).hash(), hash);
    assert_ne!(load("[a:chess]\nmustCapture = true\npromotionPieceTypes = q").hash(), hash);
}

#[test]
fn the_catalogue_loads_cleanly_and_is_written_back() {
    for variant in catalogue() {
        assert_eq!(variant.warnings, [""; 0], "{}", variant.name);
        assert_reloads(&variant);
    }
}

#[test]
fn the_reference_page_names_every_key() {
    let page = include_str!("../../docs/rule-keys.md");
    let is_listed = |key: &str| page.contains(&format!("`{key}`"));
    // The page gives these families by their pattern.
    let families: Vec<String> = Slot::all()
        .flat_map(|slot| {
            let mobility = Color::BOTH.map(|side| slot.mobility_key(side));
            mobility.into_iter().chain(slot.is_custom().then(|| slot.key()))
        })
        .collect();
    assert!(is_listed("customPiece25") && is_listed("mobilityRegionWhiteKing"));
    for key in known_keys().iter().filter(|key| !families.contains(key)) {
        let stem = key.strip_suffix("White").or(key.strip_suffix("Black"));
        let is_paired = stem.is_some_and(|stem| {
            page.contains(&format!("`{stem}` \u{b1}")) || is_listed(&format!("{stem}White"))
        });
        assert!(is_listed(key) || is_paired, "docs/rule-keys.md lacks `{key}`");
    }
}
