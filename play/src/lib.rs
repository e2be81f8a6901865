//! Games against people.

pub mod terminal;
