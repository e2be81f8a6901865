//! An author's first stop: the rules as they were read, and what looks wrong with them.
//!
//! ```
//! use agoge_engine::{language, with_rules};
//! use agoge_verdict::check;
//!
//! with_rules!(language::built_in("spartan").unwrap(), |rules| {
//!     assert!(check::describe(rules).to_string().contains("fmFfcWimA"));
//!     assert!(check::examine(rules).warnings.is_empty());
//! });
//! ```

mod description;
mod endings;
mod findings;
mod move_diagram;
mod pieces;
mod sample;
mod slips;
mod special_rules;
mod words;

pub use description::{Description, describe};
pub use findings::{Findings, examine, examine_within};
pub use move_diagram::LEGEND;
pub use pieces::PieceDescription;
pub use sample::Sample;
