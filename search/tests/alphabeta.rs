//! Alpha-beta, against solved games and a plain minimax.

use std::time::Duration;

use agoge_engine::language::{RulesFile, built_in};
use agoge_engine::notation::{fen, parse_move, uci};
use agoge_engine::random::seeded;
use agoge_engine::{Bitboard, Game, Payoff, Position, Rules, Variant, with_rules};
use agoge_net::{Net, NetEvaluator};
use agoge_search::{Algorithm, Effort, OpenSearch, SearchOptions, SearchResult};
use rand::seq::IndexedRandom;

/// A proof ends the search, so this time is never the limit.
const UNTIL_PROVED: Effort = Effort::Time(Duration::from_secs(3600));

fn options(effort: Effort) -> SearchOptions {
    SearchOptions { algorithm: Some(Algorithm::AlphaBeta), ..SearchOptions::for_play(effort) }
}

/// The first moves of the lines, and the result.
fn search(
    variant: &Variant,
    position: Option<&str>,
    moves: &str,
    options: SearchOptions,
) -> (Vec<String>, SearchResult) {
    with_rules!(variant, |rules| {
        let start = position.map_or(*rules.start(), |text| fen::parse(rules, text).unwrap());
        let mut game = Game::from_position(rules, start);
        for text in moves.split_whitespace() {
            game.play(parse_move(rules, game.position(), text).unwrap());
        }
        let (net, mut search) = (Net::untrained(rules, 1), OpenSearch::new(rules));
        search.limit_memory(1 << 22);
        let result = search.search(&mut NetEvaluator::new(&net), &game, &options, None);
        let lines = search.lines(usize::MAX);
        assert!(lines.is_sorted_by(|a, b| a.value >= b.value) && lines[0].moves[0] == result.best);
        let first = |line: &agoge_search::Line| uci::write(rules, game.position(), line.moves[0]);
        (lines.iter().map(first).collect(), result)
    })
}

#[test]
fn proves_a_mate_that_needs_zugzwang() {
    let (chess, position) = (built_in("chess").unwrap(), "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1");
    let (lines, result) = search(&chess, Some(position), "", options(UNTIL_PROVED));
    assert_eq!((lines[0].as_str(), result.proof), ("a1a6", Some((Payoff::Win, 3))));
}

#[test]
fn proves_the_solved_pawn_games_on_any_number_of_threads() {
    let games =
        RulesFile::new("", include_bytes!("../../engine/tests/data/calibration.ini")).unwrap();
    for (name, payoff) in
        [("hexapawn", Payoff::Loss), ("pawns4x4", Payoff::Win), ("pawns5x4", Payoff::Loss)]
    {
        for threads in [1, 3] {
            let options = SearchOptions { threads, ..options(UNTIL_PROVED) };
            let (_, result) = search(&games.variant(Some(name)).unwrap(), None, "", options);
            assert_eq!(result.proof.map(|(proved, _)| proved), Some(payoff), "{name}");
        }
    }
}

#[test]
fn a_repetition_is_worth_what_the_rules_say() {
    let rules = b"[x:chess]\nnFoldValue = loss\n";
    let variant = RulesFile::new("", rules).unwrap().variant(None).unwrap();
    let moves = "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1";
    let (lines, result) = search(&variant, None, moves, options(Effort::Simulations(200)));
    assert_eq!((lines[0].as_str(), result.proof), ("f6g8", Some((Payoff::Win, 1))));
}

#[test]
fn gives_as_many_lines_as_are_asked_for_at_the_depth_asked_for() {
    let chess = built_in("chess").unwrap();
    for (lines, expected) in [(1, 1), (5, 5), (500, 20)] {
        let options = SearchOptions { lines, depth: Some(5), ..options(UNTIL_PROVED) };
        let (mut firsts, result) = search(&chess, None, "", options);
        firsts.sort();
        firsts.dedup();
        assert_eq!((firsts.len(), result.depth), (expected, Some(5)));
    }
}

#[test]
fn a_count_of_nodes_is_kept_to_and_repeats_exactly() {
    let spartan = built_in("spartan").unwrap();
    let run = || search(&spartan, None, "e4", options(Effort::Simulations(5000))).1;
    let (first, second) = (run(), run());
    assert_eq!(first.simulations, 5000);
    assert_eq!((first.best, first.evaluation), (second.best, second.evaluation));
}

/// Whether the side to move gets `payoff`, a win or a loss, within `plies`, by plain minimax.
fn is_forced<B: Bitboard>(
    rules: &Rules<B>,
    position: &Position<B>,
    payoff: Payoff,
    plies: u16,
) -> bool {
    if let Some(outcome) = position.outcome(rules) {
        return outcome.payoff(position.side_to_move()) == payoff;
    }
    let mut moves = position.legal_moves(rules).into_iter();
    let follows = |mv| is_forced(rules, &position.after(rules, mv), -payoff, plies - 1);
    plies > 0 && if payoff == Payoff::Win { moves.any(follows) } else { moves.all(follows) }
}

#[test]
fn its_proofs_hold_and_its_lines_are_legal_under_unlike_rules() {
    let mut proofs = 0;
    for name in "atomic antichess crazyhouse 3check ataxx racingkings breakthrough minixiangqi spartan janggi".split(' ') {
        with_rules!(built_in(name).unwrap(), |rules| {
            let (net, mut search) = (Net::untrained(rules, 1), OpenSearch::new(rules));
            let (mut evaluator, mut rng) = (NetEvaluator::new(&net), seeded(1, 0));
            let mut game = Game::new(rules);
            for turn in 0..300 {
                if game.outcome().is_some() {
                    game = Game::new(rules);
                }
                let options = options(Effort::Simulations(50 + 3 * turn));
                let result = search.search(&mut evaluator, &game, &options, Some(&mut rng));
                assert!(result.simulations <= 300 + 3 * turn, "{name}");
// Three plies of a wide game would take the plain search too long.
let checkable = if result.policy.len() < 25 { 3 } else { 2 };
if let Some((payoff, plies)) = result.proof.filter(|proof| proof.1 <= checkable) {
                    assert!(is_forced(rules, game.position(), payoff, plies), "{name}");
                    proofs += 1;
                }
                let mut position = *game.position();
                for mv in search.lines(1).remove(0).moves {
                    assert!(position.legal_moves(rules).contains(&mv), "{name}");
                    position.play(rules, mv);
                }
                game.play(*game.legal_moves().choose(&mut rng).unwrap());
            }
        });
    }
    assert!(proofs > 50, "{proofs}");
}

#[test]
fn an_excluded_move_is_not_chosen_though_it_mates() {
    with_rules!(built_in("chess").unwrap(), |rules| {
        let start = fen::parse(rules, "k7/7R/8/8/8/8/8/K5R1 w - - 0 1").unwrap();
        let (game, mate) =
            (Game::from_position(rules, start), parse_move(rules, &start, "Rg8").unwrap());
        let (net, mut search) = (Net::untrained(rules, 1), OpenSearch::new(rules));
        let (mut evaluator, options) = (NetEvaluator::new(&net), options(Effort::Simulations(1)));
        assert_eq!(search.search(&mut evaluator, &game, &options, None).best, mate);
        search.exclude(vec![mate]);
        assert_ne!(search.search(&mut evaluator, &game, &options, None).best, mate);
    });
}
