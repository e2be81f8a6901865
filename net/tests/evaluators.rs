//! What the net is shown.

use agoge_engine::language::{RulesFile, built_in};
use agoge_engine::notation::{fen, uci};
use agoge_engine::random::seeded;
use agoge_engine::{Game, with_rules};
use agoge_net::features::Encoder;
use agoge_net::{Evaluator, Net, NetEvaluator};
use rand::seq::IndexedRandom;

fn flip_ranks(text: &str) -> String {
    text.chars().map(|c| c.to_digit(10).map_or(c, |rank| char::from(b'9' - rank as u8))).collect()
}

fn flip_colours(position: &str) -> String {
    let swap =
        |c: char| if c.is_uppercase() { c.to_ascii_lowercase() } else { c.to_ascii_uppercase() };
    let fields: Vec<&str> = position.split(' ').collect();
    let board: String =
        fields[0].rsplit('/').collect::<Vec<_>>().join("/").chars().map(swap).collect();
    let rights: String = fields[2].chars().map(swap).collect();
    let side = if fields[1] == "w" { "b" } else { "w" };
    format!("{board} {side} {rights} {} {} 1", flip_ranks(fields[3]), fields[4])
}

#[test]
fn a_colour_flipped_chess_position_gets_the_flipped_evaluation() {
    with_rules!(built_in("chess").unwrap(), |rules| {
        let net = Net::untrained(rules, 3);
        let (mut evaluator, mut rng) = (NetEvaluator::new(&net), seeded(3, 0));
        let mut values = Vec::new();
        for _ in 0..10 {
            let mut game = Game::new(rules);
            while game.outcome().is_none() && game.moves().len() < 120 {
                let position = *game.position();
                let flipped =
                    fen::parse(rules, &flip_colours(&fen::write(rules, &position))).unwrap();
                let moves = game.legal_moves();
                let twin = |&mv| {
                    uci::parse(rules, &flipped, &flip_ranks(&uci::write(rules, &position, mv)))
                };
                let twins: Vec<_> = moves.iter().map(twin).collect::<Result<_, _>>().unwrap();
                let (mut logits, mut twin_logits) = (Vec::new(), Vec::new());
                evaluator.logits(&position, &moves, &mut logits);
                evaluator.logits(&flipped, &twins, &mut twin_logits);
                assert_eq!(logits, twin_logits);
                let value = evaluator.evaluate(&position).value;
                assert_eq!(value, evaluator.evaluate(&flipped).value);
                values.push(value.to_bits());
                game.play(*moves.choose(&mut rng).unwrap());
            }
        }
        values.sort_unstable();
        values.dedup();
        assert!(values.len() > 500, "the net must tell positions apart");
    });
}

#[test]
fn left_and_right_are_alike_only_where_the_rules_say_so() {
    let value = |rules: &str, position: &str| {
        with_rules!(RulesFile::new("", rules.as_bytes()).unwrap().variant(None).unwrap(), |rules| {
            let net = Net::untrained(rules, 3);
            NetEvaluator::new(&net).evaluate(&fen::parse(rules, position).unwrap())
        })
    };
    for (rules, are_alike) in [
        ("[x:chess]", true),
        ("[x:chess]\nknight = -\ncustomPiece1 = n:rN", false),
        ("[x:chess]\nflagPiece = k\nflagRegionWhite = a8\nflagRegionBlack = a1", false),
    ] {
        let [one, mirrored] = ["6k1/5pp1/8/3n4/8/8/1P6/R3K3 w", "1k6/1pp5/8/4n3/8/8/6P1/3K3R w"];
        assert_eq!(value(rules, one) == value(rules, mirrored), are_alike, "{rules}");
    }
}

#[test]
fn what_an_evaluator_remembers_changes_no_answer() {
    for name in ["spartan", "makruk", "3check", "crazyhouse"] {
        with_rules!(built_in(name).unwrap(), |rules| {
            let mut rng = seeded(4, 0);
            let net = Net::untrained(rules, 3);
            let (mut veteran, mut game) = (NetEvaluator::new(&net), Game::new(rules));
            while game.outcome().is_none() && game.moves().len() < 600 {
                let (position, moves) = (*game.position(), game.legal_moves());
                let value = veteran.evaluate(&position);
                game.play(*moves.choose(&mut rng).unwrap());
                veteran.evaluate(game.position());
                let (mut fresh, mut logits) = (NetEvaluator::new(&net), [vec![], vec![]]);
                veteran.logits(&position, &moves, &mut logits[0]);
                fresh.logits(&position, &moves, &mut logits[1]);
                assert_eq!((value, &logits[0]), (fresh.evaluate(&position), &logits[1]));
            }
        });
    }
}

#[test]
fn sides_share_their_inputs_only_under_equal_rules() {
    for (name, shared) in
        [("chess", true), ("legan", true), ("shogi", true), ("spartan", false), ("horde", false)]
    {
        with_rules!(built_in(name).unwrap(), |rules| {
            assert_eq!(rules.symmetry().is_some(), shared, "{name}");
            assert_eq!(rules.start_is_symmetric(), shared, "{name}");
            assert_eq!(rules.swapped_start().is_none(), shared, "{name}");
        });
    }
}

#[test]
fn pockets_and_check_counts_reach_the_net() {
    for (name, one, other) in [
        ("crazyhouse", "4k3/8/8/8/8/8/8/4K3[Nn] w", "4k3/8/8/8/8/8/8/4K3[NNn] w"),
        ("crazyhouse", "4k3/8/8/8/8/8/8/4K3[N] w", "4k3/8/8/8/8/8/8/4K3[n] w"),
        ("3check", "4k3/8/8/8/8/8/8/R3K3 w - - 3+2 0 1", "4k3/8/8/8/8/8/8/R3K3 w - - 2+3 0 1"),
    ] {
        with_rules!(built_in(name).unwrap(), |rules| {
            let inputs = |text| {
                let mut inputs = Vec::new();
                Encoder::new(rules).inputs(
                    &fen::parse(rules, text).unwrap(),
                    &mut Default::default(),
                    &mut inputs,
                );
                inputs
            };
            assert_ne!(inputs(one), inputs(other));
        });
    }
}
