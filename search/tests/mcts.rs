//! The search, guided by an evaluator that knows nothing.

use std::time::Duration;

use agoge_engine::language::{RulesFile, built_in};
use agoge_engine::notation::{fen, parse_move, uci};
use agoge_engine::{Bitboard, Game, Move, Payoff, Position, Rules, Variant, with_rules};
use agoge_net::{Evaluation, Evaluator};
use agoge_search::{Effort, SearchOptions, SearchResult, Searcher};

#[derive(Clone)]
struct Clueless;

impl<B: Bitboard> Evaluator<B> for Clueless {
    fn evaluate(&mut self, _: &Position<B>) -> Evaluation {
        Evaluation::default()
    }

    fn logits(&mut self, _: &Position<B>, moves: &[Move], logits: &mut Vec<f32>) {
        *logits = vec![0.0; moves.len()];
    }
}

fn search(
    variant: &Variant,
    position: Option<&str>,
    moves: &str,
    effort: Effort,
) -> (String, SearchResult) {
    with_rules!(variant, |rules| {
        let start = position.map_or(*rules.start(), |text| fen::parse(rules, text).unwrap());
        let mut game = Game::from_position(rules, start);
        for text in moves.split_whitespace() {
            game.play(parse_move(rules, game.position(), text).unwrap());
        }
        let options = SearchOptions { threads: 3, ..SearchOptions::for_play(effort) };
        let result = Searcher::new(rules).search(&mut Clueless, &game, &options, None);
        (uci::write(rules, game.position(), result.best), result)
    })
}

#[test]
fn proves_a_mate_in_two() {
    let position = Some("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1");
    // The clock is never the limit here: a proof ends the search.
    for effort in [Effort::Simulations(100_000), Effort::Time(Duration::from_secs(3600))] {
        let (best, result) = search(&built_in("chess").unwrap(), position, "", effort);
        assert_eq!((best.as_str(), result.proof), ("a1a6", Some((Payoff::Win, 3))));
        assert!(result.evaluation.value > 0.999);
    }
}

#[test]
fn never_misses_a_mate_in_one() {
    let position = Some("k7/7R/8/8/8/8/8/K5R1 w - - 0 1");
    assert_eq!(search(&built_in("chess").unwrap(), position, "", Effort::Simulations(1)).0, "g1g8");
}

#[test]
fn proves_the_solved_pawn_games_with_the_right_sign() {
    let games =
        RulesFile::new("", include_bytes!("../../engine/tests/data/calibration.ini")).unwrap();
    for (name, payoff) in [("hexapawn", Payoff::Loss), ("pawns4x4", Payoff::Win)] {
        let (_, result) =
            search(&games.variant(Some(name)).unwrap(), None, "", Effort::Simulations(500_000));
        assert_eq!(result.proof.map(|(proved, _)| proved), Some(payoff), "{name}");
        assert!((result.evaluation.value - payoff.value()).abs() < 1e-3);
    }
}

#[test]
fn the_policy_gives_nothing_to_a_move_that_is_proved_lost() {
    // Three of the moves ignore a mate on the back rank.
    let chess = built_in("chess").unwrap();
    let (best, result) = search(
        &chess,
        Some("1r4k1/8/8/8/8/8/P4PPP/6K1 w - - 0 1"),
        "",
        Effort::Simulations(20_000),
    );
    assert!(!["a2a3", "a2a4", "g1h1"].contains(&best.as_str()));
    let losing = |mv: &Move| mv.from().index() == 8 || mv.to().index() == 7;
    let wasted = result.policy.iter().filter(|(mv, _)| losing(mv)).map(|&(_, share)| share);
    assert_eq!(wasted.filter(|&share| share < 1e-20).count(), 3);
    assert!((result.policy.iter().map(|(_, share)| share).sum::<f32>() - 1.0).abs() < 1e-4);
}

