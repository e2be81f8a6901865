//! The names by which a net's rows can be carried over to other rules.

use std::collections::BTreeSet;

use agoge_engine::language::{RulesFile, built_in, built_in_names};
use agoge_engine::{Variant, with_rules};
use agoge_net::features::{Encoder, Layout};

/// The table of inputs and that of actions.
fn layout(variant: &Variant) -> Layout {
    with_rules!(variant, |rules| Encoder::new(rules).layout().clone())
}

fn names(variant: &Variant) -> [BTreeSet<String>; 2] {
    let Layout { inputs, moves } = layout(variant);
    [inputs, moves].map(|table| table.names().collect())
}

fn changed_chess(keys: &str) -> Variant {
    RulesFile::new("", format!("[x:chess]\n{keys}").as_bytes()).unwrap().variant(None).unwrap()
}

#[test]
fn every_row_of_every_built_in_variant_has_a_name_of_its_own() {
    for variant in built_in_names() {
        let Layout { inputs, moves } = layout(&built_in(variant).unwrap());
        for table in [inputs, moves] {
            let mut seen = BTreeSet::new();
            for name in table.names() {
                assert_eq!(seen.replace(name), None, "{variant} has a name twice");
            }
            assert_eq!(seen.len(), table.rows(), "{variant}");
        }
    }
}

#[test]
fn a_pieces_letter_changes_no_name() {
    let renamed = changed_chess(
        "knight = h\npromotionPieceTypes = hbrq\n\
         startFen = rhbqkbhr/pppppppp/8/8/8/8/PPPPPPPP/RHBQKBHR w KQkq - 0 1",
    );
    for (usual, renamed) in names(&built_in("chess").unwrap()).iter().zip(&names(&renamed)) {
        let different: Vec<_> = usual.symmetric_difference(renamed).take(10).collect();
        assert!(different.is_empty(), "{different:?}");
    }
}

#[test]
fn a_pieces_moves_change_the_names_of_its_own_rows() {
    let [usual, _] = names(&built_in("chess").unwrap());
    let [changed, _] = names(&changed_chess("knight = -\ncustomPiece1 = n:C"));
    let lost: Vec<_> = usual.difference(&changed).collect();
    assert!(!lost.is_empty());
    assert_eq!(lost.iter().find(|name| !name.split(['/', ' ']).any(|word| word == "N")), None);
}

#[test]
fn most_rows_of_chess_are_rows_of_capablanca_too() {
    let [chess, capablanca] = ["chess", "capablanca"].map(|name| names(&built_in(name).unwrap()));
    for (small, large) in chess.iter().zip(&capablanca) {
        let shared = small.intersection(large).count();
        println!("{shared} of {} rows are among {}", small.len(), large.len());
        assert!(10 * shared >= 9 * small.len(), "{:?}", small.difference(large).next());
        assert!(shared < large.len());
    }
}
