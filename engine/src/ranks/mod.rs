//! Hidden ranks: each side sees where every enemy piece is, and not what it is.
//!
//! The referee announces each turn as an [`Event`]. From those alone grows the [`Dossier`], which both sides
//! know, and from them and its own pieces each side's [`Knowledge`].

pub(crate) mod conflicts;
mod dossier;
mod event;
mod knowledge;
mod meeting;
mod prospect;
mod survey;
mod table;

pub use dossier::{Dossier, Entry};
pub use event::{Event, Meeting};
pub(crate) use knowledge::Insight;
pub use knowledge::{Draft, Knowledge, Phase, RanksView, fit_to_counts};
pub use prospect::Prospect;
pub use survey::{Field, steps_between};
pub use table::{ByKind, Deed, MAX_KINDS, RankTable};
