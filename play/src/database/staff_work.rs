//! In a game with officers: who made each move, and what was reported after it.

use agoge_engine::command::{Action, Campaign, Duty, Truth};
use agoge_engine::{Bitboard, Game};
use serde::Serialize;

/// One ply's.
#[derive(Serialize)]
pub struct StaffWork {
    officer: String,
    reports: Vec<Report>,
}

#[derive(Serialize)]
struct Report {
    officer: String,
    text: String,
    /// How many plies had been played when it happened.
    ply: u16,
    is_false: bool,
}

impl StaffWork {
    pub fn comments(&self) -> impl Iterator<Item = String> {
        let report = |Report { officer, text, is_false, .. }: &Report| {
            format!("{officer}: {text}{}", if *is_false { " (false)" } else { "" })
        };
        [format!("Moved by {}", self.officer)].into_iter().chain(self.reports.iter().map(report))
    }
}

/// Empty for a game with no officers.
pub fn of<B: Bitboard>(game: &Game<B>, actions: &[Action]) -> Vec<StaffWork> {
    let (rules, mut plies) = (game.rules(), Vec::<StaffWork>::new());
    let name = |officer: usize| rules.definition().officers[officer].name.clone();
    let note_down =
        |campaign: &Campaign<B>, side, duty, action| match (duty, action, plies.last_mut()) {
            (Duty::Move(officer), ..) => {
                plies.push(StaffWork { officer: name(officer), reports: Vec::new() })
            }
            (Duty::Report(officer), Action::Report(Some(note)), Some(ply)) => {
                ply.reports.push(Report {
                    officer: name(officer),
                    text: note.news.words(rules, side),
                    ply: note.ply,
                    is_false: campaign.quarters(side).truth_of(officer, note).0 != Truth::True,
                })
            }
            _ => {}
        };
    if !rules.definition().officers.is_empty() {
        // They are a game's own actions, and so can be taken.
        let _ = Campaign::new(rules, *game.start()).replay(actions.iter().copied(), note_down);
    }
    plies
}
