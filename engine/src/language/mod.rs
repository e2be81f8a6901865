//! The rule language: Fairy-Stockfish's `variants.ini`, with the meaning that it has there.
//!
//! Bytes are decoded (`text`) and cut into sections (`ini`). A section and its ancestors are
//! applied in turn to a [`Definition`] (`apply`, by the table in `keys`), which is then compiled
//! into [`Rules`](crate::Rules). Every fault is collected, with its line, on the way (`fault`).

mod apply;
pub mod betza;
mod canonical;
mod catalogue;
mod clash;
mod definition;
mod fault;
mod ini;
mod keys;
mod load;
mod region;
mod slot;
mod text;
mod values;

pub use catalogue::{built_in, built_in_names, built_in_summary};
pub use definition::{CountingRule, Definition, MaterialCounting, Officer, PieceDefinition, Sight};
pub use fault::{RulesError, nearest};
pub use keys::known_keys;
pub use load::{MAX_FILE_BYTES, RulesFile};
pub use region::Region;
pub use slot::Slot;
pub use text::decode;