#[test]
fn a_repetition_is_worth_what_the_rules_say() {
    let rules = b"[x:chess]\nnFoldValue = loss\n";
    let variant = RulesFile::new("", rules).unwrap().variant(None).unwrap();
    let (best, result) =
        search(&variant, None, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1", Effort::Simulations(200));
    assert_eq!((best.as_str(), result.proof), ("f6g8", Some((Payoff::Win, 1))));
}

#[test]
fn a_proof_is_kept_from_move_to_move_and_leads_to_the_mate() {
    with_rules!(built_in("chess").unwrap(), |rules| {
        let mut game = Game::from_position(
            rules,
            fen::parse(rules, "8/k7/8/8/8/8/6R1/K6R w - - 0 1").unwrap(),
        );
        let (mut searcher, options) =
            (Searcher::new(rules), SearchOptions::for_play(Effort::Simulations(3_000_000)));
        let mut plies = u16::MAX;
        while game.outcome().is_none() {
            let result = searcher.search(&mut Clueless, &game, &options, None);
            assert_eq!(result.simulations == 0, !game.moves().is_empty());
            assert!(
                result.proof.unwrap().1 < std::mem::replace(&mut plies, result.proof.unwrap().1)
            );
            game.play(result.best);
        }
        assert_eq!(game.outcome().unwrap().result(), "1-0");
    });
}

#[test]
fn threads_that_share_a_tree_prove_what_one_thread_does() {
    let games =
        RulesFile::new("", include_bytes!("../../engine/tests/data/calibration.ini")).unwrap();
    for (name, payoff) in [("pawns4x4", Payoff::Win), ("pawns5x4", Payoff::Loss)].repeat(5) {
        let (_, result) = search(
            &games.variant(Some(name)).unwrap(),
            None,
            "",
            Effort::Time(Duration::from_secs(3600)),
        );
        assert_eq!(result.proof.map(|(proved, _)| proved), Some(payoff), "{name}");
    }
}

#[test]
fn a_search_goes_on_past_the_size_of_its_tree() {
    let result = search(&built_in("shogi").unwrap(), None, "", Effort::Simulations(3_000_000)).1;
    assert_eq!((result.simulations, result.policy.len()), (3_000_000, 30));
}

#[test]
fn never_spends_more_than_its_budget() {
    let spartan = built_in("spartan").unwrap();
    for budget in [1, 2, 3, 7, 32, 400] {
        let spent = search(&spartan, None, "", Effort::Simulations(budget)).1.simulations;
        assert!(spent <= budget && 10 * spent >= 8 * budget, "{spent} of {budget}");
    }
}

#[test]
fn contempt_turns_down_a_repetition() {
    with_rules!(built_in("chess").unwrap(), |rules| {
        let mut game = Game::new(rules);
        for text in "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1".split(' ') {
            game.play(parse_move(rules, game.position(), text).unwrap());
        }
        let back = parse_move(rules, game.position(), "Ng8").unwrap();
        let value_of_going_back = |contempt| {
            let options =
                SearchOptions { contempt, ..SearchOptions::for_play(Effort::Simulations(2000)) };
            let mut search = agoge_search::OpenSearch::new(rules);
            search.search(&mut Clueless, &game, &options, None);
            search.lines(usize::MAX).into_iter().find(|line| line.moves[0] == back).unwrap().value
        };
        assert_eq!([0.0, 0.5].map(value_of_going_back), [0.0, -0.5]);
    });
}

/// The result for the side to move, by trying every whole turn.
fn minimax<B: Bitboard>(rules: &Rules<B>, position: &Position<B>) -> Payoff {
    if let Some(outcome) = position.outcome(rules) {
        return outcome.payoff(position.side_to_move());
    }
    let wins = |mv| minimax(rules, &position.after(rules, mv)) == Payoff::Loss;
    if position.legal_moves(rules).into_iter().any(wins) { Payoff::Win } else { Payoff::Loss }
}

#[test]
fn a_turn_of_two_decisions_is_proved_as_whole_turns_are() {
    let text = "[g:amazons]\nmaxFile = 3\nmaxRank = 3\nstartFen = 2q/3/Q2 w";
    let variant = RulesFile::new("g.ini", text.as_bytes()).unwrap().variant(None).unwrap();
    with_rules!(variant, |rules| {
        let options = SearchOptions::for_play(Effort::Simulations(3_000_000));
        let mut results = Vec::new();
        for first in rules.start().legal_moves(rules).into_iter().step_by(3) {
            let (mut game, mut searcher) = (Game::new(rules), Searcher::new(rules));
            game.play(first);
            while game.outcome().is_none() {
                let truth = minimax(rules, game.position());
                let result = searcher.search(&mut Clueless, &game, &options, None);
                assert_eq!(result.proof.map(|(payoff, _)| payoff), Some(truth));
                assert!(game.legal_moves().contains(&result.best));
                assert!(searcher.lines().all(|line| game.legal_moves().contains(&line.moves[0])));
                game.play(result.best);
                assert_eq!(minimax(rules, game.position()), -truth);
                results.push(truth);
            }
        }
        assert!(results.contains(&Payoff::Win) && results.contains(&Payoff::Loss));
    });
}

#[test]
fn the_duck_is_put_where_it_saves_the_king() {
    let (duck, position) = (built_in("duck").unwrap(), "k2r4/7r/8/8/8/8/6P*/6BK w - - 0 1");
    let (best, _) = search(&duck, Some(position), "", Effort::Simulations(20_000));
    let blocks = ["h3", "h4", "h5", "h6"].iter().any(|square| best.ends_with(square));
    assert!(blocks, "{best}");
}
