//! The tests are one program, since each program compiles the generic code anew.

mod common;
mod editing;
mod endings;
mod fog;
mod fuzz;
mod generator;
mod history;
mod language;
mod moves;
mod notation;
mod officers;
mod ranks;
mod reference;
mod sessions;
mod unusual;
