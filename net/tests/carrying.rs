//! Nets that are carried over to changed rules.

use agoge_engine::language::RulesFile;
use agoge_engine::notation::fen;
use agoge_engine::random::seeded;
use agoge_engine::{Variant, with_rules};
use agoge_net::features::{Encoder, FeatureSet};
use agoge_net::sparse::{BLOCK, StoredSparse, Weights};
use agoge_net::{Evaluation, Evaluator, NetEvaluator, StoredNet};

const MIDDLEGAME: &str = "r1b1k2r/pp3ppp/2p1p3/3p4/1b1P2q1/2P1PQ2/PP1B1PPP/R3KB1R";

fn variant(text: &str) -> Variant {
    RulesFile::new("", text.as_bytes()).unwrap().variant(None).unwrap()
}

/// What a random net of the `parent` rules makes of a position under the `child` rules.
fn opinion(parent: &str, child: &str, position: &str) -> (Evaluation, Vec<f32>) {
    let (parent, child) = (variant(parent), variant(child));
    let (net, old) = with_rules!(parent, |rules| {
        let encoder = Encoder::new(rules);
        let weights = Weights::random(encoder.layout(), BLOCK, &mut seeded(1, 0));
        (StoredSparse::from(&weights), encoder.meanings())
    });
    with_rules!(child, |rules| {
        let inheritance = Encoder::new(rules).meanings().inheritance(&old);
        let net = StoredNet::Sparse(inheritance.features, net.carried(&inheritance).unwrap())
            .unpack(rules, None)
            .unwrap();
        let (mut evaluator, mut logits) = (NetEvaluator::new(&net), Vec::new());
        let position = fen::parse(rules, position).unwrap();
        evaluator.logits(&position, &position.legal_moves(rules), &mut logits);
        (evaluator.evaluate(&position), logits)
    })
}

#[test]
fn rows_that_mean_the_same_are_kept_when_the_sides_come_to_differ() {
    let (chess, uneven) = ("[a:chess]", "[b:chess]\ndoubleStepRegionBlack = *7 *8");
    for mover in ["w", "b"] {
        let position = format!("{MIDDLEGAME} {mover} KQkq - 0 1");
        assert_eq!(opinion(chess, uneven, &position), opinion(chess, chess, &position));
    }
}

#[test]
fn a_net_of_unequal_armies_is_carried_to_its_own_rules_whole() {
    let (spartan, other) = ("[a:spartan]", "[b:spartan]\nstalemateValue = loss");
    let position = "lgkcckwl/hh1h1hhh/8/3hh3/3PP3/8/PPP2PPP/RNBQKBNR b KQ - 0 1";
    assert_eq!(opinion(spartan, other, position), opinion(spartan, spartan, position));
}

#[test]
fn a_new_piece_starts_from_its_nearest_relative() {
    // On this board a rook of seven steps is a rook.
    let renamed = "[b:chess]\nrook = -\ncustomPiece1 = r:R7\npromotionPieceTypes = nbrq\ncastlingRookPieces = r";
    let position = format!("{MIDDLEGAME} w KQkq - 0 1");
    assert_eq!(
        opinion("[a:chess]", renamed, &position),
        opinion("[a:chess]", "[a:chess]", &position)
    );
}

#[test]
fn a_net_is_carried_to_another_board_and_another_kind_of_game() {
    let wide = "rnabqkbcnr/pppppppppp/10/10/10/10/PPPPPPPPPP/RNABQKBCNR w KQkq - 0 1";
    assert_ne!(opinion("[a:chess]", "[b:capablanca]", wide).1[0], 0.0);
    assert_ne!(opinion("[a:shogi]", "[b:fog]", &format!("{MIDDLEGAME} w")).1[0], 0.0);
}

#[test]
fn an_upgraded_net_has_the_newest_features_and_its_old_opinions() {
    with_rules!(variant("[a:chess]"), |rules| {
        let old = Encoder::of(rules, FeatureSet::Activity);
        let weights = Weights::random(old.layout(), BLOCK, &mut seeded(1, 0));
        let stored = || StoredNet::Sparse(FeatureSet::Activity, (&weights).into());
        let nets = [stored(), stored().upgraded(rules)].map(|net| net.unpack(rules, None).unwrap());
        assert_eq!(nets[1].sparse().encoder().features(), FeatureSet::Pawns);
        let position = fen::parse(rules, &format!("{MIDDLEGAME} w")).unwrap();
        let [before, after] = nets.each_ref().map(|net| NetEvaluator::new(net).evaluate(&position));
        assert_eq!(before, after);
    });
}
