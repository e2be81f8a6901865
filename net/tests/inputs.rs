//! What the inputs say of a position, by their names.

use agoge_engine::language::built_in;
use agoge_engine::notation::fen;
use agoge_engine::{Bitboard, Position, with_rules};
use agoge_net::features::Encoder;

fn inputs<B: Bitboard>(encoder: &Encoder<B>, position: &Position<B>) -> Vec<usize> {
    let mut inputs = Vec::new();
    encoder.inputs(position, &mut Default::default(), &mut inputs);
    inputs.into_iter().map(|row| row as usize).collect()
}

/// The levels of each input in one block for the mover's pawns, in the order of their squares.
fn levels(variant: &str, position: &str, block: &str) -> Vec<String> {
    with_rules!(built_in(variant).unwrap(), |rules| {
        let encoder = Encoder::new(rules);
        let names: Vec<_> = encoder.layout().inputs.names().collect();
        let rows = inputs(&encoder, &fen::parse(rules, position).unwrap());
        let wanted = rows
            .into_iter()
            .map(|row| &names[row])
            .filter(|name| name.starts_with(block) && name.contains("/own "));
        wanted
            .map(|name| name.split('/').filter_map(|part| Some(part.split_once('=')?.1)).collect())
            .collect()
    })
}

#[test]
fn each_pawn_has_its_steps_opposition_support_stop_and_doubling() {
    let position = "4k3/8/7p/p1p5/P7/2P1P3/2P2P1P/4K3 w";
    let [c2, f2, h2, c3, e3, a4] = ["52021", "50100", "52000", "42000", "40300", "32030"];
    assert_eq!(levels("chess", position, "pawn"), [c2, f2, h2, c3, e3, a4]);
    assert_eq!(levels("chess", "4k3/8/8/8/p7/8/1P6/4K3 w", "pawn"), ["51010"]);
    assert_eq!(levels("makruk", "4k3/8/8/P7/8/8/8/4K3 w", "pawn"), ["00000"]);
}

#[test]
fn a_passed_pawn_knows_the_kings_distances_and_who_wins_the_race() {
    assert_eq!(levels("chess", "8/8/4k3/P7/8/8/8/K7 w", "passer"), ["2442"]);
    assert_eq!(levels("chess", "8/8/3k4/PK6/8/8/8/8 w", "passer"), ["2131"]);
    assert_eq!(levels("chess", "k7/8/8/8/p7/8/8/4K3 b", "passer"), ["2442"]);
    assert_eq!(levels("chess", "n7/8/4k3/P7/8/8/8/K7 w", "passer"), ["2440"]);
    assert_eq!(levels("antichess", "8/8/4k3/P7/8/8/8/K7 w", "passer"), ["2452"]);
}

#[test]
fn the_twins_of_the_enemys_inputs_are_its_own_on_its_turn() {
    for (name, board) in [
        ("chess", "1k1r4/pp3ppp/2p1p3/3p4/1b1P2q1/2P1PQ2/PP1B1PP1/1K3B1R"),
        ("crazyhouse", "1k1r4/pp3ppp/2p1p3/3p4/1b1P2q1/2P1PQ2/PP1B1PP1/1K3B1R[Nnnp]"),
        ("spartan", "lgkcc1wl/hh1h1hhh/8/3hh3/3PP3/8/PPP2PPP/RNKQ1BNR"),
    ] {
        with_rules!(built_in(name).unwrap(), |rules| {
            let encoder = Encoder::new(rules);
            let (twins, names) = (encoder.twins(), Vec::from_iter(encoder.layout().inputs.names()));
            let turns = ["w", "b"].map(|side| {
                inputs(&encoder, &fen::parse(rules, &format!("{board} {side}")).unwrap())
            });
            for (ours, theirs) in [(0, 1), (1, 0)] {
                let mut found: Vec<_> =
                    turns[ours].iter().filter_map(|&row| Some(&names[twins[row]?])).collect();
                let mut own: Vec<_> = turns[theirs]
                    .iter()
                    .map(|&row| &names[row])
                    .filter(|name| name.contains("/own "))
                    .collect();
                found.sort();
                own.sort();
                assert!(own.len() > 20);
                assert_eq!(found, own, "{name}");
            }
        });
    }
}
