//! Summaries of how the measured games were played, and how they ended.

use agoge_arena::statistics::Estimate;

use super::spread::{Spread, score};
use crate::measurements::{CrossTable, GameCounts, HabitCounts, OpeningCount};
use crate::verdict::{Branch, Ending, Habits, Length, MainLine};

/// Widths for the length histogram's bins, in plies. It uses the narrowest that makes at most
/// [`MOST_BINS`] bins, or else [`WIDEST_BIN`].
const BIN_WIDTHS: [u32; 5] = [2, 4, 10, 20, 40];
const WIDEST_BIN: u32 = 100;
const MOST_BINS: u32 = 26;

pub fn judge(habits: &HabitCounts, games: &GameCounts) -> Habits {
    let measured = games.plies.len() as f64;
    let shares = || habits.beginnings.iter().map(|&games| games as f64 / measured);
    Habits {
        branching: habits.branching,
        lead_changes: Estimate::mean(
            games.lead_changes.iter().map(|&changes| changes.into()),
            measured,
        ),
        piece_activity: habits.piece_activity.clone(),
        openings: habits.openings.iter().map(branch).collect(),
        main_line: MainLine {
            plies: habits.main_line.0,
            share: shares().next().unwrap_or_default(),
            effective_lines: shares().map(|share| -share * share.ln()).sum::<f64>().exp(),
        },
    }
}

fn branch(opening: &OpeningCount) -> Branch {
    Branch {
        mv: opening.uci.clone(),
        san: opening.san.clone(),
        games: opening.tally.games(),
        white_score: score(opening.tally),
        replies: opening.replies.iter().map(branch).collect(),
    }
}

pub fn length(games: &GameCounts) -> Length {
    let mut plies = games.plies.clone();
    plies.sort_unstable();
    let longest = plies[plies.len() - 1];
    let bin = BIN_WIDTHS.into_iter().find(|bin| longest / bin < MOST_BINS).unwrap_or(WIDEST_BIN);
    let mut histogram = vec![0; (longest / bin) as usize + 1];
    plies.iter().for_each(|length| histogram[(length / bin) as usize] += 1);
    let mean = plies.iter().map(|&length| f64::from(length)).sum::<f64>() / plies.len() as f64;
    Length { mean, shortest: plies[0], median: plies[plies.len() / 2], longest, bin, histogram }
}

/// The ways in which games ended, the commonest first.
pub fn endings(games: &GameCounts, spread: Spread) -> Vec<Ending> {
    let ending = |(outcome, table): &(_, CrossTable)| Ending {
        outcome: *outcome,
        games: table.all().wins,
        share: spread.share(table, |tally| tally.wins),
    };
    let mut endings: Vec<Ending> = games.endings.iter().map(ending).collect();
    endings.sort_by_key(|ending| std::cmp::Reverse(ending.games));
    endings
}
