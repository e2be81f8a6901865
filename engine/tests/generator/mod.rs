//! The engine's move generator against a plain one, over generated rule sets.

mod plain;
mod recipe;

use std::cell::RefCell;
use std::collections::BTreeSet;

use agoge_engine::notation::fen;
use agoge_engine::{Bitboard, Color, Move, MoveKind, Rules, perft, with_rules};
use plain::{Action, Plain};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use rand::seq::IndexedRandom;
use recipe::{Recipe, Royalty};

const RULE_SETS: u32 = 600;
const PLIES: usize = 70;

fn action<B: Bitboard>(rules: &Rules<B>, mv: Move) -> Action {
    let at = |square| (rules.board().file(square).into(), rules.board().rank(square).into());
    let (from, to) = (at(mv.from()), at(mv.to()));
    let becomes = mv.new_kind().map(|kind| rules.kind(kind).letter);
    match mv.kind() {
        MoveKind::EnPassant => Action::EnPassant { from, to },
        MoveKind::SideCapture => {
            Action::SideCapture { from, victim: at(mv.side_victim().unwrap()), to }
        }
        MoveKind::Castling => Action::Castle { king: from, rook: to },
        MoveKind::Drop => Action::Drop { letter: becomes.unwrap(), to },
        _ => Action::Step { from, to, becomes },
    }
}

/// Plays one random game on both generators, comparing their moves and checks at each ply. Adds to
/// `met` the kinds of move, and any duple check, that came up.
fn compare<B: Bitboard>(
    rules: &Rules<B>,
    recipe: &Recipe,
    met: &mut BTreeSet<String>,
) -> Result<(), TestCaseError> {
    let mut rng = crate::common::seeded(recipe.seed);
    let (mut position, mut plain) = (*rules.start(), Plain::new(recipe));
    for _ in 0..PLIES {
        let (side, moves) = (position.side_to_move(), position.legal_moves(rules));
        let mut actions: Vec<Action> = moves.iter().map(|&mv| action(rules, mv)).collect();
        actions.sort();
        let place = || format!("{}\n{}", fen::write(rules, &position), recipe.ini());
        prop_assert_eq!(&actions, &plain.legal(), "{}", place());
        prop_assert_eq!(perft(rules, &position, 1), moves.len() as u64, "{}", place());
        let in_check = position.is_in_check(rules, side);
        prop_assert_eq!(in_check, plain.is_in_check(side == Color::White), "{}", place());
        if in_check && recipe.royalty == Royalty::Duple && position.royals(side).count() > 1 {
            met.insert(format!("duple check on {}", B::CAPACITY));
        }
        let weight = |mv: &Move| match mv.kind() {
            MoveKind::Plain if rules.kind(position.mover(*mv).kind()).letter == 'p' => 4,
            MoveKind::Plain | MoveKind::Drop => 1,
            _ => 20,
        };
        let Ok(&mv) = moves.choose_weighted(&mut rng, weight) else { break };
        met.insert(format!("{:?} on {}", mv.kind(), B::CAPACITY));
        plain = plain.after(action(rules, mv));
        position.play(rules, mv);
    }
    Ok(())
}

#[test]
fn the_fast_generator_agrees_with_the_plain_one() {
    let config = Config {
        cases: RULE_SETS,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    };
    let met = RefCell::new(BTreeSet::new());
    let result = TestRunner::new(config).run(&recipe::recipes(), |recipe| {
        // The one start that a recipe can get wrong has Black in check.
        prop_assume!(!Plain::new(&recipe).is_in_check(false));
        let variant = crate::common::load(recipe.ini());
        with_rules!(variant, |rules| compare(rules, &recipe, &mut met.borrow_mut()))
    });
    result.unwrap_or_else(|error| panic!("{error}"));
    for event in
        ["Plain", "Promotion", "EnPassant", "Castling", "Drop", "SideCapture", "duple check"]
    {
        for width in [64, 128] {
            assert!(met.borrow().contains(&format!("{event} on {width}")), "no {event} on {width}");
        }
    }
    for event in ["Plain", "Castling", "Drop", "SideCapture"] {
        assert!(met.borrow().contains(&format!("{event} on 320")), "no {event} on 320");
    }
}
