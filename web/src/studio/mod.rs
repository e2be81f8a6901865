//! The studio, in which the person who started the server writes rules and rates them.
//!
//! A `draft` is checked and edited with no file involved. Saved, it is one of a variant's `versions`,
//! which the `queue` rates in processes of their own. The `routes` are open only to the owner.

mod draft;
mod keys;
mod queue;
mod routes;
mod versions;

pub use queue::Queue;
pub use routes::{PREFIX, routes};
