//! From a rules file to a [`Variant`](crate::Variant): the layer that ties `definition/`, `rules/`
//! and `notation/` together.

mod catalogue;
mod compile;
mod diagnostics;
mod edit;
mod file;

pub use catalogue::{built_in_names, built_in_summary};
pub use diagnostics::Diagnostic;
pub use edit::{Brush, Edit, Symmetry};
pub use file::{MAX_FILE_BYTES, RulesFile, built_in};
