//! The rule language: Fairy-Stockfish's `variants.ini`, with the meaning that it has there.
//!
//! This module gathers two layers for other crates. `definition/` reads text into a [`Definition`],
//! and knows nothing of compiled rules. `load/` makes a [`Variant`](crate::Variant) of a file.

pub use crate::definition::{
    CountingRule, Definition, Labels, MaterialCounting, Officer, PICTURES, PieceDefinition, Region,
    RulesError, Sight, Slot, betza, decode, is_label, known_keys, nearest,
};
pub use crate::load::{
    Brush, Diagnostic, Edit, MAX_FILE_BYTES, RulesFile, Symmetry, built_in, built_in_names,
    built_in_summary,
};
