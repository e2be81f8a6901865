//! The fog with a chain of command, or with unidentified contacts. `docs/officers.md` has the
//! rules.
//!
//! A side's [`Headquarters`] keeps the true board and says whose [`Duty`] it is to act. That seat
//! is given a [`GeneralView`] or an [`OfficerView`], neither of which holds anything that it has
//! not been told. With contacts alone, a side is one officer who has no general to report to.

mod chart;
mod headquarters;
mod mail;
mod news;
mod observe;
mod truth;
mod views;

pub use chart::{Chart, Mark};
pub use headquarters::{Duty, Headquarters};
pub use news::{Action, Letter, News, Note, Track};
pub use truth::Truth;
pub use views::{Briefing, GeneralView, OfficerView, Request, Transfer};

use crate::{Bitboard, Color, Kind, Rules};

impl<B: Bitboard> Rules<B> {
    /// The kinds that one of a side's officers may claim to have taken.
    pub fn claimable(&self, side: Color) -> impl Iterator<Item = Kind> {
        let is_claimable =
            |&kind: &Kind| self.def.claims && !self.is_royal(kind) && !self.kind(kind).was_a_pawn();
        self.army(!side).iter().filter(is_claimable)
    }

    /// The number of commands that a side's army is divided into: one for each officer, or one in
    /// all.
    pub fn commands(&self) -> usize {
        self.def.officers.len().max(1)
    }
}
