//! From a rules file to a [`Variant`](crate::Variant): the layer that ties `definition/`, `rules/`
//! and `notation/` together.

mod catalogue;
mod compile;
mod file;

pub use catalogue::{built_in_names, built_in_summary};
pub use file::{MAX_FILE_BYTES, RulesFile, built_in};
