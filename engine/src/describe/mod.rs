//! The rules as they were read, in words and diagrams for people.
//!
//! ```
//! use agoge_engine::{describe::describe, language, with_rules};
//!
//! let variant = language::built_in("spartan").unwrap();
//! assert!(with_rules!(variant, |rules| describe(rules)).to_string().contains("fmFfcWimA"));
//! ```

mod description;
mod endings;
mod move_diagram;
mod pieces;
mod ranks;
mod special_rules;
mod unusual_rules;
pub mod words;

pub use description::{Description, describe};
pub use move_diagram::{LEGEND, draw as draw_moves};
pub use pieces::PieceDescription;
