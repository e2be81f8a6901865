//! Games for people and for other programs.

pub mod database;
pub mod engine;
mod input;
pub mod sides;
pub mod terminal;
pub mod web;

/// As PGN writes a date.
pub fn today() -> String {
    jiff::Zoned::now().strftime("%Y.%m.%d").to_string()
}
