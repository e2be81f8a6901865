//! Wins, draws and losses.

use std::iter::Sum;

use agoge_engine::{Color, Outcome, Payoff};
use serde::{Deserialize, Serialize};

/// Results from one player's side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub unfinished: u64,
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |sum, more| Self {
            wins: sum.wins + more.wins,
            draws: sum.draws + more.draws,
            losses: sum.losses + more.losses,
            unfinished: sum.unfinished + more.unfinished,
        })
    }
}

impl Tally {
    pub fn add(&mut self, outcome: Outcome, side: Color) {
        match outcome.payoff(side) {
            Payoff::Win => self.wins += 1,
            Payoff::Loss => self.losses += 1,
            Payoff::Draw if outcome.is_unfinished() => self.unfinished += 1,
            Payoff::Draw => self.draws += 1,
        }
    }

    pub fn of(outcomes: impl IntoIterator<Item = Outcome>, side: Color) -> Self {
        let mut tally = Self::default();
        outcomes.into_iter().for_each(|outcome| tally.add(outcome, side));
        tally
    }

    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses + self.unfinished
    }

    /// The points scored: 1 for a win, and a half for a draw or an unfinished game.
    pub fn points(&self) -> f64 {
        self.wins as f64 + (self.draws + self.unfinished) as f64 / 2.0
    }
}
