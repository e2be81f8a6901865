//! An author's first stop: what looks wrong with some rules, from reading them and from random games.

mod findings;
mod lints;
mod sample;

pub use findings::{Findings, examine, examine_within};
pub use sample::Sample;
