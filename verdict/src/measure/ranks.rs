//! Where the nets set up their pieces, and what a piece that explodes does to the game.

use std::collections::BTreeMap;

use agoge_engine::describe::words;
use agoge_engine::{Bitboard, Color, Piece, Reason};
use agoge_store::RunError;

use super::context::Context;
use super::series::{self, Field, Series, Trial};
use crate::measurements::{BlastCounts, RankCounts};

const MOST_GAMES: u64 = 2000;

/// Gives `None` unless ranks are hidden. Any games of its own are played in a `share` of the time left.
pub fn examine<B: Bitboard>(
    context: &Context<B>,
    usual: &Series,
    simulations: u32,
    share: f64,
) -> Result<Option<RankCounts>, RunError> {
    let rules = context.rules;
    if !rules.definition().hidden_ranks {
        return Ok(None);
    }
    let mut placements: BTreeMap<String, BTreeMap<String, u64>> = BTreeMap::new();
    for trial in &usual.trials {
        let sides =
            [rules.start().side_to_move(), !rules.start().side_to_move()].into_iter().cycle();
        for (side, mv, kind) in
            sides.zip(&trial.moves).filter_map(|(side, mv)| Some((side, mv, mv.new_kind()?)))
        {
            let squares = placements.entry(rules.symbol(Piece::new(side, kind))).or_default();
            *squares.entry(rules.board().name(mv.to())).or_default() += 1;
        }
    }
    let bombs = rules.ranks().exploding & rules.kinds_in_play();
    let blasts =
        (!bombs.is_empty()).then(|| blasts(context, usual, simulations, share)).transpose()?;
    Ok(Some(RankCounts { placements, blasts }))
}

fn blasts<B: Bitboard>(
    context: &Context<B>,
    usual: &Series,
    simulations: u32,
    share: f64,
) -> Result<BlastCounts, RunError> {
    let (rules, bombs) =
        (context.rules, context.rules.ranks().exploding & context.rules.kinds_in_play());
    let ends_in_a_blast = |trial: &Trial| {
        let mut position = *rules.start();
        trial.outcome.reason == Reason::Extinction
            && trial.moves.split_last().is_some_and(|(&last, earlier)| {
                earlier.iter().for_each(|&mv| position.play(rules, mv));
                bombs.has(position.mover(last).kind())
                    || rules.definition().explodes_when_asked
                        && position.victim(last).is_some_and(|asked| bombs.has(asked.kind()))
            })
    };
    let decided = usual.table_of(ends_in_a_blast);
    let starts = Vec::from_iter(
        rules.start_without(Color::White, bombs).filter(|start| start != rules.start()),
    );
    let players = context.panel_searching(simulations)?;
    let quota = context.quota("without the bomb", share, MOST_GAMES, |games| (games / 2).max(10));
    let played = (!starts.is_empty())
        .then(|| series::play(context, quota, &[Field::new(&players, &starts)]));
    Ok(BlastCounts {
        name: words::list(bombs.iter().map(|kind| words::name(rules, kind)), "or"),
        decided,
        without: played.and_then(|played| played[0].as_ref().map(Series::table)),
    })
}
