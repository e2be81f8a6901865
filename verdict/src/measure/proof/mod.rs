//! A bounded search for the result of best play from the start, by three methods in turn.

mod exhaustive;
mod numbers;

use std::time::Instant;

use agoge_engine::{Bitboard, Color, Game, Outcome, Rules};
use agoge_net::{Net, NetEvaluator};
use agoge_search::{Effort, SearchOptions, Searcher, Stop};
use agoge_store::RunError;

use super::context::Context;
use crate::measurements::Proof;
use crate::verdict::Sample;

/// The positions that each method may visit when there is no deadline.
const POSITIONS_WITHOUT_A_CLOCK: usize = 100_000;
/// The positions that each method may visit under a deadline, which bounds its memory.
const MOST_POSITIONS: usize = 4_000_000;
/// The limits in plies within which proof-number search looks for a win, one after another.
const HORIZONS: [u8; 3] = [10, 16, 40];

/// When a method must give up.
struct Limit {
    positions: usize,
    stop: Stop,
}

/// Tries to prove the result of best play, in a `share` of the time left. Proof-number search looks
/// for a win for the `favourite`, or for either side if there is none.
pub fn search<B: Bitboard>(
    context: &Context<B>,
    favourite: Option<Color>,
    share: f64,
) -> Result<Option<Proof>, RunError> {
    let (net, _) = context.roster.net(&context.strongest.id)?;
    // With hidden information best play is mixed, and no one line shows it. Nor does one speak for many arrays.
    let can_be_proved =
        context.rules.game_type().perfect_information && !context.rules.definition().is_shuffled();
    Ok(can_be_proved.then(|| prove(context, &net, favourite, share)).flatten())
}

fn prove<B: Bitboard>(
    context: &Context<B>,
    net: &Net<B>,
    favourite: Option<Color>,
    share: f64,
) -> Option<Proof> {
    let rules = context.rules;
    let (time, attackers) =
        (context.time(share), favourite.map_or(Color::BOTH.to_vec(), |side| vec![side]));
    let limit = |part: f64| Limit {
        positions: if time.is_some() { MOST_POSITIONS } else { POSITIONS_WITHOUT_A_CLOCK },
        stop: context.stop.at(time.map(|time| Instant::now() + time.mul_f64(part))),
    };
    // A count towards a draw is in no position's key, so only a plain tree is sound under one.
    let has_sound_keys = rules.definition().counting_rule.is_none();
    let by_numbers = |horizon| {
        attackers.iter().find_map(|&side| {
            numbers::prove(rules, side, horizon, &limit(0.15 / attackers.len() as f64))
        })
    };
    let (method, game) = None
        .or_else(|| {
            Some(("exhaustive", has_sound_keys.then(|| exhaustive::solve(rules, &limit(0.35)))??))
        })
        .or_else(|| {
            Some((
                "proof-number",
                HORIZONS.into_iter().filter(|_| has_sound_keys).find_map(by_numbers)?,
            ))
        })
        .or_else(|| Some(("tree", by_the_nets_search(rules, net, &limit(0.2))?)))?;
    let outcome = game.outcome().unwrap_or(Outcome::UNFINISHED);
    let title =
        outcome.winner.map_or("Best play draws".to_owned(), |side| format!("{side}'s forced win"));
    Some(Proof { method, game: Sample::new(title, &game, outcome) })
}

fn by_the_nets_search<'a, B: Bitboard>(
    rules: &'a Rules<B>,
    net: &Net<B>,
    limit: &Limit,
) -> Option<Game<'a, B>> {
    let (mut game, mut searcher) = (Game::new(rules), Searcher::new(rules));
    let mut evaluator = NetEvaluator::new(net).for_searches_of(limit.positions);
    let options = SearchOptions::for_play(Effort::Simulations(limit.positions as u32));
    searcher.heed(&limit.stop);
    while game.outcome().is_none() {
        let result = searcher.search(&mut evaluator, &game, &options, None);
        game.play(result.proof.filter(|_| !limit.stop.is_due()).map(|_| result.best)?);
    }
    Some(game)
}

#[cfg(test)]
mod tests {
    use agoge_engine::language::RulesFile;
    use agoge_engine::with_rules;

    use super::*;

    /// The result by each of the two methods that need no net.
    fn results(text: &[u8], name: &str, positions: usize) -> [Option<&'static str>; 2] {
        with_rules!(RulesFile::new("", text).unwrap().variant(Some(name)).unwrap(), |rules| {
            let limit = Limit { positions, stop: Stop::default() };
            let by_numbers = |side| {
                HORIZONS
                    .into_iter()
                    .find_map(|horizon| numbers::prove(rules, side, horizon, &limit))
            };
            let games =
                [exhaustive::solve(rules, &limit), Color::BOTH.into_iter().find_map(by_numbers)];
            games.map(|game| Some(game?.outcome().unwrap().result()))
        })
    }

    #[test]
    fn both_methods_find_the_known_results() {
        let games = include_bytes!("../../../../engine/tests/data/calibration.ini");
        for (name, result) in [("hexapawn", "0-1"), ("pawns4x4", "1-0"), ("pawns5x4", "0-1")] {
            assert_eq!(results(games, name, 1_000_000), [Some(result); 2], "{name}");
        }
        assert_eq!(results(games, "ambush", POSITIONS_WITHOUT_A_CLOCK), [None, Some("1-0")]);
        assert_eq!(results(games, "queenodds", 20_000), [None, None]);
    }

    #[test]
    fn a_draw_is_proved_and_a_win_that_the_clock_forbids_is_not() {
        let games =
            b"[rook:chess]\nmaxFile = 4\nmaxRank = 4\ncastling = false\nstartFen = 2k1/4/4/KR2 b\n\
                      [hurried:rook]\nnMoveRule = 1\n[even:rook]\nstartFen = 2kr/4/4/RK2 w\n";
        assert_eq!(results(games, "rook", 200_000), [Some("1-0"); 2]);
        assert_eq!(results(games, "hurried", 200_000), [None; 2]);
        assert_eq!(results(games, "even", 200_000), [Some("1/2-1/2"), None]);
    }
}
