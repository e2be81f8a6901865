//! The figures of a chain of command.

use agoge_arena::statistics::{Estimate, MatchScore};

use super::spread::{SHARES, Spread};
use crate::measurements::{OfficerCounts, OfficerShares};
use crate::verdict::{ChainOfCommand, Officer};

/// Gives `None` if there was no time for enough games.
pub fn judge(counts: &OfficerCounts, spread: Spread) -> Option<ChainOfCommand> {
    let games = &counts.games;
    // The ratio of two sums over the games, whose variance treats each game as one cluster.
    let ratio = |part: &dyn Fn(&OfficerShares) -> f64, whole: fn(&OfficerShares) -> f64| {
        spread.of_groups(SHARES, |left_out| {
            let kept = || games.iter().filter(move |game| Some(game.replicate) != left_out);
            let total = kept().map(whole).sum::<f64>().max(1.0);
            let value = kept().map(part).sum::<f64>() / total;
            let variance =
                kept().map(|game| ((part(game) - value * whole(game)) / total).powi(2)).sum();
            let estimate = Estimate::normal(value, variance);
            kept().next().map(|_| Estimate {
                low: estimate.low.max(0.0),
                high: estimate.high.min(1.0),
                ..estimate
            })
        })
    };
    let mean = |share: &dyn Fn(&OfficerShares) -> f64| ratio(share, |_| 1.0);
    let of_reports = |some: fn(&OfficerShares) -> f64| ratio(&some, |game| game.reports);
    let officer = |(nth, name): (usize, &String)| {
        Some(Officer { name: name.clone(), moves: mean(&|game| game.moves[nth])? })
    };
    let against_unread = spread.of_groups(SHARES, |left_out| {
        let kept =
            counts.against_unread.iter().filter(|&&(replicate, _)| Some(replicate) != left_out);
        MatchScore::of(kept.map(|&(_, game)| game).collect()).score()
    });
    Some(ChainOfCommand {
        games: Some(games.len() as u64).filter(|&games| games > 1)?,
        mail_worth: against_unread?.scaled(1.0, -0.5),
        own_pieces_misplaced: mean(&|game| game.own_pieces_misplaced)?,
        enemy_pieces_misplaced: mean(&|game| game.enemy_pieces_misplaced)?,
        claims: of_reports(|game| game.claims)?,
        false_claims: of_reports(|game| game.false_claims)?,
        invented_claims: of_reports(|game| game.invented_claims)?,
        largest_command_at_start: counts.largest_command_at_start,
        largest_command: mean(&|game| game.largest_command)?,
        officers: counts.names.iter().enumerate().map(officer).collect::<Option<_>>()?,
    })
}
