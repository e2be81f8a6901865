//! From the text of `variants.ini` to a [`Definition`]: the value of every key, not yet compiled.
//!
//! Bytes are decoded (`text`) and cut into sections (`ini`). A section is applied to a definition
//! (`apply`, by the table in `keys`). Every fault is collected, with its line, on the way (`fault`).

mod apply;
pub mod betza;
mod betza_writer;
mod canonical;
mod clash;
mod fault;
mod fields;
pub mod ini;
mod keys;
mod labels;
mod leg;
mod region;
mod route;
mod slot;
mod text;
mod token;
mod values;

pub use apply::apply;
pub use fault::{Fault, RulesError, nearest};
pub use fields::{
    CountingRule, Definition, DropRule, EscortRule, FlipRule, MaterialCounting, Officer, Parties,
    PieceDefinition, Sight, WallingRule,
};
pub use keys::{KEYS, Key, LABELS, UnsupportedKey, is_label, known_keys, rank_keys};
pub use labels::{Labels, PICTURES};
pub use region::Region;
pub use slot::Slot;
pub use text::decode;
pub use token::Token;
pub use values::UNKNOWN_LETTER;
