//! Changes made on a board, as they come out in the text.

use agoge_engine::language::{Brush, Edit, RulesFile, Symmetry, built_in, built_in_names};
use agoge_engine::{perft, with_rules};

const STEP: Brush = Brush { moves: true, captures: true, slides: false, symmetry: Symmetry::All };

fn edited(text: &str, edits: &[Edit]) -> RulesFile {
    let file = RulesFile::new("", text.as_bytes()).unwrap();
    edits.iter().fold(file, |file, edit| file.edited("mine", edit).unwrap())
}

fn toggle(letter: char, target: (i8, i8), brush: Brush) -> Edit {
    Edit::Toggle { letter, target, brush }
}

#[test]
fn a_new_piece_is_written_among_the_authors_comments() {
    let text = "# Mine\n[mine:chess] # a header\nstartFen = 4k3/8/8/8/8/8/8/R3K3 w Q - 0 1 # odds\n\n# Next\n[other:chess]\n";
    let slide = Brush { slides: true, symmetry: Symmetry::Mirror, captures: false, ..STEP };
    let edits = [
        Edit::AddPiece { letter: 'Z' },
        toggle('z', (1, 2), STEP),
        toggle('z', (2, 2), slide),
        toggle('z', (-3, 3), slide),
        Edit::Name { letter: 'z', name: "war horse".to_owned() },
        Edit::Array { files: 8, ranks: 8, board: "4k3/8/8/8/8/8/8/Z3K3".to_owned() },
    ];
    assert_eq!(
        edited(text, &edits).text(),
        "# Mine\n[mine:chess] # a header\nstartFen = 4k3/8/8/8/8/8/8/Z3K3 w - - 0 1 # odds\n\
         customPiece1 = z:fmB2N\npieceNames = z:war horse\n\n# Next\n[other:chess]\n"
    );
}

#[test]
fn a_piece_whose_moves_are_changed_and_changed_back_keeps_its_part_in_the_rules() {
    let fen = "r3k2r/1P4p1/8/2pP1P2/8/8/6p1/R3K1NR w KQkq c6 0 1";
    let text = format!("[mine:chess]\nstartFen = {fen}\n");
    let count = |file: RulesFile| {
        with_rules!(file.variant(None).unwrap(), |rules| perft(rules, rules.start(), 3))
    };
    for letter in "pnbrqk".chars() {
        let there_and_back = [toggle(letter, (3, 2), STEP), toggle(letter, (3, 2), STEP)];
        assert_eq!(count(edited(&text, &there_and_back)), count(edited(&text, &[])), "{letter}");
    }
}

#[test]
fn every_built_in_piece_can_be_edited_or_the_edit_says_why_not() {
    for name in built_in_names() {
        let (text, rules) = (format!("[mine:{name}]\n"), built_in(name).unwrap());
        for piece in rules.definition().pieces.values() {
            let file = RulesFile::new("", text.as_bytes()).unwrap();
            let changed = file.edited("mine", &toggle(piece.letter, (3, 1), STEP));
            let text = changed.as_ref().map_or_else(String::as_str, RulesFile::text);
            assert!(text.contains(&format!(" = {}:", piece.letter)), "{name}: {text}");
        }
    }
}

#[test]
fn a_larger_board_takes_its_last_ranks_rules_with_it() {
    let board = "4k4/ppppppppp/9/9/9/9/9/PPPPPPPPP/4K4".to_owned();
    let file = edited("[mine:chess]", &[Edit::Array { files: 9, ranks: 9, board }]);
    assert!(file.text().contains("promotionRegionWhite = *9\ndoubleStepRegionBlack = *8"));
    assert_eq!(
        with_rules!(file.variant(None).unwrap(), |rules| perft(rules, rules.start(), 2)),
        400
    );
}

#[test]
fn each_fault_comes_with_its_line() {
    let text = "[mine:chess]\ncastlng = false\n\nnMoveRule = many\n checking = true\n";
    let (variant, faults) = RulesFile::new("", text.as_bytes()).unwrap().diagnose(Some("mine"));
    let marks: Vec<_> = faults.iter().map(|fault| (fault.line, fault.is_error)).collect();
    assert_eq!(marks, [(Some(2), true), (Some(4), true), (Some(5), false)]);
    assert!(variant.is_none() && faults[0].help.as_ref().unwrap().contains("castling"));
}
