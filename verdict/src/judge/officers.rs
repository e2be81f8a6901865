//! The figures of a chain of command.

use agoge_arena::statistics::{Estimate, MatchScore};

use crate::measurements::{OfficerCounts, OfficerShares};
use crate::verdict::{ChainOfCommand, Officer};

/// Gives `None` if there was no time for enough games.
pub fn judge(counts: &OfficerCounts) -> Option<ChainOfCommand> {
    let games = &counts.games;
    let mean = |share: &dyn Fn(&OfficerShares) -> f64| {
        Estimate::mean(games.iter().map(share), games.len() as f64)
    };
    let officer = |(nth, name): (usize, &String)| Officer {
        name: name.clone(),
        moves: mean(&|game| game.moves[nth]),
    };
    Some(ChainOfCommand {
        games: Some(games.len() as u64).filter(|&games| games > 1)?,
        mail_worth: MatchScore::of(counts.against_unread.clone()).score()?.scaled(1.0, -0.5),
        own_pieces_misplaced: mean(&|game| game.own_pieces_misplaced),
        enemy_pieces_misplaced: mean(&|game| game.enemy_pieces_misplaced),
        claims: mean(&|game| game.claims),
        false_claims: mean(&|game| game.false_claims),
        invented_claims: mean(&|game| game.invented_claims),
        largest_command_at_start: counts.largest_command_at_start,
        largest_command: mean(&|game| game.largest_command),
        officers: counts.names.iter().enumerate().map(officer).collect(),
    })
}
