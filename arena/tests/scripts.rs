//! The scripted players.

use agoge_arena::{PlayerSpec, Script};
use agoge_engine::notation::{parse_move, uci};
use agoge_engine::random::seeded;
use agoge_engine::{Game, Orientation, language::built_in, with_rules};

use crate::common::{entrant, move_of};

/// Black's answer to each of White's moves, after an opening.
fn answers(variant: &str, script: &Script, opening: &str, whites: &str) -> Vec<String> {
    with_rules!(built_in(variant).unwrap(), |rules| {
        let (entrant, mut game) =
            (entrant(rules, &PlayerSpec::Script(script.clone())), Game::new(rules));
        let mut player = entrant.contestant(seeded(1, 0));
        opening
            .split_whitespace()
            .for_each(|text| game.play(parse_move(rules, game.position(), text).unwrap()));
        let answer = |text| {
            game.play(parse_move(rules, game.position(), text).unwrap());
            let mv = move_of(&mut player, &game);
            let text = uci::write(rules, game.position(), mv);
            game.play(mv);
            text
        };
        whites.split(' ').map(answer).collect()
    })
}

#[test]
fn mirrors_reflect_and_rotate() {
    assert_eq!(
        answers("chess", &Script::Mirror(Orientation::Flipped), "", "e4 Nf3"),
        ["e7e5", "g8f6"]
    );
    assert_eq!(
        answers("chess", &Script::Mirror(Orientation::Rotated), "", "e4 Nf3"),
        ["d7d5", "b8c6"]
    );
}

#[test]
fn a_shuffler_goes_there_and_back() {
    let moves = answers("chess", &Script::Shuffle, "", "e4 d4 c4");
    assert_eq!((&moves[0][..2], &moves[0]), (&moves[1][2..], &moves[2]));
}

#[test]
fn in_the_fog_a_mirror_copies_only_what_it_sees() {
    let mirror = Script::Mirror(Orientation::Flipped);
    assert_eq!(answers("fog", &mirror, "", "a3"), answers("fog", &mirror, "", "h3"));
    // Black's knight on b4 sees both of the queen's squares.
    assert_eq!(answers("fog", &mirror, "d4 Nc6 Qd3 Nb4 h3 d5 h4 Qd6 h5 c6 c3 h6", "Qc2"), ["d6c7"]);
}
